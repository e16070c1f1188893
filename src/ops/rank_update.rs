//! Adds outer products to the stored elements of a matrix.

use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Target, WIDE, files};
use crate::model::{Matrix, Scalar, Style, Vector};
use crate::runtime::{Call, Grid};

pub static USUAL: Kernel = Kernel::new("rank_update", |on| describe(on, [128, 2], on.by_size([2, 2, 4])));
/// For an A of few rows.
pub static SHORT: Kernel = Kernel::new("rank_update_short", |on| {
    let usual = describe(on, [16, 16], 2);
    Description { is_used: usual.is_used && on.is_gpu_style(), ..usual }
});

fn describe(on: Target, [group_rows, group_columns]: [usize; 2], column_tiles: usize) -> Description {
    match on.style {
        Style::Cpu => Description {
            shape: [1, 1, on.vectors_in(16 << 10), 1, 64, on.width()],
            choices: [FIXED, FIXED, LINE, FIXED, SIDE, FEW],
            ..Description::new(on, c"rank_update", &[WIDE, files!("level2/rank_update_cpu")])
        },
        Style::Gpu => Description {
            shape: [group_rows, group_columns, 2, on.by_size([2, 1, 1]), column_tiles, on.width()],
            choices: [SIDE, SIDE, FEW, FEW, FEW, WIDTHS],
            ..Description::new(on, c"rank_update", &[WIDE, files!("level2/rank_update_gpu")])
        },
    }
}

fn update(call: &mut Call, terms: usize, alpha: Scalar, x: Vector, y: Vector, a: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return Ok(());
    }
    let usual_strip = call.expected_shape(&USUAL).tile_rows() / call.precision().parts();
    let is_short = call.style() == Style::Gpu && a.stored_rows <= usual_strip / 2;
    let program = call.program(if is_short { &SHORT } else { &USUAL })?;
    let strips = a.stored_rows.div_ceil(program.strip());
    let groups = strips * a.stored_columns.div_ceil(program.shape.tile_columns() * program.shape.depth);
    let grid = Grid::moving(groups, 2 * a.stored_elements());
    // NVIDIA's driver takes 0.4 µs for each buffer of a launch.
    let y = if call.style() == Style::Gpu && y.buffer == x.buffer {
        Vector { buffer: Mem::NULL, ..y }
    } else {
        y
    };
    call.launch(program, grid, &[&a, &x, &y, &[alpha, Scalar::ZERO], &terms, &strips])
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
