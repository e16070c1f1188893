//! Cholesky's method on a GPU, for all but small matrices.

use super::{ROOT, subtract_panel};
use crate::cl::Mem;
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, Target, files};
use crate::model::{Stack, Style};
use crate::ops::solvers::{FAILURE, LARGEST_SPARING, NUMBERS};
use crate::ops::triangular::tiles::{describe, square, tile_of, with_board};
use crate::runtime::{Call, Grid, Staples};

pub static TILES: Kernel = Kernel::new("cholesky_tiles", |on| {
    let before = [NUMBERS, FAILURE, ROOT, files!("solvers/cholesky/slab")];
    let usual =
        describe(Target { style: Style::Gpu, ..on }, c"cholesky", &before, files!("solvers/cholesky/tiles"));
    let [group_rows, group_columns, item_rows, item_columns] = square(on);
    Description {
        is_used: usual.is_used && on.is_gpu_style(),
        shape: [group_rows, group_columns, item_rows, item_columns, 1, on.precision.parts()],
        rule: Some((|shape| shape.group_rows == shape.group_columns, "the group must be square")),
        shrunk: |shape| {
            let side = shape.group_rows / 2;
            (side > 0).then_some(Shape { group_rows: side, group_columns: side, ..shape })
        },
        ..usual
    }
});

/// The columns of a panel, and the largest order that is a single one.
fn panel_widths(call: &Call) -> (usize, usize) {
    const NARROWEST: usize = 256;
    // Where doubles are slow, gemm may have a much faster way to multiply them than the tiles have.
    let [floats, doubles] = call.device().architecture.costs.fma_rates;
    if !call.device().groups_can_cooperate || (call.precision().is_double() && floats > 16.0 * doubles) {
        return (NARROWEST, NARROWEST);
    }
    // Up to this order the wait for the diagonal hides the products. Beyond it they are left to gemm, which is twice as
    // fast as the tiles in double precision, and far more so in single.
    let whole: usize = 1 << (32 * call.device().compute_units).ilog2();
    // Narrower panels would gain a little in single precision, but their products need one more engine to be built.
    ((whole / 2).max(NARROWEST), whole.max(NARROWEST))
}

pub fn factor(call: &mut Call, a: Stack, info: Stack) -> Result<()> {
    let (order, (width, whole)) = (a.rows(), panel_widths(call));
    if order > whole {
        prove_last_resort(call)?;
    }
    if a.count == 1 && order > whole && order <= LARGEST_SPARING {
        call.keep_to(Staples::ForCholesky);
    }
    let mut origin = 0;
    while order - origin > whole {
        let rest = a.submatrix(origin..order, origin..order);
        factor_panel(call, rest.with_columns(0..width), origin, info)?;
        subtract_panel(call, rest, width)?;
        origin += width;
    }
    factor_panel(call, a.submatrix(origin..order, origin..order), origin, info)
}

/// `panel` starts on the diagonal, at row `origin` of the caller's matrix.
fn factor_panel(call: &mut Call, panel: Stack, origin: usize, info: Stack) -> Result<()> {
    /// A group does a matrix of so many tiles across by itself.
    const FEW: usize = 2;
    let u = panel.transposed();
    call.with_entry(&TILES, c"cholesky", |call, program| {
        let [side, _] = tile_of(program.shape);
        let (down, across) = (u.rows().div_ceil(side), u.columns().div_ceil(side));
        let launch = |call: &mut Call, tiles: std::ops::Range<usize>, run: usize, board: Mem| {
            let products = (tiles.len() * u.count * side * side) as f64 * u.rows() as f64;
            let grid = Grid::multiplying(tiles.len() / run * u.count, products);
            call.launch(program, grid, &[&u, &info, &u.count, &origin, &tiles.start, &run, &board])
        };
        if across <= FEW {
            return launch(call, 0..down * across, down * across, Mem::NULL);
        }
        let together = |call: &mut Call, board: Mem| launch(call, 0..down * across, 1, board);
        if with_board(call, program, across * u.count, together)? {
            return Ok(());
        }
        // The same sums, with a launch for each tile on the diagonal and another for the rest of its row.
        let diagonal = (0..down).map(|row| (row * across + row, (row + 1) * across));
        let waves = diagonal.flat_map(|(corner, end)| [corner..corner + 1, corner + 1..end]);
        waves.filter(|tiles| !tiles.is_empty()).try_for_each(|tiles| launch(call, tiles, 1, Mem::NULL))
    })
}
