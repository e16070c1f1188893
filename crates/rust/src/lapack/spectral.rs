use clBLAS::blas::solvers::spectral;
use clBLAS::blas::{self, Matrices, StackArgument};

use super::{array, statuses};
use crate::call::{Routine, require_shape, routine};
use crate::error::Step;
use crate::memory::Use;
use crate::{
    AsMatrixMut, AsVectorMut, Batch, FullPrecision, Matrix, Queue, Result, Scalar, Triangle, Vector,
};

/// What [`syevd`] computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// The eigenvalues alone. The triangle is overwritten.
    Values,
    /// The eigenvectors too. They replace the columns of the **whole** matrix that the triangle is a part of.
    ValuesAndVectors,
}

/// Writes the eigenvalues of a Hermitian A in ascending order.
///
/// `info` is positive if A is not finite, or an iteration fails.
#[doc(alias = "heevd")]
pub fn syevd<T: FullPrecision, Q: Queue>(
    queue: Q,
    job: Job,
    a: &mut Triangle<&mut T>,
    values: &mut impl AsVectorMut<Element = T::Real>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    eigen(
        routine!(syevd<T>),
        queue,
        job,
        &Batch::single(a.view_mut()),
        &Batch::single(values.as_vector_mut()),
        info,
    )
}

/// [`syevd`] for each member of a batch.
#[doc(alias("syevdStridedBatched", "heevdStridedBatched"))]
pub fn syevd_batched<T: FullPrecision, Q: Queue>(
    queue: Q,
    job: Job,
    a: &mut Batch<Triangle<&mut T>>,
    values: &mut Batch<Vector<&mut T::Real>>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    eigen(routine!(syevd_batched<T>), queue, job, a, values, info)
}

fn eigen<T: FullPrecision, Q: Queue>(
    routine: Routine,
    queue: Q,
    job: Job,
    a: &Batch<Triangle<&mut T>>,
    values: &Batch<Vector<&mut T::Real>>,
    info: &mut impl AsVectorMut,
) -> Result<Q::Output> {
    let job = if job == Job::Values { blas::Job::NoVectors } else { blas::Job::AllVectors };
    let info = info.as_vector_mut();
    let uses =
        [a.first.layout.memory.updated("A"), values.first.memory.updated("W"), info.memory.updated("info")];
    routine.run(queue, &uses, |request| {
        let first = a.first.hermitian("A")?;
        let outputs = [values.arrays("W", a.count, first.order)?, statuses("info", &info, a.count)?];
        spectral::eigen(
            request,
            job,
            first.half,
            first.order,
            a.stack("A", a.count, first.argument)?,
            outputs,
        )
    })
}

/// Finds A = U diag(values) Vᴴ, with the k = min(m, n) singular values in descending order, and overwrites A.
///
/// The shapes say which vectors are wanted: `u` is m x k or m x m, and `v_adjoint` is k x n or n x n. `info` is
/// positive if A is not finite, or an iteration fails.
pub fn gesvd<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut impl AsMatrixMut<Element = T>,
    values: &mut impl AsVectorMut<Element = T::Real>,
    u: Option<&mut Matrix<&mut T>>,
    v_adjoint: Option<&mut Matrix<&mut T>>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    let (a, values) = (Batch::single(a.as_matrix_mut()), Batch::single(values.as_vector_mut()));
    let (u, v_adjoint) =
        (u.map(|u| Batch::single(u.view_mut())), v_adjoint.map(|v| Batch::single(v.view_mut())));
    svd(routine!(gesvd<T>), queue, &a, &values, [u.as_ref(), v_adjoint.as_ref()], info)
}

/// [`gesvd`] for each member of a batch.
#[doc(alias = "gesvdStridedBatched")]
pub fn gesvd_batched<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut Batch<Matrix<&mut T>>,
    values: &mut Batch<Vector<&mut T::Real>>,
    u: Option<&mut Batch<Matrix<&mut T>>>,
    v_adjoint: Option<&mut Batch<Matrix<&mut T>>>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    svd(routine!(gesvd_batched<T>), queue, a, values, [u.as_deref(), v_adjoint.as_deref()], info)
}

