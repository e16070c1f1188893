//! Products and copies of matrices

use crate::capi::prelude::*;
use crate::ops::BatchEntry;

macro_rules! gemm_strided_batched {
    ($name:ident, $T:ty) => {
        gemm_strided_batched!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => { routine! {
        /// batchCount products of one shape, each as in gemm. Product i has its matrices at offA + i strideA,
        /// offB + i strideB and offC + i strideC. A stride of 0 shares an input. Outputs must not overlap.
        $name<$T>(
            order: clblasOrder, transA: clblasTranspose, transB: clblasTranspose,
            M: usize, N: usize, K: usize, alpha: $S, A: cl_mem, offA: usize, lda: usize, strideA: usize,
            B: cl_mem, offB: usize, ldb: usize, strideB: usize, beta: $S,
            C: cl_mem, offC: usize, ldc: usize, strideC: usize, batchCount: usize,
        )
        |request| {
            let matrices = [(A, offA, lda), (B, offB, ldb), (C, offC, ldc)].map(dense(order));
            let factors = Factors::new([transA, transB], [M, N, K], matrices);
            blas::gemm::strided_batch(request, alpha, factors, beta, [strideA, strideB, strideC], batchCount)
        }
    }};
}
gemm_strided_batched!(clblasSgemmStridedBatched, cl_float);
gemm_strided_batched!(clblasDgemmStridedBatched, cl_double);
gemm_strided_batched!(clblasCgemmStridedBatched, FloatComplex);
gemm_strided_batched!(clblasZgemmStridedBatched, DoubleComplex);
gemm_strided_batched!(clblasHgemmStridedBatched, cl_half);
pub(super) use gemm_strided_batched;

macro_rules! gemm_batched {
    ($name:ident, $T:ty) => {
        gemm_batched!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => {
        routine! {
            /// batchCount products of one shape, each as in gemm. Product i has the scalars alphas[i] and betas[i],
            /// and its matrices at offsA[i], offsB[i] and offsC[i]. These five arrays are on the host, and are
            /// read before the call returns. Outputs must not overlap.
            $name<$T>(
                order: clblasOrder, transA: clblasTranspose, transB: clblasTranspose,
                M: usize, N: usize, K: usize, alphas: *const $S as HostArray,
                A: cl_mem, offsA: *const usize as HostArray, lda: usize,
                B: cl_mem, offsB: *const usize as HostArray, ldb: usize, betas: *const $S as HostArray,
                C: cl_mem, offsC: *const usize as HostArray, ldc: usize, batchCount: usize,
            )
            |request| {
                blas::batch::check_count(batchCount)?;
                alphas.check("alphas").and(betas.check("betas"))?;
                offsA.check("offsA").and(offsB.check("offsB")).and(offsC.check("offsC"))?;
                let matrices = [(A, 0, lda), (B, 0, ldb), (C, 0, ldc)].map(dense(order));
                let factors = Factors::new([transA, transB], [M, N, K], matrices);
                // SAFETY: each array has `batchCount` elements.
                let entries = (0..batchCount).map(|i| unsafe {
                    let offsets = [offsA.get(i), offsB.get(i), offsC.get(i)];
                    BatchEntry { alpha: alphas.get(i).scalar(), beta: betas.get(i).scalar(), offsets }
                });
                blas::gemm::batch(request, factors, entries)
            }
        }
    };
}
gemm_batched!(clblasSgemmBatched, cl_float);
gemm_batched!(clblasDgemmBatched, cl_double);
gemm_batched!(clblasCgemmBatched, FloatComplex);
gemm_batched!(clblasZgemmBatched, DoubleComplex);
gemm_batched!(clblasHgemmBatched, cl_half);
pub(super) use gemm_batched;

macro_rules! gemmt {
    ($name:ident, $T:ty) => {
        routine! {
            /// C = alpha op(A) op(B) + beta C on the triangle uplo of C alone, where op(A) is N x K and op(B) is K x N.
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, transA: clblasTranspose, transB: clblasTranspose,
                N: usize, K: usize, alpha: $T, A: cl_mem, offA: usize, lda: usize,
                B: cl_mem, offB: usize, ldb: usize, beta: $T, C: cl_mem, offC: usize, ldc: usize,
            )
            |request| {
                let matrices = [(A, offA, lda), (B, offB, ldb), (C, offC, ldc)].map(dense(order));
                let factors = Factors::new([transA, transB], [N, N, K], matrices);
                blas::gemm::one_triangle(request, uplo, alpha, factors, beta)
            }
        }
    };
}
gemmt!(clblasSgemmt, cl_float);
gemmt!(clblasDgemmt, cl_double);
gemmt!(clblasCgemmt, FloatComplex);
gemmt!(clblasZgemmt, DoubleComplex);

macro_rules! omatcopy {
    ($name:ident, $T:ty) => {
        omatcopy!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => {
        routine! {
            /// B = alpha op(A), where A is M x N. trans may also be clblasConjNoTrans. A and B must not overlap.
            $name<$T>(
                order: clblasOrder, trans: clblasTranspose as AnyTranspose, M: usize, N: usize, alpha: $S,
                A: cl_mem, offA: usize, lda: usize, B: cl_mem, offB: usize, ldb: usize,
            )
            |request| {
                let matrices = [(A, offA, lda), (B, offB, ldb)].map(dense(order));
                blas::elementwise::omatcopy(request, trans, [M, N], alpha, matrices)
            }
        }
    };
}
omatcopy!(clblasSomatcopy, cl_float);
omatcopy!(clblasDomatcopy, cl_double);
omatcopy!(clblasComatcopy, FloatComplex);
omatcopy!(clblasZomatcopy, DoubleComplex);
omatcopy!(clblasHomatcopy, cl_half);
pub(super) use omatcopy;

macro_rules! kron {
    ($name:ident, $T:ty) => {
        routine! {
            /// The Kronecker product: C(i MB + k, j NB + l) = alpha A(i, j) B(k, l), where A is MA x NA, B is
            /// MB x NB, and C is (MA MB) x (NA NB). C must not overlap A or B.
            $name<$T>(
                order: clblasOrder, MA: usize, NA: usize, MB: usize, NB: usize, alpha: $T,
                A: cl_mem, offA: usize, lda: usize, B: cl_mem, offB: usize, ldb: usize,
                C: cl_mem, offC: usize, ldc: usize,
            )
            |request| {
                let matrices = [(A, offA, lda), (B, offB, ldb), (C, offC, ldc)].map(dense(order));
                blas::elementwise::kron(request, [MA, NA], [MB, NB], alpha, matrices)
            }
        }
    };
}
kron!(clblasSkron, cl_float);
kron!(clblasDkron, cl_double);
kron!(clblasCkron, FloatComplex);
kron!(clblasZkron, DoubleComplex);
