use clBLAS::blas::StackArgument;
use clBLAS::blas::solvers::inverse;

use super::{array, statuses};
use crate::call::routine;
use crate::{AsMatrixMut, AsVector, AsVectorMut, FullPrecision, Queue, Result, Triangle};

/// Replaces a triangular A with its inverse. `info` is i if A(i, i) is the first zero on the diagonal.
pub fn trtri<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut Triangle<&mut T>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    let info = info.as_vector_mut();
    routine!(trtri<T>).run(queue, &[a.layout.memory.updated("A"), info.memory.updated("info")], |request| {
        let (a, info) = (a.triangular("A")?, statuses("info", &info, 1)?);
        inverse::of_triangle(request, a.half, a.diagonal, a.order, StackArgument::single(a.argument), info)
    })
}

/// Replaces what [`potrf`](super::potrf) made with the same triangle of the inverse of A.
///
/// `info` is i if element (i, i) is the factor's first zero on the diagonal.
pub fn potri<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut Triangle<&mut T>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    let info = info.as_vector_mut();
    routine!(potri<T>).run(queue, &[a.layout.memory.updated("A"), info.memory.updated("info")], |request| {
        let (a, info) = (a.hermitian("A")?, statuses("info", &info, 1)?);
        inverse::from_cholesky(request, a.half, a.order, StackArgument::single(a.argument), info)
    })
}

/// Replaces what [`getrf`](super::getrf) made with the inverse of A.
///
/// `info` is i if U(i, i) is the first zero on its diagonal. Pivots that name no row give an unspecified A, and no
/// access outside it.
pub fn getri<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut impl AsMatrixMut<Element = T>,
    pivots: impl AsVector<Element = i32>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    let (a, pivots, info) = (a.as_matrix_mut().layout, pivots.as_vector(), info.as_vector_mut());
    let uses = [a.memory.updated("A"), pivots.memory.read("ipiv"), info.memory.updated("info")];
    routine!(getri<T>).run(queue, &uses, |request| {
        let n = a.order_of_square("A")?;
        let integers = [array("ipiv", &pivots, n)?, statuses("info", &info, 1)?];
        inverse::from_lu(request, n, StackArgument::single(a.argument), integers)
    })
}