fn svd<T: FullPrecision, Q: Queue>(
    routine: Routine,
    queue: Q,
    a: &Batch<Matrix<&mut T>>,
    values: &Batch<Vector<&mut T::Real>>,
    [u, vt]: [Option<&Batch<Matrix<&mut T>>>; 2],
    info: &mut impl AsVectorMut,
) -> Result<Q::Output> {
    let (first, count, info) = (&a.first.layout, a.count, info.as_vector_mut());
    let always = [first.memory.updated("A"), values.first.memory.updated("S"), info.memory.updated("info")];
    let sides = [(u, "U"), (vt, "VT")].map(|(side, name)| Some(side?.first.layout.memory.updated(name)));
    let uses: Vec<Use> = always.into_iter().chain(sides.into_iter().flatten()).collect();
    routine.run(queue, &uses, |request| {
        let ([m, n], k, a) = (first.shape, first.shorter_side(), a.stack("A", count, first.argument)?);
        let (left, u) = singular_vectors("U", u, a, [m, k], m)?;
        let (right, vt) = singular_vectors("VT", vt, a, [k, n], n)?;
        let outputs = [values.arrays("S", count, k)?, statuses("info", &info, count)?];
        spectral::svd(request, [left, right], first.shape, [a, u, vt], outputs)
    })
}

/// The job that a side's shape asks for, and its argument. Without a job that is ignored, so `a` can stand in.
fn singular_vectors<R>(
    name: &str,
    side: Option<&Batch<Matrix<R>>>,
    a: Matrices<'static>,
    thin: [usize; 2],
    order: usize,
) -> Step<(blas::Job, Matrices<'static>)> {
    let Some(side) = side else { return Ok((blas::Job::NoVectors, a)) };
    let (first, stack) = (&side.first.layout, side.stack(name, a.count, side.first.layout.argument)?);
    if first.shape == [order; 2] {
        return Ok((blas::Job::AllVectors, stack));
    }
    require_shape(name, first.shape, thin).map(|()| (blas::Job::ThinVectors, stack))
}

/// Finds the least-squares solution of A X = B that has the least norm, for an A of any rank.
///
/// B has max(m, n) rows. Its first m rows hold the right-hand sides, and then its first n rows hold X. A is
/// overwritten, and `values` gets its min(m, n) singular values. Those of at most `rcond` times the largest count as
/// zero, and the one element of `rank` gets the number of the others. An `rcond` below 0 means the machine's
/// precision. `info` is positive if A is not finite, or an iteration fails.
pub fn gelsd<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut impl AsMatrixMut<Element = T>,
    b: &mut impl AsMatrixMut<Element = T>,
    values: &mut impl AsVectorMut<Element = T::Real>,
    rcond: impl Scalar<T::Real>,
    rank: &mut impl AsVectorMut<Element = i32>,
    info: &mut impl AsVectorMut<Element = i32>,
) -> Result<Q::Output> {
    let (a, b) = (a.as_matrix_mut().layout, b.as_matrix_mut().layout);
    let (values, rank, info) = (values.as_vector_mut(), rank.as_vector_mut(), info.as_vector_mut());
    let uses = [
        a.memory.updated("A"),
        b.memory.updated("B"),
        values.memory.updated("S"),
        rank.memory.updated("rank"),
        info.memory.updated("info"),
    ];
    routine!(gelsd<T>).run(queue, &uses, |request| {
        let ([m, n], k) = (a.shape, b.shape[1]);
        require_shape("B", b.shape, [m.max(n), k])?;
        let outputs =
            [array("S", &values, m.min(n))?, statuses("rank", &rank, 1)?, statuses("info", &info, 1)?];
        let stacks = [a.argument, b.argument].map(StackArgument::single);
        spectral::least_norm(request, [m, n, k], stacks, rcond.value(), outputs)
    })
}
