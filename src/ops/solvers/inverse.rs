//! Inverses of a triangle, and from the factors of Cholesky and LU.

use super::build;
use super::diagonal::{FIRST_ZERO, find_first_zero};
use super::lu::{SWAP_ROWS, Swaps, swap_rows};
use super::workspace::{Part, room_for_parts, with_parts};
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::model::Triangle::{Lower, Upper};
use crate::model::{Matrix, Scalar, Stack, Style};
use crate::ops::scratch::pieces;
use crate::ops::stacks::{self, ELEMENTS};
use crate::ops::triangular::{Halves, TRSM};
use crate::ops::triangular_multiply;
use crate::runtime::Call;

/// Triangles up to this order pass through working memory, as do so many columns of L at a time. A GPU would rather
/// do some needless arithmetic than have many small launches.
fn block_order(call: &Call, order: usize) -> usize {
    const ORDERS: (usize, usize) = (128, 1024);
    let fitting = room_for_parts(call) / 2 / (order * call.precision().value_bytes());
    let wanted = if call.style() == Style::Gpu { fitting.min(order / 4) } else { 0 };
    order.min(1 << wanted.clamp(ORDERS.0, ORDERS.1).ilog2())
}

/// Checks the diagonal of `triangle`, and runs `launches` with a block of working memory: a square, or a tall one.
fn with_block(
    call: &mut Call,
    triangle: Matrix,
    info: Stack,
    is_tall: bool,
    launches: impl Fn(&mut Call, Stack) -> Result<()>,
) -> Result<()> {
    build(call, &[&FIRST_ZERO, &ELEMENTS, &TRSM])?;
    prove_last_resort(call)?;
    let width = block_order(call, triangle.rows());
    let height = if is_tall { triangle.rows() } else { width };
    with_parts(call, 1, [Part::values(height, width)], |call, _, [block]| {
        find_first_zero(call, triangle.into(), info)?;
        launches(call, block)
    })
}

pub fn triangular_inverse(call: &mut Call, a: Matrix, info: Stack) -> Result<()> {
    with_block(call, a, info, false, |call, block| invert(call, a, block))
}

/// Each column of the result solves `a x = e` as a substitution would, so `a * inverse - I` is small.
fn invert(call: &mut Call, a: Matrix, block: Stack) -> Result<()> {
    if a.rows() <= block.columns() {
        let inverse = block.submatrix(0..a.rows(), 0..a.rows());
        stacks::fill(call, Scalar::ZERO, Scalar::ONE, inverse)?;
        stacks::solve(call, Scalar::ONE, a.into(), inverse)?;
        return stacks::copy(call, Scalar::ONE, inverse, a.into());
    }
    let Halves { leading_triangle, trailing_triangle, coupling, .. } = Halves::new(a, block.columns());
    invert(call, leading_triangle, block)?;
    multiply(call, leading_triangle.transposed(), coupling.transposed())?;
    stacks::solve(call, Scalar::MINUS_ONE, trailing_triangle.into(), coupling.into())?;
    invert(call, trailing_triangle, block)
}

fn multiply(call: &mut Call, triangle: Matrix, b: Matrix) -> Result<()> {
    call.retrying(|call| triangular_multiply(call, Scalar::ONE, triangle, b))
}

/// Replaces the lower triangle L of `a` with that of the inverse of `L L^H`.
pub fn cholesky_inverse(call: &mut Call, a: Matrix, info: Stack) -> Result<()> {
    let factor = a.triangle(Lower);
    with_block(call, factor, info, false, |call, block| {
        // `A inverse(A) - I` is sure to be small only if `inverse(L) L - I` is, which takes solves with rows.
        invert(call, factor.transposed(), block)?;
        square(call, factor, block)
    })
}

/// Replaces a lower triangle X with that of `X^H X`.
fn square(call: &mut Call, x: Matrix, block: Stack) -> Result<()> {
    let add_square = |call: &mut Call, of: Stack, beta, to: Matrix| {
        stacks::gemm(call, Scalar::ONE, of.adjoint(), of, beta, Stack::from(to).hermitian(Lower))
    };
    if x.rows() <= block.columns() {
        let copy = block.submatrix(0..x.rows(), 0..x.rows());
        stacks::copy(call, Scalar::ONE, x.into(), copy)?;
        return add_square(call, copy, Scalar::ZERO, x);
    }
    let Halves { leading_triangle, trailing_triangle, coupling, .. } = Halves::new(x, block.columns());
    square(call, leading_triangle, block)?;
    add_square(call, coupling.into(), Scalar::ONE, leading_triangle)?;
    multiply(call, trailing_triangle.adjoint(), coupling)?;
    square(call, trailing_triangle, block)
}

/// Replaces the factors of `P L U` with its inverse X, by solving `X P L = inverse(U)` from the last columns on.
pub fn lu_inverse(call: &mut Call, factors: Matrix, pivots: Stack, info: Stack) -> Result<()> {
    let (a, order) = (Stack::from(factors), factors.rows());
    build(call, &[&SWAP_ROWS])?;
    with_block(call, factors, info, true, |call, block| {
        invert(call, factors.triangle(Upper).transposed(), block)?;
        for columns in pieces(order, block.columns()).collect::<Vec<_>>().into_iter().rev() {
            let (width, height) = (columns.len(), order - columns.start);
            let (x, l) = (a.with_columns(columns.clone()), block.submatrix(0..height, 0..width));
            let stored = x.with_rows(columns.start..order);
            stacks::copy(call, Scalar::ONE, stored, l)?;
            stacks::fill(
                call,
                Scalar::ZERO,
                Scalar::ZERO,
                stored.triangle(Lower).map(Matrix::without_diagonal),
            )?;
            let (solved, coupling) = (a.with_columns(columns.end..order), l.with_rows(width..height));
            stacks::gemm(call, Scalar::MINUS_ONE, solved, coupling, Scalar::ONE, x)?;
            stacks::solve(
                call,
                Scalar::ONE,
                l.with_rows(0..width).unit_triangle(Lower).transposed(),
                x.transposed(),
            )?;
        }
        swap_rows(call, Swaps { pivots, first_row: 0, is_backwards: true }, a.transposed())
    })
}
