//! The routines that write a matrix without summing anything.

use super::combine::scale_output;
use super::strip;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Matrix, Scalar, Style};
use crate::runtime::Call;

/// `to = alpha * from`.
pub fn copy_matrix(call: &mut Call, alpha: Scalar, from: Matrix, to: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, to);
    }
    let (from, to) = if to.transposed { (from.transposed(), to.transposed()) } else { (from, to) };
    let program = call.program(Kernel::CopyMatrix)?;
    let rows = strip(call, program);
    let columns = if call.style() == Style::Gpu { rows } else { program.shape.depth };
    call.launch(
        program,
        to.rows().div_ceil(rows) * to.columns().div_ceil(columns),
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
