//! Adds outer products to the stored elements of a matrix.

use super::strip;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Matrix, Scalar, Style, Vector};
use crate::runtime::Call;

fn update(call: &mut Call, terms: usize, alpha: Scalar, x: Vector, y: Vector, a: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return Ok(());
    }
    let usual_strip = call.expected_shape(Kernel::RankUpdate).tile_rows() / call.precision().parts();
    let is_short = call.style() == Style::Gpu && a.stored_rows <= usual_strip / 2;
    let program = call.program(if is_short { Kernel::RankUpdateShort } else { Kernel::RankUpdate })?;
    let strips = a.stored_rows.div_ceil(strip(call, program));
    let groups = strips * a.stored_columns.div_ceil(program.shape.tile_columns() * program.shape.depth);
    call.launch(program, groups, &[&a, &x, &y, &[alpha, Scalar::ZERO], &terms, &strips])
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
