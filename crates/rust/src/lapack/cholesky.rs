use clBLAS::blas::StackArgument;
use clBLAS::blas::solvers::cholesky;

use super::statuses;
use crate::call::{Routine, require_shape, routine};
use crate::{AsMatrixMut, AsVectorMut, Batch, FullPrecision, Matrix, Queue, Result, Triangle};

/// Replaces a triangle of a Hermitian A with the L of A = L Lᴴ, or the U of A = Uᴴ U.
///
/// `info` is i if the leading block of order i is the first that is not positive definite.
pub fn potrf<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut Triangle<&mut T>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    factor(routine!(potrf<T>), queue, &Batch::single(a.view_mut()), info)
}

/// [`potrf`] for each member of a batch.
#[doc(alias = "potrfStridedBatched")]
pub fn potrf_batched<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut Batch<Triangle<&mut T>>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    factor(routine!(potrf_batched<T>), queue, a, info)
}

fn factor<T, Q: Queue>(
    routine: Routine,
    queue: Q,
    a: &Batch<Triangle<&mut T>>,
    info: &mut impl AsVectorMut,
) -> Result<Q::Output> {
    let info = info.as_vector_mut();
    routine.run(queue, &[a.first.layout.memory.updated("A"), info.memory.updated("info")], |request| {
        let (first, info) = (a.first.hermitian("A")?, statuses("info", &info, a.count)?);
        cholesky::factor(request, first.half, first.order, a.stack("A", a.count, first.argument)?, info)
    })
}

/// Replaces B with the X of A X = B, where `a` holds what [`potrf`] made.
pub fn potrs<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: Triangle<&T>,
    b: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    solve(routine!(potrs<T>), queue, Batch::single(a), &Batch::single(b.as_matrix_mut()))
}

/// [`potrs`] for each member of a batch.
#[doc(alias = "potrsStridedBatched")]
pub fn potrs_batched<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: Batch<Triangle<&T>>,
    b: &mut Batch<Matrix<&mut T>>,
) -> Result<Q::Output> {
    solve(routine!(potrs_batched<T>), queue, a, b)
}

fn solve<T, Q: Queue>(
    routine: Routine,
    queue: Q,
    a: Batch<Triangle<&T>>,
    b: &Batch<Matrix<&mut T>>,
) -> Result<Q::Output> {
    let sides = &b.first.layout;
    routine.run(queue, &[a.first.layout.memory.read("A"), sides.memory.updated("B")], |request| {
        let first = a.first.symmetric("A")?;
        require_shape("B", sides.shape, [first.order, sides.shape[1]])?;
        let stacks = [a.stack("A", b.count, first.argument)?, b.stack("B", b.count, sides.argument)?];
        cholesky::solve(request, first.half, sides.shape, stacks)
    })
}

/// [`potrf`], and then [`potrs`].
pub fn posv<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut Triangle<&mut T>,
    b: &mut impl AsMatrixMut<Element = T>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    let (b, info) = (b.as_matrix_mut().layout, info.as_vector_mut());
    let uses = [a.layout.memory.updated("A"), b.memory.updated("B"), info.memory.updated("info")];
    routine!(posv<T>).run(queue, &uses, |request| {
        let a = a.hermitian("A")?;
        require_shape("B", b.shape, [a.order, b.shape[1]])?;
        let stacks = [a.argument, b.argument].map(StackArgument::single);
        cholesky::factor_and_solve(request, a.half, b.shape, stacks, statuses("info", &info, 1)?)
    })
}
