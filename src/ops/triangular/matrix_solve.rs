//! Solves against a matrix.

use super::halves::Halves;
use super::tiled_solve::{self, solve_in_tiles};
use super::tiles::square;
use super::vector_solve::{DIVIDE, most_rows_by_vectors, solve_vectors};
use crate::combine::scale_output;
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, WIDE, files};
use crate::model::{Matrix, Scalar, Stack, Style};
use crate::ops::{Product, gemm};
use crate::runtime::{Call, Grid};

pub static TRSM: Kernel = Kernel::new("trsm", |on| match (on.style, on.precision.parts()) {
    (Style::Cpu, element) => Description {
        shape: {
            // The panels hold 512 bytes of each row.
            let vectors = if on.has_many_registers() { 4 } else { 2 };
            [1, on.vectors_in(512) / vectors, 6 / element, vectors, 384, on.width()]
        },
        choices: [FIXED, FEW, &[1, 2, 3, 4, 6, 8, 12, 16], &[1, 2, 3, 4], DEPTHS, FEW],
        options: vec![("ONE_ADDRESS_SPACE", on.device.has_one_address_space.into())],
        memory: |shape, parts| {
            let band = (shape.item_rows * parts).next_multiple_of(shape.width);
            shape.depth.next_multiple_of(shape.width) * (band + shape.tile_columns() * shape.width)
        },
        ..Description::new(
            on,
            c"trsm",
            &[WIDE, DIVIDE, files!("common/rota", "common/transpose", "level3/trsm_cpu")],
        )
        .without_half(on)
    },
    (Style::Gpu, _) => tiled_solve::describe(on, square(on)),
});

/// Builds a kernel that can take any solve against a matrix, and that suits `b`.
pub fn build_matrix_solve(call: &Call, b: Stack) -> Result<()> {
    if call.style() == Style::Gpu { tiled_solve::program_for(call, b) } else { call.program(&TRSM) }.map(drop)
}

/// `b = alpha * inverse(a) * b`.
pub fn triangular_solve(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, b);
    }
    let (in_one_launch, by_vectors) =
        (call.expected_shape(&TRSM).depth, most_rows_by_vectors(call, b.columns()));
    // Two launches of the matrix kernel take no longer than the vectors would.
    if b.columns() == 1 || (by_vectors > in_one_launch && a.rows() > 2 * in_one_launch) {
        return solve_in_blocks(call, alpha, a, b, by_vectors, substitute_by_vectors);
    }
    if call.style() == Style::Gpu {
        return solve_in_tiles(call, alpha, a.into(), b.into());
    }
    let shape = call.program(&TRSM)?.shape;
    // With one panel for each core, launches take much of the time, and the kernel has room for a longer triangle.
    let in_a_panel = shape.item_columns * shape.width / call.precision().parts();
    let is_narrow =
        call.device().has_one_address_space && b.columns() <= call.device().compute_units * in_a_panel;
    let order = shape.depth * if is_narrow { shape.group_columns.min(2) } else { 1 };
    solve_in_blocks(call, alpha, a, b, order, substitute)
}

/// `solve` takes the diagonal blocks, of at most this `order`.
fn solve_in_blocks(
    call: &mut Call,
    alpha: Scalar,
    a: Matrix,
    b: Matrix,
    order: usize,
    solve: fn(&mut Call, Scalar, Matrix, Matrix) -> Result<()>,
) -> Result<()> {
    if a.rows() <= order {
        return solve(call, alpha, a, b);
    }
    if b.columns() > 1 || call.settings().engine.is_some() {
        prove_last_resort(call)?;
    }
    let halves = Halves::new(a, order);
    let (leading, trailing) = halves.cut(b);
    solve_in_blocks(call, alpha, halves.leading_triangle, leading, order, solve)?;
    gemm(
        call,
        Product { alpha: Scalar::MINUS_ONE, a: halves.coupling, b: leading, beta: alpha, c: trailing },
    )?;
    solve_in_blocks(call, Scalar::ONE, halves.trailing_triangle, trailing, order, solve)
}

fn substitute_by_vectors(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    scale_output(call, alpha, b)?;
    solve_vectors(call, a, b)
}

/// A CPU's.
fn substitute(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    // Several let the other cores take over from one that starts late. Each has a full set of panels.
    const MOST_GROUPS_FOR_A_CORE: usize = 4;
    let program = call.program(&TRSM)?;
    let (lanes, cores) = (program.shape.width / call.precision().parts(), call.device().compute_units);
    let abreast = program.shape.tile_columns() * lanes;
    let groups = cores * (b.columns() / (cores * abreast)).clamp(1, MOST_GROUPS_FOR_A_CORE);
    let products = b.stored_elements() as f64 * a.rows() as f64 / 2.0;
    let grid = Grid::multiplying(groups.min(b.columns().div_ceil(lanes)), products);
    call.with_rota(grid, |call, shared, counters| {
        call.launch(program, shared, &[&a, &b, &[alpha, Scalar::ZERO], &grid.groups, &counters])
    })
}
