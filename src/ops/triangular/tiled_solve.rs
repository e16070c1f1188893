//! A GPU's solves against matrices.

use super::halves::Halves;
use super::tiles::{self, tile_of, with_board};
use crate::cl::Mem;
use crate::engines::{Product, Task, is_worth_singling_out};
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Target, files};
use crate::model::{Precision, Scalar, Stack, Style};
use crate::ops::stacks;
use crate::ops::triangular::TRSM;
use crate::runtime::{Call, Compiled, Grid};

/// For so few columns that the usual tiles would leave most of a GPU idle.
pub static NARROW_TRSM: Kernel = Kernel::new("trsm_narrow", |on| {
    let usual = describe(Target { style: Style::Gpu, ..on }, [16, 8, 4, 2]);
    Description { is_used: usual.is_used && on.is_gpu_style() && tiles::copies_ahead(on), ..usual }
});

pub fn describe(on: Target, [group_rows, group_columns, item_rows, item_columns]: [usize; 4]) -> Description {
    Description {
        shape: [group_rows, group_columns, item_rows, item_columns, 128, on.precision.parts()],
        choices: [SIDE, SIDE, FEW, FEW, DEPTHS, FIXED],
        rule: Some((|shape| tile_of(shape)[0] <= 64, "group_rows * item_rows must be at most 64")),
        ..tiles::describe(on, c"trsm", &[], files!("level3/trsm_gpu"))
    }
    .with_register_limit(on.by_size([128, 128, 255]))
}

/// Up to so many elements of B, the wait for each row of tiles takes longer than the products do.
fn most_shared_elements(call: &Call) -> usize {
    (1 << 14) / call.precision().parts() * call.device().compute_units
}

pub(super) fn program_for<'a>(call: &Call<'a>, b: Stack) -> Result<&'a Compiled> {
    let narrow = call.form(&NARROW_TRSM);
    let strips = b.columns().div_ceil(narrow.shape.tile_columns());
    let has_room =
        strips * b.count <= 2 * call.device().compute_units && b.elements() <= most_shared_elements(call) / 2;
    // With floats it gains under 4 µs here, which is not worth a second build to the panels of a program's LU.
    let gains = call.precision() != Precision::Single || b.rows() > 2 * narrow.shape.depth;
    let [best, other] =
        if strips <= 2 || (has_room && gains) { [&NARROW_TRSM, &TRSM] } else { [&TRSM, &NARROW_TRSM] };
    match narrow.description.is_used {
        true => call.program(best).or_else(|_| call.program(other)),
        false => call.program(&TRSM),
    }
}

/// Where doubles are slow, an engine may form the product between the triangle's halves many times as fast as tiles do.
fn is_better_halved(call: &Call, a: Stack, b: Stack, unit: usize) -> bool {
    a.rows() > unit && {
        let halves = Halves::new(a.first, unit);
        let (leading, trailing) = halves.cut(b.first);
        let update =
            Product { alpha: Scalar::ONE, a: halves.coupling, b: leading, beta: Scalar::ONE, c: trailing };
        is_worth_singling_out(call, &Task::new(update))
    }
}

/// `b = alpha * inverse(a) * b` for each item of a batch. `alpha` is not zero.
pub fn solve_in_tiles(call: &mut Call, alpha: Scalar, a: Stack, b: Stack) -> Result<()> {
    call.retrying(|call| {
        let program = program_for(call, b)?;
        let ([rows, columns], order) = (tile_of(program.shape), a.rows());
        let strips = b.columns().div_ceil(columns) * b.count;
        let launch = |call: &mut Call, groups: usize, board: Mem| {
            let grid = Grid::multiplying(groups, b.elements() as f64 * order as f64 / 2.0);
            call.launch(program, grid, &[&a, &b, &b.count, &[alpha, Scalar::ZERO], &board])
        };
        let is_shared = order > 2 * rows
            && b.elements() <= most_shared_elements(call)
            && !is_better_halved(call, a, b, program.shape.depth);
        let together = |call: &mut Call, board: Mem| launch(call, strips * order.div_ceil(rows), board);
        if is_shared && with_board(call, program, strips, together)? {
            return Ok(());
        }
        match program.shape.depth {
            depth if order <= depth => launch(call, strips, Mem::NULL),
            depth => stacks::solve_by_halves(call, alpha, a, b, depth, solve_in_tiles),
        }
    })
}
