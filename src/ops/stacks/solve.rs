//! Triangular solves. Small ones take one launch. A GPU solves the others in tiles, and a CPU halves them.

use super::{STACK, fill, gemm, grid_in_place, groups_for, lanes};
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Scalar, Stack, Style};
use crate::ops::triangular::{DIVIDE, Halves, TRSV, build_matrix_solve, solve_in_tiles};
use crate::ops::triangular_solve;
use crate::runtime::Call;

pub static SUBSTITUTE: Kernel = Kernel::new("stack_substitute", |on| {
    let own = |sources| Description {
        shrunk: Shape::with_half_the_items,
        ..Description::new(on, c"substitute", sources).without_half(on)
    };
    match on.style {
        Style::Cpu => Description {
            shape: [1, 1, 16, 1, 32, on.width()],
            memory: |shape, _| shape.depth * shape.width,
            ..own(&[WIDE, DIVIDE, STACK, files!("stacks/substitute_cpu")])
        },
        Style::Gpu => Description {
            shape: [128, 1, 1, on.by_size([4, 4, 2]), 32, on.precision.parts()],
            memory: |shape, parts| shape.group_size().max(shape.depth) * shape.item_columns * parts,
            ..own(&[DIVIDE, STACK, files!("stacks/substitute_gpu")])
        },
    }
});

/// The row exchanges of an LU factorisation, by its pivots.
#[derive(Clone, Copy)]
pub enum Exchanges<'a> {
    None,
    First(Stack<'a>),
    UndoneLast(Stack<'a>),
}

/// All that one launch can do to `b`, if that [is small](Self::takes).
#[derive(Clone, Copy)]
pub struct Substitution<'a> {
    pub alpha: Scalar,
    /// One or two, in the order of their use.
    pub triangles: &'a [Stack<'a>],
    pub exchanges: Exchanges<'a>,
}

impl Substitution<'_> {
    pub fn takes(call: &Call, b: Stack) -> bool {
        b.rows() <= call.expected_shape(&SUBSTITUTE).depth
    }

    /// As [`prepare_to_solve`], for a routine that takes this one launch wherever it can.
    pub fn prepare(call: &Call, b: Stack) -> Result<()> {
        if Self::takes(call, b) { call.program(&SUBSTITUTE).map(drop) } else { prepare_to_solve(call, b) }
    }

    pub fn run(self, call: &mut Call, b: Stack) -> Result<()> {
        const LONE_FETCH: usize = 32;
        let Self { alpha, triangles, exchanges } = self;
        let (first, second) = (triangles[0], triangles[triangles.len() - 1]);
        // Without exchanges, any stack can stand for the pivots.
        let (pivots, swaps): (Stack, usize) = match exchanges {
            Exchanges::None => (first, 0),
            Exchanges::First(pivots) => (pivots, 1),
            Exchanges::UndoneLast(pivots) => (pivots, 2),
        };
        call.with_entry(&SUBSTITUTE, c"substitute", |call, program| {
            let pieces = |columns| b.columns().div_ceil(columns) * b.count;
            let groups = match call.style() {
                Style::Cpu => groups_for(program, pieces(lanes(call, program))),
                Style::Gpu => {
                    pieces(program.shape.item_columns).div_ceil((program.group_size / b.rows()).max(1))
                }
            };
            // A factor that no other column of `b` shares comes from memory, and costs as much as several products.
            let products_each = b.rows() * triangles.len() * (1 + LONE_FETCH / b.columns()) / 2;
            let grid = grid_in_place(groups, b, products_each);
            let scalars = [alpha, Scalar::ZERO];
            call.launch(
                program,
                grid,
                &[&first, &second, &triangles.len(), &pivots, &swaps, &b, &b.count, &scalars],
            )
        })
    }
}

/// Builds and proves what [`solve`] needs for `b`, so that a routine can fail before it has written anything.
pub fn prepare_to_solve(call: &Call, b: Stack) -> Result<()> {
    match (b.count, b.columns(), call.style()) {
        (1, 1, _) => call.program(&TRSV).map(drop),
        (1, ..) => build_matrix_solve(call, b),
        (.., Style::Cpu) => call.program(&SUBSTITUTE).map(drop),
        (.., Style::Gpu) => call.program(&SUBSTITUTE).and_then(|_| build_matrix_solve(call, b)),
    }?;
    prove_last_resort(call)
}

/// `b = alpha * inverse(a) * b`, where `a` is a triangle and `b` is not conjugated.
pub fn solve(call: &mut Call, alpha: Scalar, a: Stack, b: Stack) -> Result<()> {
    if b.elements() == 0 {
        return Ok(());
    }
    if b.count == 1 {
        return call.retrying(|call| triangular_solve(call, alpha, a.first, b.first));
    }
    if alpha == Scalar::ZERO {
        return fill(call, Scalar::ZERO, Scalar::ZERO, b);
    }
    // With more, a GPU's tiles are faster.
    let is_slight = b.rows() <= 16 || b.columns() <= 8;
    if Substitution::takes(call, b) && (is_slight || call.style() == Style::Cpu) {
        return Substitution { alpha, triangles: &[a], exchanges: Exchanges::None }.run(call, b);
    }
    match call.style() {
        Style::Cpu => solve_by_halves(call, alpha, a, b, call.expected_shape(&SUBSTITUTE).depth, solve),
        Style::Gpu => solve_in_tiles(call, alpha, a, b),
    }
}

/// Cuts the triangles at a multiple of `unit`, has `solve` take each half, and joins them with a product.
pub fn solve_by_halves(
    call: &mut Call,
    alpha: Scalar,
    a: Stack,
    b: Stack,
    unit: usize,
    solve: fn(&mut Call, Scalar, Stack, Stack) -> Result<()>,
) -> Result<()> {
    prove_last_resort(call)?;
    let halves = Halves::new(a.first, unit);
    let (leading, trailing) = halves.cut(b.first);
    let (leading, trailing) = (Stack { first: leading, ..b }, Stack { first: trailing, ..b });
    solve(call, alpha, Stack { first: halves.leading_triangle, ..a }, leading)?;
    gemm(call, Scalar::MINUS_ONE, Stack { first: halves.coupling, ..a }, leading, alpha, trailing)?;
    solve(call, Scalar::ONE, Stack { first: halves.trailing_triangle, ..a }, trailing)
}
