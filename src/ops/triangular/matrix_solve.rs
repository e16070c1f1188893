//! Solves against a matrix.

use super::halves::Halves;
use super::vector_solve::{DIVIDE, most_rows_by_vectors, solve_vectors};
use crate::combine::scale_output;
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, WIDE, files};
use crate::model::{Matrix, Scalar, Style};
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
        memory: |shape, parts| {
            let band = (shape.item_rows * parts).next_multiple_of(shape.width);
            shape.depth.next_multiple_of(shape.width) * (band + shape.tile_columns() * shape.width)
        },
        ..Description::new(on, c"trsm", &[WIDE, DIVIDE, files!("common/transpose", "level3/trsm_cpu")])
            .without_half(on)
    },
    (Style::Gpu, element) => Description {
        shape: [16, 16, on.by_size([2, 2, 1]), 2, 128, element],
        choices: [SIDE, SIDE, FEW, FEW, DEPTHS, FIXED],
        rule: Some((
            |shape| shape.group_rows * shape.item_rows <= 64,
            "group_rows * item_rows must be at most 64",
        )),
        memory: |shape, parts| {
            let rows = shape.group_rows * shape.item_rows;
            rows * (rows + shape.tile_columns() + 6) * parts
        },
        ..Description::new(on, c"trsm", &[WIDE, DIVIDE, files!("level3/trsm_gpu")]).without_half(on)
    }
    .with_register_limit(128),
});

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
    let order = call.program(&TRSM)?.shape.depth;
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

fn substitute(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    let program = call.program(&TRSM)?;
    let (lanes, scalars) = (program.shape.width / call.precision().parts(), [alpha, Scalar::ZERO]);
    let abreast = program.shape.tile_columns() * lanes;
    let grid = |groups| Grid::multiplying(groups, b.stored_elements() as f64 * a.rows() as f64 / 2.0);
    match call.style() {
        Style::Gpu => {
            call.launch(program, grid(b.columns().div_ceil(abreast)), &[&a, &b, &scalars, &abreast])
        }
        Style::Cpu => {
            // Several let the other cores take over from one that starts late. Each has a full set of panels.
            const MOST_GROUPS_FOR_A_CORE: usize = 4;
            let cores = call.device().compute_units;
            let groups = cores * (b.columns() / (cores * abreast)).clamp(1, MOST_GROUPS_FOR_A_CORE);
            call.launch(program, grid(groups.min(b.columns().div_ceil(lanes))), &[&a, &b, &scalars])
        }
    }
}
