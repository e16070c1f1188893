//! Products of halves whose results are floats.

use clBLAS::blas::gemm;
use half::f16;

use super::level3::factors;
use crate::call::routine;
use crate::element::Number;
use crate::{AsMatrix, AsMatrixMut, Batch, Matrix, Queue, Result};

/// [`gemm`](crate::gemm) from halves to floats. The sums are never rounded to halves.
#[doc(alias = "HSgemm")]
pub fn gemm_to_f32<Q: Queue>(
    queue: Q,
    alpha: f32,
    a: impl AsMatrix<Element = f16>,
    b: impl AsMatrix<Element = f16>,
    beta: f32,
    c: &mut impl AsMatrixMut<Element = f32>,
) -> Result<Q::Output> {
    let (a, b, c, beta) =
        (a.as_matrix().layout, b.as_matrix().layout, c.as_matrix_mut().layout, beta.value());
    let uses = [a.memory.read("A"), b.memory.read("B"), c.memory.scaled("C", beta)];
    routine!(gemm_to_f32<f16>).run(queue, &uses, |request| {
        gemm::whole(request, alpha.value(), factors(&a, &b, &c)?.with_float_c(), beta)
    })
}

/// [`gemm_to_f32`] for each member of a batch.
#[doc(alias = "HSgemmStridedBatched")]
pub fn gemm_to_f32_batched<Q: Queue>(
    queue: Q,
    alpha: f32,
    a: Batch<Matrix<&f16>>,
    b: Batch<Matrix<&f16>>,
    beta: f32,
    c: &mut Batch<Matrix<&mut f32>>,
) -> Result<Q::Output> {
    let (first, beta) = ([&a.first.layout, &b.first.layout, &c.first.layout], beta.value());
    let uses = [first[0].memory.read("A"), first[1].memory.read("B"), first[2].memory.scaled("C", beta)];
    routine!(gemm_to_f32_batched<f16>).run(queue, &uses, |request| {
        let strides = [a.stride("A", c.count)?, b.stride("B", c.count)?, c.stride("C", c.count)?];
        let factors = factors(first[0], first[1], first[2])?.with_float_c();
        gemm::strided_batch(request, alpha.value(), factors, beta, strides, c.count)
    })
}
