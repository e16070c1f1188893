//! Matrix-vector routines.

use clBLAS::blas::level2;
use clBLAS::model;

use crate::call::{Routine, routine};
use crate::view::Layout;
use crate::{
    AsMatrix, AsMatrixMut, AsVector, AsVectorMut, Band, Element, FullPrecision, Queue, Real, Result, Scalar,
    Triangle,
};

/// y = alpha A x + beta y.
pub fn gemv<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: impl AsMatrix<Element = T>,
    x: impl AsVector<Element = T>,
    beta: impl Scalar<T>,
    y: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    general_product(routine!(gemv<T>), queue, [alpha.value(), beta.value()], a.as_matrix().layout, x, y)
}

/// y = alpha A x + beta y, for a band matrix.
pub fn gbmv<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: Band<&T>,
    x: impl AsVector<Element = T>,
    beta: impl Scalar<T>,
    y: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    general_product(routine!(gbmv<T>), queue, [alpha.value(), beta.value()], a.layout, x, y)
}

fn general_product<Q: Queue>(
    routine: Routine,
    queue: Q,
    [alpha, beta]: [model::Scalar; 2],
    a: Layout,
    x: impl AsVector,
    y: &mut impl AsVectorMut,
) -> Result<Q::Output> {
    let (x, y) = (x.as_vector(), y.as_vector_mut());
    routine.run(queue, &[a.memory.read("A"), x.memory.read("X"), y.memory.scaled("Y", beta)], |request| {
        let (x, y, (op, a)) = (x.argument("X", a.shape[1])?, y.argument("Y", a.shape[0])?, a.as_op());
        level2::general_matvec(request, op, a.shape, alpha, a.argument, x, beta, y)
    })
}

/// y = alpha A x + beta y, where A is symmetric, and dense, banded or packed.
#[doc(alias("sbmv", "spmv"))]
pub fn symv<T: Real, Q: Queue, S>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: Triangle<&T, S>,
    x: impl AsVector<Element = T>,
    beta: impl Scalar<T>,
    y: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    hermitian_product(routine!(symv<T>), queue, [alpha.value(), beta.value()], a, x, y)
}

/// y = alpha A x + beta y, where A is Hermitian, and dense, banded or packed. For real elements it is [`symv`].
#[doc(alias("hbmv", "hpmv"))]
pub fn hemv<T: Element, Q: Queue, S>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: Triangle<&T, S>,
    x: impl AsVector<Element = T>,
    beta: impl Scalar<T>,
    y: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    hermitian_product(routine!(hemv<T>), queue, [alpha.value(), beta.value()], a, x, y)
}

fn hermitian_product<Q: Queue, R, S>(
    routine: Routine,
    queue: Q,
    [alpha, beta]: [model::Scalar; 2],
    a: Triangle<R, S>,
    x: impl AsVector,
    y: &mut impl AsVectorMut,
) -> Result<Q::Output> {
    let (x, y) = (x.as_vector(), y.as_vector_mut());
    routine.run(
        queue,
        &[a.layout.memory.read("A"), x.memory.read("X"), y.memory.scaled("Y", beta)],
        |request| {
            let a = a.hermitian("A")?;
            let (x, y) = (x.argument("X", a.order)?, y.argument("Y", a.order)?);
            level2::self_adjoint_matvec(request, a.half, a.order, alpha, a.argument, x, beta, y)
        },
    )
}

/// x = A x, where A is triangular, and dense, banded or packed.
#[doc(alias("tbmv", "tpmv"))]
pub fn trmv<T: Element, Q: Queue, S>(
    queue: Q,
    a: Triangle<&T, S>,
    x: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    let x = x.as_vector_mut();
    routine!(trmv<T>).run(queue, &[a.layout.memory.read("A"), x.memory.updated("X")], |request| {
        let a = a.triangular("A")?;
        let x = x.argument("X", a.order)?;
        level2::triangular_matvec(request, a.half, a.op, a.diagonal, a.order, a.argument, x, None)
    })
}

/// Replaces x with the solution z of A z = x, where A is triangular, and dense, banded or packed.
#[doc(alias("tbsv", "tpsv"))]
pub fn trsv<T: FullPrecision, Q: Queue, S>(
    queue: Q,
    a: Triangle<&T, S>,
    x: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    let x = x.as_vector_mut();
    routine!(trsv<T>).run(queue, &[a.layout.memory.read("A"), x.memory.updated("X")], |request| {
        let a = a.triangular("A")?;
        level2::triangular_solve(
            request,
            a.half,
            a.op,
            a.diagonal,
            a.order,
            a.argument,
            x.argument("X", a.order)?,
        )
    })
}

