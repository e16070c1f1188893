//! The routines that write a matrix without summing anything.

use super::combine::scale_output;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Matrix, Scalar};
use crate::runtime::Call;

/// `to = alpha * from`.
pub fn copy_matrix(call: &mut Call, alpha: Scalar, from: Matrix, to: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, to);
    }
    let (from, to) = if to.transposed { (from.transposed(), to.transposed()) } else { (from, to) };
    let program = call.program(Kernel::CopyMatrix)?;
    let side = program.shape.group_rows * program.shape.item_rows;
    call.launch(
        program,
        to.rows().div_ceil(side) * to.columns().div_ceil(side),
        &[&from, &to, &[alpha, Scalar::ZERO]],
    )
}

/// `c = alpha * a (x) b`, all in one order. The transpose of a Kronecker product is the product of
/// the transposes, so the kernel need only see the storage.
pub fn kronecker(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix, c: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, c);
    }
    let program = call.program(Kernel::Kronecker)?;
    let strips = c.stored_rows.div_ceil(program.group_size * program.shape.item_rows);
    call.launch(
        program,
        strips * c.stored_columns.div_ceil(program.shape.depth),
        &[&a, &b, &c, &[alpha, Scalar::ZERO]],
    )
}
