//! Many small problems in one call.

use clBLAS::blas::level3::Triangular;
use clBLAS::blas::{VectorArgument, batch, gemm, level1};
use clBLAS::model;
use clBLAS::ops::BatchEntry;

use super::level3::{factors, triangular};
use crate::call::{require_len, routine};
use crate::{Batch, Element, FullPrecision, List, Matrix, Queue, Result, Scalar, Side, Triangle, Vector};

/// [`gemm`](crate::gemm) for each member of a batch.
#[doc(alias = "gemmStridedBatched")]
pub fn gemm_batched<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: Batch<Matrix<&T>>,
    b: Batch<Matrix<&T>>,
    beta: impl Scalar<T>,
    c: &mut Batch<Matrix<&mut T>>,
) -> Result<Q::Output> {
    let (first, beta) = ([&a.first.layout, &b.first.layout, &c.first.layout], beta.value());
    let uses = [first[0].memory.read("A"), first[1].memory.read("B"), first[2].memory.scaled("C", beta)];
    routine!(gemm_batched<T>).run(queue, &uses, |request| {
        let strides = [a.stride("A", c.count)?, b.stride("B", c.count)?, c.stride("C", c.count)?];
        gemm::strided_batch(
            request,
            alpha.value(),
            factors(first[0], first[1], first[2])?,
            beta,
            strides,
            c.count,
        )
    })
}

/// [`gemv`](crate::gemv) for each member of a batch.
#[doc(alias = "gemvStridedBatched")]
pub fn gemv_batched<T: FullPrecision, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: Batch<Matrix<&T>>,
    x: Batch<Vector<&T>>,
    beta: impl Scalar<T>,
    y: &mut Batch<Vector<&mut T>>,
) -> Result<Q::Output> {
    let (first, beta) = (&a.first.layout, beta.value());
    let uses = [first.memory.read("A"), x.first.memory.read("X"), y.first.memory.scaled("Y", beta)];
    routine!(gemv_batched<T>).run(queue, &uses, |request| {
        let ([m, n], (op, stored), count) = (first.shape, first.as_op(), y.count);
        let x = x.stack("X", count, x.first.argument("X", n)?)?;
        let y = y.stack("Y", count, y.first.argument("Y", m)?)?;
        batch::matvec(
            request,
            op,
            stored.shape,
            alpha.value(),
            a.stack("A", count, stored.argument)?,
            x,
            beta,
            y,
        )
    })
}

/// [`trsm`](crate::trsm) for each member of a batch.
#[doc(alias = "trsmStridedBatched")]
pub fn trsm_batched<T: FullPrecision, Q: Queue>(
    queue: Q,
    side: Side,
    alpha: impl Scalar<T>,
    a: Batch<Triangle<&T>>,
    b: &mut Batch<Matrix<&mut T>>,
) -> Result<Q::Output> {
    let uses = [a.first.layout.memory.read("A"), b.first.layout.memory.updated("B")];
    routine!(trsm_batched<T>).run(queue, &uses, |request| {
        let first = triangular(side, alpha.value(), &a.first, &b.first.layout)?;
        let Triangular { side, triangle, op, diagonal, shape, alpha, .. } = first;
        let stacks = [a.stack("A", b.count, first.a)?, b.stack("B", b.count, first.b)?];
        batch::triangular_solve(request, side, triangle, op, diagonal, shape, alpha, stacks)
    })
}

/// [`gemm`](crate::gemm) for each member of a list, with scalars of its own.
///
/// ```
/// # use clblas::{List, Matrix, download, gemm_listed, upload, zeros};
/// # let queue = clblas::default_queue()?;
/// let (inputs, mut outputs) = (upload(&queue, &[2.0f32, 3.0, 5.0])?, zeros(&queue, 2)?);
/// let input = Matrix::column_major(&inputs, 1, 1);
/// let (a, b) = (List::new(input, &[0, 2])?, List::new(input, &[1, 2])?);
/// let mut c = List::new(Matrix::column_major(&mut outputs, 1, 1), &[1, 0])?;
/// gemm_listed(&queue, &[1.0, -1.0], a, b, &[0.0, 0.0], &mut c)?;
/// assert_eq!(download(&queue, &outputs)?, [-25.0, 6.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
#[doc(alias = "gemmBatched")]
pub fn gemm_listed<T: Element, Q: Queue>(
    queue: Q,
    alphas: &[impl Scalar<T>],
    a: List<Matrix<&T>>,
    b: List<Matrix<&T>>,
    betas: &[impl Scalar<T>],
    c: &mut List<Matrix<&mut T>>,
) -> Result<Q::Output> {
    let mut shapes = [a.view.layout, b.view.layout, c.view.layout];
    // Each entry has the whole of its offsets.
    shapes.iter_mut().for_each(|shape| shape.argument.offset = 0);
    let any_beta = betas.iter().map(|beta| beta.value()).find(|&beta| beta != model::Scalar::ZERO);
    let output = shapes[2].memory.scaled("C", any_beta.unwrap_or(model::Scalar::ZERO));
    routine!(gemm_listed<T>).run(
        queue,
        &[shapes[0].memory.read("A"), shapes[1].memory.read("B"), output],
        |request| {
            let count = alphas.len();
            batch::check_count(count)?;
            require_len("betas", betas.len(), count)?;
            let (a, b, c) = (a.offsets("A", count)?, b.offsets("B", count)?, c.offsets("C", count)?);
            let entry = |i: usize| BatchEntry {
                alpha: alphas[i].value(),
                beta: betas[i].value(),
                offsets: [a(i), b(i), c(i)],
            };
            gemm::batch(request, factors(&shapes[0], &shapes[1], &shapes[2])?, (0..count).map(entry))
        },
    )
}

/// [`axpy`](crate::axpy) for each member of a list, with an alpha of its own.
#[doc(alias = "axpyBatched")]
pub fn axpy_listed<T: Element, Q: Queue>(
    queue: Q,
    alphas: &[impl Scalar<T>],
    x: List<Vector<&T>>,
    y: &mut List<Vector<&mut T>>,
) -> Result<Q::Output> {
    routine!(axpy_listed<T>).run(queue, &[x.view.memory.read("X"), y.view.memory.updated("Y")], |request| {
        let (n, count) = (x.view.len, alphas.len());
        batch::check_count(count)?;
        let vectors = [x.view.argument("X", n)?, y.view.argument("Y", n)?];
        let (x, y) = (x.offsets("X", count)?, y.offsets("Y", count)?);
        let entry = |i: usize| BatchEntry {
            alpha: alphas[i].value(),
            beta: model::Scalar::ONE,
            offsets: [x(i), y(i), 0],
        };
        level1::axpy_batch(
            request,
            n,
            vectors.map(|it| VectorArgument { offset: 0, ..it }),
            (0..count).map(entry),
        )
    })
}