/// A = alpha x yᵀ + A.
#[doc(alias = "geru")]
pub fn ger<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    x: impl AsVector<Element = T>,
    y: impl AsVector<Element = T>,
    a: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    general_update(routine!(ger<T>), queue, alpha.value(), x, y, false, a)
}

/// A = alpha x yᴴ + A.
pub fn gerc<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    x: impl AsVector<Element = T>,
    y: impl AsVector<Element = T>,
    a: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    general_update(routine!(gerc<T>), queue, alpha.value(), x, y, T::PRECISION.is_complex(), a)
}

fn general_update<Q: Queue>(
    routine: Routine,
    queue: Q,
    alpha: model::Scalar,
    x: impl AsVector,
    y: impl AsVector,
    conjugates_y: bool,
    a: &mut impl AsMatrixMut,
) -> Result<Q::Output> {
    let (x, y, a) = (x.as_vector(), y.as_vector(), a.as_matrix_mut().layout);
    routine.run(queue, &[x.memory.read("X"), y.memory.read("Y"), a.memory.updated("A")], |request| {
        let (x, y) = (x.argument("X", a.shape[0])?, y.argument("Y", a.shape[1])?);
        level2::general_rank1(request, a.shape, alpha, x, y, conjugates_y, a.argument)
    })
}

/// A = alpha x xᵀ + A, where A is symmetric, and dense or packed.
#[doc(alias = "spr")]
pub fn syr<T: Real, Q: Queue, S>(
    queue: Q,
    alpha: impl Scalar<T>,
    x: impl AsVector<Element = T>,
    a: &mut Triangle<&mut T, S>,
) -> Result<Q::Output> {
    rank1_update(routine!(syr<T>), queue, alpha.value(), x, a)
}

/// A = alpha x xᴴ + A, where A is Hermitian, and dense or packed. For real elements it is [`syr`].
#[doc(alias = "hpr")]
pub fn her<T: Element, Q: Queue, S>(
    queue: Q,
    alpha: impl Scalar<T::Real>,
    x: impl AsVector<Element = T>,
    a: &mut Triangle<&mut T, S>,
) -> Result<Q::Output> {
    rank1_update(routine!(her<T>), queue, alpha.value(), x, a)
}

fn rank1_update<Q: Queue, R, S>(
    routine: Routine,
    queue: Q,
    alpha: model::Scalar,
    x: impl AsVector,
    a: &Triangle<R, S>,
) -> Result<Q::Output> {
    let x = x.as_vector();
    routine.run(queue, &[x.memory.read("X"), a.layout.memory.updated("A")], |request| {
        let a = a.hermitian("A")?;
        level2::self_adjoint_rank1(request, a.half, a.order, alpha, x.argument("X", a.order)?, a.argument)
    })
}

/// A = alpha x yᵀ + alpha y xᵀ + A, where A is symmetric, and dense or packed.
#[doc(alias = "spr2")]
pub fn syr2<T: Real, Q: Queue, S>(
    queue: Q,
    alpha: impl Scalar<T>,
    x: impl AsVector<Element = T>,
    y: impl AsVector<Element = T>,
    a: &mut Triangle<&mut T, S>,
) -> Result<Q::Output> {
    rank2_update(routine!(syr2<T>), queue, alpha.value(), x, y, a)
}

/// A = alpha x yᴴ + conj(alpha) y xᴴ + A, where A is Hermitian, and dense or packed. For real elements it is [`syr2`].
#[doc(alias = "hpr2")]
pub fn her2<T: Element, Q: Queue, S>(
    queue: Q,
    alpha: impl Scalar<T>,
    x: impl AsVector<Element = T>,
    y: impl AsVector<Element = T>,
    a: &mut Triangle<&mut T, S>,
) -> Result<Q::Output> {
    rank2_update(routine!(her2<T>), queue, alpha.value(), x, y, a)
}

fn rank2_update<Q: Queue, R, S>(
    routine: Routine,
    queue: Q,
    alpha: model::Scalar,
    x: impl AsVector,
    y: impl AsVector,
    a: &Triangle<R, S>,
) -> Result<Q::Output> {
    let (x, y) = (x.as_vector(), y.as_vector());
    routine.run(queue, &[x.memory.read("X"), y.memory.read("Y"), a.layout.memory.updated("A")], |request| {
        let a = a.hermitian("A")?;
        let (x, y) = (x.argument("X", a.order)?, y.argument("Y", a.order)?);
        level2::self_adjoint_rank2(request, a.half, a.order, alpha, x, y, a.argument)
    })
}
