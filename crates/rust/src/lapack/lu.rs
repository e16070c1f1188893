use std::ops::Range;

use clBLAS::blas::solvers::lu;
use clBLAS::blas::{StackArgument, VectorArgument};

use super::{Op, array, statuses};
use crate::call::{Routine, require_shape, routine};
use crate::error::refuse;
use crate::{
    AsMatrix, AsMatrixMut, AsVector, AsVectorMut, Batch, FullPrecision, Matrix, Queue, Result, Vector,
};

/// Replaces A with the L and U of A = P L U, found by partial pivoting. L has a unit diagonal, which is not stored.
///
/// Step i of min(m, n) exchanged rows i and pivots(i), all counted from 1. `info` is i if U(i, i) is the first zero
/// on its diagonal. The factors are complete even then.
pub fn getrf<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut impl AsMatrixMut<Element = T>,
    pivots: &mut impl AsVectorMut<Element = i32>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    let (a, pivots) = (Batch::single(a.as_matrix_mut()), Batch::single(pivots.as_vector_mut()));
    factor(routine!(getrf<T>), queue, &a, &pivots, info)
}

/// [`getrf`] for each member of a batch.
#[doc(alias = "getrfStridedBatched")]
pub fn getrf_batched<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut Batch<Matrix<&mut T>>,
    pivots: &mut Batch<Vector<&mut i32>>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    factor(routine!(getrf_batched<T>), queue, a, pivots, info)
}

fn factor<T, Q: Queue>(
    routine: Routine,
    queue: Q,
    a: &Batch<Matrix<&mut T>>,
    pivots: &Batch<Vector<&mut i32>>,
    info: &mut impl AsVectorMut,
) -> Result<Q::Output> {
    let (first, info) = (&a.first.layout, info.as_vector_mut());
    let uses = [first.memory.updated("A"), pivots.first.memory.updated("ipiv"), info.memory.updated("info")];
    routine.run(queue, &uses, |request| {
        let integers =
            [pivots.arrays("ipiv", a.count, first.shorter_side())?, statuses("info", &info, a.count)?];
        lu::factor(request, first.shape, a.stack("A", a.count, first.argument)?, integers)
    })
}

/// Replaces B with the X of op(A) X = B, where `a` and `pivots` hold what [`getrf`] made.
///
/// Pivots that name no row give an unspecified X, and no access outside B.
pub fn getrs<T: FullPrecision, Q: Queue>(
    queue: Q,
    op: Op,
    a: impl AsMatrix<Element = T>,
    pivots: impl AsVector<Element = i32>,
    b: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    let (a, pivots) = (Batch::single(a.as_matrix()), Batch::single(pivots.as_vector()));
    solve(routine!(getrs<T>), queue, op, a, pivots, &Batch::single(b.as_matrix_mut()))
}

/// [`getrs`] for each member of a batch.
#[doc(alias = "getrsStridedBatched")]
pub fn getrs_batched<T: FullPrecision, Q: Queue>(
    queue: Q,
    op: Op,
    a: Batch<Matrix<&T>>,
    pivots: Batch<Vector<&i32>>,
    b: &mut Batch<Matrix<&mut T>>,
) -> Result<Q::Output> {
    solve(routine!(getrs_batched<T>), queue, op, a, pivots, b)
}

fn solve<T: FullPrecision, Q: Queue>(
    routine: Routine,
    queue: Q,
    op: Op,
    a: Batch<Matrix<&T>>,
    pivots: Batch<Vector<&i32>>,
    b: &Batch<Matrix<&mut T>>,
) -> Result<Q::Output> {
    let (factors, sides, count) = (&a.first.layout, &b.first.layout, b.count);
    let uses = [factors.memory.read("A"), pivots.first.memory.read("ipiv"), sides.memory.updated("B")];
    routine.run(queue, &uses, |request| {
        let n = factors.order_of_square("A")?;
        require_shape("B", sides.shape, [n, sides.shape[1]])?;
        let stacks = [a.stack("A", count, factors.plain("A")?)?, b.stack("B", count, sides.argument)?];
        lu::solve(request, op.flag::<T>(), sides.shape, stacks, pivots.arrays("ipiv", count, n)?)
    })
}

/// [`getrf`], and then [`getrs`] with [`Op::Plain`].
pub fn gesv<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut impl AsMatrixMut<Element = T>,
    pivots: &mut impl AsVectorMut<Element = i32>,
    b: &mut impl AsMatrixMut<Element = T>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    let (a, b) = (a.as_matrix_mut().layout, b.as_matrix_mut().layout);
    let (pivots, info) = (pivots.as_vector_mut(), info.as_vector_mut());
    let uses = [
        a.memory.updated("A"),
        pivots.memory.updated("ipiv"),
        b.memory.updated("B"),
        info.memory.updated("info"),
    ];
    routine!(gesv<T>).run(queue, &uses, |request| {
        let n = a.order_of_square("A")?;
        require_shape("B", b.shape, [n, b.shape[1]])?;
        let integers = [array("ipiv", &pivots, n)?, statuses("info", &info, 1)?];
        lu::factor_and_solve(request, b.shape, [a.argument, b.argument].map(StackArgument::single), integers)
    })
}

/// The order in which [`laswp`] makes its exchanges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the first row to the last, as [`getrf`] made them.
    Forwards,
    /// From the last row to the first, which undoes them.
    Backwards,
}

/// Exchanges rows i and `pivots[i] - 1` of A, for each i in `rows`.
///
/// Pivots that name no row give an unspecified A, and no access outside it.
pub fn laswp<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut impl AsMatrixMut<Element = T>,
    rows: Range<usize>,
    pivots: impl AsVector<Element = i32>,
    direction: Direction,
) -> Result<Q::Output> {
    let (a, pivots) = (a.as_matrix_mut().layout, pivots.as_vector());
    routine!(laswp<T>).run(queue, &[a.memory.updated("A"), pivots.memory.read("ipiv")], |request| {
        if rows.end > pivots.len {
            refuse!(clblasInvalidDim, "ipiv has length {} but the rows end at {}", pivots.len, rows.end);
        }
        let increment = if direction == Direction::Forwards { 1 } else { -1 };
        let pivots = StackArgument::single(VectorArgument { increment, ..pivots.array("ipiv", pivots.len)? });
        let (matrix, ends) = (StackArgument::single(a.argument), [rows.start.saturating_add(1), rows.end]);
        lu::swap_rows(request, a.shape, matrix, ends, pivots)
    })
}
