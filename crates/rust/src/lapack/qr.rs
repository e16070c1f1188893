use clBLAS::blas::StackArgument;
use clBLAS::blas::solvers::qr;

use super::{Op, array, statuses};
use crate::call::{Routine, require_shape, routine};
use crate::{
    AsMatrix, AsMatrixMut, AsVector, AsVectorMut, Batch, FullPrecision, Matrix, Queue, Result, Side, Vector,
};

/// Replaces A with the R of A = Q R and, below the diagonal, the reflectors whose product is Q.
///
/// Reflector i of min(m, n) is I - tau(i) v vᴴ, where v(i) = 1 and column i holds the rest of v.
pub fn geqrf<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut impl AsMatrixMut<Element = T>,
    tau: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    factor(routine!(geqrf<T>), queue, &Batch::single(a.as_matrix_mut()), &Batch::single(tau.as_vector_mut()))
}

/// [`geqrf`] for each member of a batch.
#[doc(alias = "geqrfStridedBatched")]
pub fn geqrf_batched<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut Batch<Matrix<&mut T>>,
    tau: &mut Batch<Vector<&mut T>>,
) -> Result<Q::Output> {
    factor(routine!(geqrf_batched<T>), queue, a, tau)
}

fn factor<T, Q: Queue>(
    routine: Routine,
    queue: Q,
    a: &Batch<Matrix<&mut T>>,
    tau: &Batch<Vector<&mut T>>,
) -> Result<Q::Output> {
    let first = &a.first.layout;
    routine.run(queue, &[first.memory.updated("A"), tau.first.memory.updated("tau")], |request| {
        let tau = tau.arrays("tau", a.count, first.shorter_side())?;
        qr::factor(request, first.shape, a.stack("A", a.count, first.argument)?, tau)
    })
}

/// Replaces A with the first columns of the Q whose reflectors [`geqrf`] left in it and in `tau`.
///
/// A has no more columns than rows, and `tau` no more elements than A has columns.
#[doc(alias = "ungqr")]
pub fn orgqr<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut impl AsMatrixMut<Element = T>,
    tau: impl AsVector<Element = T>,
) -> Result<Q::Output> {
    form_q(routine!(orgqr<T>), queue, &Batch::single(a.as_matrix_mut()), Batch::single(tau.as_vector()))
}

/// [`orgqr`] for each member of a batch.
#[doc(alias("orgqrStridedBatched", "ungqrStridedBatched"))]
pub fn orgqr_batched<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut Batch<Matrix<&mut T>>,
    tau: Batch<Vector<&T>>,
) -> Result<Q::Output> {
    form_q(routine!(orgqr_batched<T>), queue, a, tau)
}

fn form_q<T, Q: Queue>(
    routine: Routine,
    queue: Q,
    a: &Batch<Matrix<&mut T>>,
    tau: Batch<Vector<&T>>,
) -> Result<Q::Output> {
    let first = &a.first.layout;
    routine.run(queue, &[first.memory.updated("A"), tau.first.memory.read("tau")], |request| {
        let ([m, n], k) = (first.shape, tau.first.len);
        qr::form_q(request, [m, n, k], a.stack("A", a.count, first.argument)?, tau.arrays("tau", a.count, k)?)
    })
}

/// C = op(Q) C, or on the right C = C op(Q). Each column of `a` has a reflector of Q, as [`geqrf`] left it.
///
/// With complex elements `op` cannot be [`Op::Transpose`].
#[doc(alias = "unmqr")]
pub fn ormqr<T: FullPrecision, Q: Queue>(
    queue: Q,
    side: Side,
    op: Op,
    a: impl AsMatrix<Element = T>,
    tau: impl AsVector<Element = T>,
    c: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    let (a, tau, c, side) = (a.as_matrix().layout, tau.as_vector(), c.as_matrix_mut().layout, side.flag());
    routine!(ormqr<T>).run(
        queue,
        &[a.memory.read("A"), tau.memory.read("tau"), c.memory.updated("C")],
        |request| {
            let ([m, n], k) = (c.shape, tau.len);
            require_shape("A", a.shape, [side.square_order(c.shape), k])?;
            let stacks = [a.plain("A")?, c.argument].map(StackArgument::single);
            qr::apply_q(request, side, op.flag::<T>(), [m, n, k], stacks, array("tau", &tau, k)?)
        },
    )
}

/// Solves op(A) X = B for an A of full rank: by least squares if op(A) is tall, and with the least norm if it is wide.
///
/// B has max(m, n) rows. Its first rows hold the right-hand sides, and then X. A is overwritten. With complex
/// elements `op` cannot be [`Op::Transpose`]. `info` is i if element (i, i) is the triangular factor's first zero on
/// the diagonal, and B then stays as it was.
pub fn gels<T: FullPrecision, Q: Queue>(
    queue: Q,
    op: Op,
    a: &mut impl AsMatrixMut<Element = T>,
    b: &mut impl AsMatrixMut<Element = T>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    let (a, b, info) = (a.as_matrix_mut().layout, b.as_matrix_mut().layout, info.as_vector_mut());
    let uses = [a.memory.updated("A"), b.memory.updated("B"), info.memory.updated("info")];
    routine!(gels<T>).run(queue, &uses, |request| {
        let ([m, n], k) = (a.shape, b.shape[1]);
        require_shape("B", b.shape, [m.max(n), k])?;
        let stacks = [a.argument, b.argument].map(StackArgument::single);
        qr::least_squares(request, op.flag::<T>(), [m, n, k], stacks, statuses("info", &info, 1)?)
    })
}
