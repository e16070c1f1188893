//! Matrix-matrix routines.

use clBLAS::blas::gemm::{self, Factors};
use clBLAS::blas::{self, level3};
use clBLAS::model::{self, Mirror};

use crate::call::{Routine, require_shape, routine};
use crate::error::{Step, refuse};
use crate::view::Layout;
use crate::{AsMatrix, AsMatrixMut, Element, FullPrecision, Queue, Result, Scalar, Triangle};

/// The side from which a square matrix A multiplies another matrix B.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// A B.
    Left,
    /// B A.
    Right,
}

impl Side {
    pub(crate) fn flag(self) -> blas::Side {
        match self {
            Self::Left => blas::Side::Left,
            Self::Right => blas::Side::Right,
        }
    }
}

/// C = alpha A B + beta C. With beta = 0 it does not read C.
///
/// ```
/// # use clblas::{Matrix, download, gemm, upload, zeros};
/// use clblas::num_complex::c32;
/// # let queue = clblas::default_queue()?;
/// let (column, mut product) = (upload(&queue, &[c32(1.0, 2.0), c32(0.0, 3.0)])?, zeros(&queue, 1)?);
/// let a = Matrix::column_major(&column, 2, 1);
/// gemm(&queue, 1.0, a.adjoint(), a, 0.0, &mut Matrix::column_major(&mut product, 1, 1))?;
/// assert_eq!(download(&queue, &product)?, [c32(14.0, 0.0)]);
/// # Ok::<(), clblas::Error>(())
/// ```
pub fn gemm<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: impl AsMatrix<Element = T>,
    b: impl AsMatrix<Element = T>,
    beta: impl Scalar<T>,
    c: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    let (a, b, c, beta) =
        (a.as_matrix().layout, b.as_matrix().layout, c.as_matrix_mut().layout, beta.value());
    routine!(gemm<T>).run(
        queue,
        &[a.memory.read("A"), b.memory.read("B"), c.memory.scaled("C", beta)],
        |request| gemm::whole(request, alpha.value(), factors(&a, &b, &c)?, beta),
    )
}

/// C = alpha A B + beta C, on one triangle of C alone.
pub fn gemmt<T: FullPrecision, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: impl AsMatrix<Element = T>,
    b: impl AsMatrix<Element = T>,
    beta: impl Scalar<T>,
    c: &mut Triangle<&mut T>,
) -> Result<Q::Output> {
    let (a, b, beta) = (a.as_matrix().layout, b.as_matrix().layout, beta.value());
    let uses = [a.memory.read("A"), b.memory.read("B"), c.layout.memory.scaled("C", beta)];
    routine!(gemmt<T>).run(queue, &uses, |request| {
        gemm::one_triangle(request, c.symmetric("C")?.half, alpha.value(), factors(&a, &b, &c.layout)?, beta)
    })
}

#[inline]
pub(super) fn factors(a: &Layout, b: &Layout, c: &Layout) -> Step<Factors<'static>> {
    let ([m, k], n) = (a.shape, b.shape[1]);
    require_shape("B", b.shape, [k, n])?;
    require_shape("C", c.shape, [m, n])?;
    let ((a_op, a), (b_op, b)) = (a.as_op(), b.as_op());
    Ok(Factors::new([a_op, b_op], [m, n, k], [a.argument, b.argument, c.argument]))
}

/// C = alpha A B + beta C, or on the right C = alpha B A + beta C, where A is symmetric. Neither A nor B can be
/// conjugated.
pub fn symm<T: Element, Q: Queue>(
    queue: Q,
    side: Side,
    alpha: impl Scalar<T>,
    a: Triangle<&T>,
    b: impl AsMatrix<Element = T>,
    beta: impl Scalar<T>,
    c: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    mirrored_product(
        (routine!(symm<T>), Mirror::Symmetric),
        queue,
        side,
        [alpha.value(), beta.value()],
        a,
        b,
        c,
    )
}

/// As [`symm`], where A is Hermitian. B cannot be conjugated.
pub fn hemm<T: Element, Q: Queue>(
    queue: Q,
    side: Side,
    alpha: impl Scalar<T>,
    a: Triangle<&T>,
    b: impl AsMatrix<Element = T>,
    beta: impl Scalar<T>,
    c: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    mirrored_product(
        (routine!(hemm<T>), hermitian::<T>()),
        queue,
        side,
        [alpha.value(), beta.value()],
        a,
        b,
        c,
    )
}

/// A real Hermitian matrix is a symmetric one.
fn hermitian<T: Element>() -> Mirror {
    if T::PRECISION.is_complex() { Mirror::Hermitian } else { Mirror::Symmetric }
}

fn mirrored_product<Q: Queue, R>(
    (routine, mirror): (Routine, Mirror),
    queue: Q,
    side: Side,
    [alpha, beta]: [model::Scalar; 2],
    a: Triangle<R>,
    b: impl AsMatrix,
    c: &mut impl AsMatrixMut,
) -> Result<Q::Output> {
    let (b, c, side) = (b.as_matrix().layout, c.as_matrix_mut().layout, side.flag());
    routine.run(
        queue,
        &[a.layout.memory.read("A"), b.memory.read("B"), c.memory.scaled("C", beta)],
        |request| {
            require_shape("A", a.layout.shape, [side.square_order(b.shape); 2])?;
            require_shape("C", c.shape, b.shape)?;
            let a = if mirror == Mirror::Hermitian { a.hermitian("A") } else { a.symmetric("A") }?;
            let matrices = [a.argument, b.plain("B")?, c.argument];
            level3::mirrored_product(request, mirror, side, a.half, b.shape, alpha, matrices, beta)
        },
    )
}

