//! Adds outer products to the stored elements of a matrix.

use super::strip;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Matrix, Scalar, Vector};
use crate::runtime::Call;

fn update(call: &mut Call, terms: usize, alpha: Scalar, x: Vector, y: Vector, a: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return Ok(());
    }
    let program = call.program(Kernel::RankUpdate)?;
    let shape = program.shape;
    let rows_per_item = strip(call, program) / shape.group_rows;
    let height = a.stored_rows.div_ceil(rows_per_item).next_power_of_two().min(shape.group_rows);
    let strips = a.stored_rows.div_ceil(height * rows_per_item);
    let groups =
        strips * a.stored_columns.div_ceil(program.group_size / height * shape.item_columns * shape.depth);
    call.launch(program, groups, &[&a, &x, &y, &[alpha, Scalar::ZERO], &terms, &strips, &height])
}

/// `a += alpha * x * y^T`.
pub fn rank1_update(call: &mut Call, alpha: Scalar, x: Vector, y: Vector, a: Matrix) -> Result<()> {
    let (x, y) = if a.transposed { (y, x) } else { (x, y) };
    update(call, 1, alpha, x, y, a)
}

/// `a += alpha * x * y^H + conj(alpha) * y * x^H`.
pub fn rank2_update(call: &mut Call, alpha: Scalar, x: Vector, y: Vector, a: Matrix) -> Result<()> {
    let (x, y) = if a.transposed { (y.conjugated(), x.conjugated()) } else { (x, y) };
    update(call, 2, alpha, x, y, a)
}
