//! Level 3: matrices

use crate::capi::prelude::*;

macro_rules! gemm {
    ($name:ident, $T:ty) => {
        gemm!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => {
        routine! {
            /// C = alpha op(A) op(B) + beta C, where op(A) is M x K, op(B) is K x N and C is M x N.
            /// With K = 0 it scales C, and A and B may be NULL.
            $name<$T>(
                order: clblasOrder, transA: clblasTranspose, transB: clblasTranspose,
                M: usize, N: usize, K: usize, alpha: $S, A: cl_mem, offA: usize, lda: usize,
                B: cl_mem, offB: usize, ldb: usize, beta: $S, C: cl_mem, offC: usize, ldc: usize,
            )
            |request| {
                let matrices = [(A, offA, lda), (B, offB, ldb), (C, offC, ldc)].map(dense(order));
                blas::gemm::whole(request, alpha, Factors::new([transA, transB], [M, N, K], matrices), beta)
            }
        }
    };
}
gemm!(clblasSgemm, cl_float);
gemm!(clblasDgemm, cl_double);
gemm!(clblasCgemm, FloatComplex);
gemm!(clblasZgemm, DoubleComplex);
pub(in crate::capi) use gemm;

macro_rules! symm {
    ($name:ident, $T:ty, $mirror:ident, $kind:literal) => {
        symm!($name, $T, $mirror, $kind; scalars: $T);
    };
    ($name:ident, $T:ty, $mirror:ident, $kind:literal; scalars: $S:ty) => {
        routine! {
            /// C = alpha A B + beta C (clblasLeft) or C = alpha B A + beta C (clblasRight), where B and C are
            #[doc = concat!(" M x N, and A is ", $kind, ". Only its triangle uplo is used.")]
            $name<$T>(
                order: clblasOrder, side: clblasSide, uplo: clblasUplo, M: usize, N: usize, alpha: $S,
                A: cl_mem, offA: usize, lda: usize, B: cl_mem, offB: usize, ldb: usize, beta: $S,
                C: cl_mem, offC: usize, ldc: usize,
            )
            |request| {
                let matrices = [(A, offA, lda), (B, offB, ldb), (C, offC, ldc)].map(dense(order));
                level3::mirrored_product(request, Mirror::$mirror, side, uplo, [M, N], alpha, matrices, beta)
            }
        }
    };
}
symm!(clblasSsymm, cl_float, Symmetric, "symmetric");
symm!(clblasDsymm, cl_double, Symmetric, "symmetric");
symm!(clblasCsymm, FloatComplex, Symmetric, "symmetric");
symm!(clblasZsymm, DoubleComplex, Symmetric, "symmetric");
symm!(clblasChemm, FloatComplex, Hermitian, "Hermitian");
symm!(clblasZhemm, DoubleComplex, Hermitian, "Hermitian");
pub(in crate::capi) use symm;

macro_rules! syrk {
    ($name:ident, $T:ty) => {
        syrk!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => { routine! {
        /// C = alpha op(A) op(A)^T + beta C, where op(A) is N x K. Only the triangle uplo of C is used.
        /// With complex elements transA may not be clblasConjTrans.
        $name<$T>(
            order: clblasOrder, uplo: clblasUplo, transA: clblasTranspose, N: usize, K: usize, alpha: $S,
            A: cl_mem, offA: usize, lda: usize, beta: $S, C: cl_mem, offC: usize, ldc: usize,
        )
        |request| {
            let (a, c) = (Mat::dense(order, A, offA, lda), Mat::dense(order, C, offC, ldc));
            level3::rank_k_update(request, Mirror::Symmetric, uplo, transA, [N, K], alpha, a, None, beta, c)
        }
    }};
}
syrk!(clblasSsyrk, cl_float);
syrk!(clblasDsyrk, cl_double);
syrk!(clblasCsyrk, FloatComplex);
syrk!(clblasZsyrk, DoubleComplex);
pub(in crate::capi) use syrk;

macro_rules! herk {
    ($name:ident, $T:ty, $Real:ty) => { routine! {
        /// C = alpha op(A) op(A)^H + beta C, where op(A) is N x K and C is Hermitian.
        /// Only its triangle uplo is used. transA may not be clblasTrans.
        $name<$T>(
            order: clblasOrder, uplo: clblasUplo, transA: clblasTranspose, N: usize, K: usize, alpha: $Real,
            A: cl_mem, offA: usize, lda: usize, beta: $Real, C: cl_mem, offC: usize, ldc: usize,
        )
        |request| {
            let (a, c) = (Mat::dense(order, A, offA, lda), Mat::dense(order, C, offC, ldc));
            level3::rank_k_update(request, Mirror::Hermitian, uplo, transA, [N, K], alpha, a, None, beta, c)
        }
    }};
}
herk!(clblasCherk, FloatComplex, cl_float);
herk!(clblasZherk, DoubleComplex, cl_double);

macro_rules! syr2k {
    ($name:ident, $T:ty) => {
        syr2k!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => { routine! {
        /// C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, where op(A) and op(B) are N x K.
        /// Only the triangle uplo of C is used. With complex elements trans may not be clblasConjTrans.
        $name<$T>(
            order: clblasOrder, uplo: clblasUplo, trans: clblasTranspose, N: usize, K: usize, alpha: $S,
            A: cl_mem, offA: usize, lda: usize, B: cl_mem, offB: usize, ldb: usize, beta: $S,
            C: cl_mem, offC: usize, ldc: usize,
        )
        |request| {
            let [a, b, c] = [(A, offA, lda), (B, offB, ldb), (C, offC, ldc)].map(dense(order));
            level3::rank_k_update(request, Mirror::Symmetric, uplo, trans, [N, K], alpha, a, Some(b), beta, c)
        }
    }};
}
syr2k!(clblasSsyr2k, cl_float);
syr2k!(clblasDsyr2k, cl_double);
syr2k!(clblasCsyr2k, FloatComplex);
syr2k!(clblasZsyr2k, DoubleComplex);
pub(in crate::capi) use syr2k;

macro_rules! her2k {
    ($name:ident, $T:ty, $Real:ty) => { routine! {
        /// C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, where op(A) and op(B) are N x K
        /// and C is Hermitian. Only its triangle uplo is used. trans may not be clblasTrans.
        $name<$T>(
            order: clblasOrder, uplo: clblasUplo, trans: clblasTranspose, N: usize, K: usize, alpha: $T,
            A: cl_mem, offA: usize, lda: usize, B: cl_mem, offB: usize, ldb: usize, beta: $Real,
            C: cl_mem, offC: usize, ldc: usize,
        )
        |request| {
            let [a, b, c] = [(A, offA, lda), (B, offB, ldb), (C, offC, ldc)].map(dense(order));
            level3::rank_k_update(request, Mirror::Hermitian, uplo, trans, [N, K], alpha, a, Some(b), beta, c)
        }
    }};
}
her2k!(clblasCher2k, FloatComplex, cl_float);
her2k!(clblasZher2k, DoubleComplex, cl_double);

macro_rules! triangular {
    ($name:ident, $T:ty, $S:ty, $action:ident, $summary:expr) => { routine! {
        #[doc = $summary]
        /// B is M x N, and A is triangular. Only its triangle uplo is used.
        $name<$T>(
            order: clblasOrder, side: clblasSide, uplo: clblasUplo, transA: clblasTranspose,
            diag: clblasDiag, M: usize, N: usize, alpha: $S, A: cl_mem, offA: usize, lda: usize,
            B: cl_mem, offB: usize, ldb: usize,
        )
        |request| {
            let (a, b) = (Mat::dense(order, A, offA, lda), Mat::dense(order, B, offB, ldb));
            level3::Triangular { side, triangle: uplo, op: transA, diagonal: diag, shape: [M, N], alpha, a, b }
                .$action(request)
        }
    }};
}
pub(in crate::capi) use triangular;

macro_rules! trmm {
    ($name:ident, $T:ty) => {
        trmm!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => {
        triangular! {
            $name, $T, $S, multiply,
            " B = alpha op(A) B (clblasLeft) or B = alpha B op(A) (clblasRight)."
        }
    };
}
trmm!(clblasStrmm, cl_float);
trmm!(clblasDtrmm, cl_double);
trmm!(clblasCtrmm, FloatComplex);
trmm!(clblasZtrmm, DoubleComplex);
pub(in crate::capi) use trmm;

macro_rules! trsm {
    ($name:ident, $T:ty) => {
        triangular! {
            $name, $T, $T, solve,
            " Replaces B with the X of op(A) X = alpha B (clblasLeft) or X op(A) = alpha B (clblasRight)."
        }
    };
}
trsm!(clblasStrsm, cl_float);
trsm!(clblasDtrsm, cl_double);
trsm!(clblasCtrsm, FloatComplex);
trsm!(clblasZtrsm, DoubleComplex);