/// C = alpha A Aᵀ + beta C, where C is symmetric. A cannot be conjugated.
pub fn syrk<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: impl AsMatrix<Element = T>,
    beta: impl Scalar<T>,
    c: &mut Triangle<&mut T>,
) -> Result<Q::Output> {
    let (scalars, a) = ([alpha.value(), beta.value()], a.as_matrix().layout);
    rank_k_update((routine!(syrk<T>), Mirror::Symmetric), queue, scalars, a, None, c)
}

/// C = alpha A Aᴴ + beta C, where C is Hermitian. For real elements it is [`syrk`].
pub fn herk<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T::Real>,
    a: impl AsMatrix<Element = T>,
    beta: impl Scalar<T::Real>,
    c: &mut Triangle<&mut T>,
) -> Result<Q::Output> {
    let (scalars, a) = ([alpha.value(), beta.value()], a.as_matrix().layout);
    rank_k_update((routine!(herk<T>), hermitian::<T>()), queue, scalars, a, None, c)
}

/// C = alpha A Bᵀ + alpha B Aᵀ + beta C, where C is symmetric. A and B cannot be conjugated.
pub fn syr2k<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: impl AsMatrix<Element = T>,
    b: impl AsMatrix<Element = T>,
    beta: impl Scalar<T>,
    c: &mut Triangle<&mut T>,
) -> Result<Q::Output> {
    let (scalars, a, b) = ([alpha.value(), beta.value()], a.as_matrix().layout, b.as_matrix().layout);
    rank_k_update((routine!(syr2k<T>), Mirror::Symmetric), queue, scalars, a, Some(b), c)
}

/// C = alpha A Bᴴ + conj(alpha) B Aᴴ + beta C, where C is Hermitian. Both or neither of A and B are conjugated.
/// For real elements it is [`syr2k`].
pub fn her2k<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: impl AsMatrix<Element = T>,
    b: impl AsMatrix<Element = T>,
    beta: impl Scalar<T::Real>,
    c: &mut Triangle<&mut T>,
) -> Result<Q::Output> {
    let (scalars, a, b) = ([alpha.value(), beta.value()], a.as_matrix().layout, b.as_matrix().layout);
    rank_k_update((routine!(her2k<T>), hermitian::<T>()), queue, scalars, a, Some(b), c)
}

fn rank_k_update<Q: Queue, R>(
    (routine, mirror): (Routine, Mirror),
    queue: Q,
    [alpha, beta]: [model::Scalar; 2],
    a: Layout,
    b: Option<Layout>,
    c: &Triangle<R>,
) -> Result<Q::Output> {
    let right = b.unwrap_or(a);
    let uses = [a.memory.read("A"), right.memory.read("B"), c.layout.memory.scaled("C", beta)];
    routine.run(queue, &uses, |request| {
        require_shape("B", right.shape, a.shape)?;
        require_shape("C", c.layout.shape, [a.shape[0]; 2])?;
        if a.is_conjugated != right.is_conjugated {
            refuse!(clblasInvalidValue, "only one of A and B is conjugated");
        }
        let ((op, stored), b, c) = (a.as_op(), b.map(|b| b.as_op().1.argument), c.hermitian("C")?);
        level3::rank_k_update(
            request,
            mirror,
            c.half,
            op,
            a.shape,
            alpha,
            stored.argument,
            b,
            beta,
            c.argument,
        )
    })
}

/// B = alpha A B, or on the right B = alpha B A, where A is triangular.
pub fn trmm<T: Element, Q: Queue>(
    queue: Q,
    side: Side,
    alpha: impl Scalar<T>,
    a: Triangle<&T>,
    b: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    let b = b.as_matrix_mut().layout;
    routine!(trmm<T>).run(queue, &[a.layout.memory.read("A"), b.memory.updated("B")], |request| {
        triangular(side, alpha.value(), &a, &b)?.multiply(request)
    })
}

/// Replaces B with the X of A X = alpha B, or on the right of X A = alpha B, where A is triangular.
pub fn trsm<T: FullPrecision, Q: Queue>(
    queue: Q,
    side: Side,
    alpha: impl Scalar<T>,
    a: Triangle<&T>,
    b: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    let b = b.as_matrix_mut().layout;
    routine!(trsm<T>).run(queue, &[a.layout.memory.read("A"), b.memory.updated("B")], |request| {
        triangular(side, alpha.value(), &a, &b)?.solve(request)
    })
}

pub(super) fn triangular<R>(
    side: Side,
    alpha: model::Scalar,
    a: &Triangle<R>,
    b: &Layout,
) -> Step<level3::Triangular<'static>> {
    let (side, shape) = (side.flag(), b.shape);
    require_shape("A", a.layout.shape, [side.square_order(shape); 2])?;
    let a = a.triangular("A")?;
    let (triangle, op, diagonal) = (a.half, a.op, a.diagonal);
    Ok(level3::Triangular { side, triangle, op, diagonal, shape, alpha, a: a.argument, b: b.argument })
}
