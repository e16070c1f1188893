//! Inverses of a triangle, and from the factors of Cholesky and LU.

use super::build;
use super::diagonal::{FIRST_ZERO, find_first_zero};
use super::lu::{SWAP_ROWS, Swaps, swap_rows};
use super::workspace::{Part, with_parts};
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::model::Triangle::{Lower, Upper};
use crate::model::{Matrix, Scalar, Stack};
use crate::ops::scratch::pieces;
use crate::ops::stacks::{self, ELEMENTS};
use crate::ops::triangular::{Halves, TRSM};
use crate::ops::triangular_multiply;
use crate::runtime::Call;

/// Triangles up to this order pass through working memory, as do so many columns of L at a time.
const BLOCK: usize = 128;

/// Checks the diagonal of `triangle`, and runs `launches` with working memory of this height.
fn with_block(
    call: &mut Call,
    triangle: Matrix,
    info: Stack,
    height: usize,
    launches: impl Fn(&mut Call, Stack) -> Result<()>,
) -> Result<()> {
    build(call, &[&FIRST_ZERO, &ELEMENTS, &TRSM])?;
    prove_last_resort(call)?;
    with_parts(call, 1, [Part::values(height, height.min(BLOCK))], |call, _, [block]| {
        find_first_zero(call, triangle.into(), info)?;
        launches(call, block)
    })
}

pub fn triangular_inverse(call: &mut Call, a: Matrix, info: Stack) -> Result<()> {
    with_block(call, a, info, a.rows().min(BLOCK), |call, block| invert(call, a, block))
}

/// Each column of the result solves `a x = e` as a substitution would, so `a * inverse - I` is small.
fn invert(call: &mut Call, a: Matrix, block: Stack) -> Result<()> {
    if a.rows() <= BLOCK {
        let inverse = block.submatrix(0..a.rows(), 0..a.rows());
        stacks::fill(call, Scalar::ZERO, Scalar::ONE, inverse)?;
        stacks::solve(call, Scalar::ONE, a.into(), inverse)?;
        return stacks::copy(call, Scalar::ONE, inverse, a.into());
    }
    let Halves { leading_triangle, trailing_triangle, coupling, .. } = Halves::new(a, BLOCK);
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
    with_block(call, factor, info, a.rows().min(BLOCK), |call, block| {
        invert(call, factor, block)?;
        square(call, factor, block)
    })
}

/// Replaces a lower triangle X with that of `X^H X`.
fn square(call: &mut Call, x: Matrix, block: Stack) -> Result<()> {
    let add_square = |call: &mut Call, of: Stack, beta, to: Matrix| {
        stacks::gemm(call, Scalar::ONE, of.adjoint(), of, beta, Stack::from(to).hermitian(Lower))
    };
    if x.rows() <= BLOCK {
        let copy = block.submatrix(0..x.rows(), 0..x.rows());
        stacks::copy(call, Scalar::ONE, x.into(), copy)?;
        return add_square(call, copy, Scalar::ZERO, x);
    }
    let Halves { leading_triangle, trailing_triangle, coupling, .. } = Halves::new(x, BLOCK);
    square(call, leading_triangle, block)?;
    add_square(call, coupling.into(), Scalar::ONE, leading_triangle)?;
    multiply(call, trailing_triangle.adjoint(), coupling)?;
    square(call, trailing_triangle, block)
}

/// Replaces the factors of `P L U` with its inverse X, by solving `X P L = inverse(U)` from the last columns on.
pub fn lu_inverse(call: &mut Call, factors: Matrix, pivots: Stack, info: Stack) -> Result<()> {
    let (a, order) = (Stack::from(factors), factors.rows());
    build(call, &[&SWAP_ROWS])?;
    with_block(call, factors, info, order, |call, block| {
        invert(call, factors.triangle(Upper).transposed(), block)?;
        for columns in pieces(order, BLOCK).collect::<Vec<_>>().into_iter().rev() {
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
