//! Level 2: a matrix and vectors

use crate::capi::prelude::*;

macro_rules! gemv {
    ($name:ident, $T:ty) => {
        gemv!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => {
        routine! {
            /// Y = alpha op(A) X + beta Y, where A is M x N.
            $name<$T>(
                order: clblasOrder, transA: clblasTranspose, M: usize, N: usize, alpha: $S,
                A: cl_mem, offA: usize, lda: usize, X: cl_mem, offx: usize, incx: c_int, beta: $S,
                Y: cl_mem, offy: usize, incy: c_int,
            )
            |request| {
                let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
                let a = Mat::dense(order, A, offA, lda);
                level2::general_matvec(request, transA, [M, N], alpha, a, x, beta, y)
            }
        }
    };
}
gemv!(clblasSgemv, cl_float);
gemv!(clblasDgemv, cl_double);
gemv!(clblasCgemv, FloatComplex);
gemv!(clblasZgemv, DoubleComplex);
pub(in crate::capi) use gemv;

macro_rules! gbmv {
    ($name:ident, $T:ty) => {
        gbmv!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => { routine! {
        /// Y = alpha op(A) X + beta Y, where A is M x N, in band storage with KL diagonals below the main
        /// one and KU above it.
        $name<$T>(
            order: clblasOrder, trans: clblasTranspose, M: usize, N: usize, KL: usize, KU: usize, alpha: $S,
            A: cl_mem, offA: usize, lda: usize, X: cl_mem, offx: usize, incx: c_int, beta: $S,
            Y: cl_mem, offy: usize, incy: c_int,
        )
        |request| {
            let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
            let a = Mat::band(order, A, offA, lda, KL, KU);
            level2::general_matvec(request, trans, [M, N], alpha, a, x, beta, y)
        }
    }};
}
gbmv!(clblasSgbmv, cl_float);
gbmv!(clblasDgbmv, cl_double);
gbmv!(clblasCgbmv, FloatComplex);
gbmv!(clblasZgbmv, DoubleComplex);
pub(in crate::capi) use gbmv;

macro_rules! symv {
    ($name:ident, $T:ty, $kind:literal) => {
        symv!($name, $T, $kind; scalars: $T);
    };
    ($name:ident, $T:ty, $kind:literal; scalars: $S:ty) => {
        routine! {
            #[doc = concat!(" Y = alpha A X + beta Y, where A is N x N and ", $kind, ".")]
            /// Only the triangle uplo is used.
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, N: usize, alpha: $S, A: cl_mem, offA: usize, lda: usize,
                X: cl_mem, offx: usize, incx: c_int, beta: $S, Y: cl_mem, offy: usize, incy: c_int,
            )
            |request| {
                let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
                let a = Mat::dense(order, A, offA, lda);
                level2::self_adjoint_matvec(request, uplo, N, alpha, a, x, beta, y)
            }
        }
    };
}
symv!(clblasSsymv, cl_float, "symmetric");
symv!(clblasDsymv, cl_double, "symmetric");
symv!(clblasChemv, FloatComplex, "Hermitian");
symv!(clblasZhemv, DoubleComplex, "Hermitian");
pub(in crate::capi) use symv;

macro_rules! sbmv {
    ($name:ident, $T:ty, $kind:literal) => {
        sbmv!($name, $T, $kind; scalars: $T);
    };
    ($name:ident, $T:ty, $kind:literal; scalars: $S:ty) => {
        routine! {
            #[doc = concat!(" Y = alpha A X + beta Y, where A is N x N and ", $kind, ".")]
            /// A is in band storage, with K diagonals beside the main one in the triangle uplo.
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, N: usize, K: usize, alpha: $S,
                A: cl_mem, offA: usize, lda: usize, X: cl_mem, offx: usize, incx: c_int, beta: $S,
                Y: cl_mem, offy: usize, incy: c_int,
            )
            |request| {
                let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
                let a = Mat::half_band(order, A, offA, lda, K, uplo);
                level2::self_adjoint_matvec(request, uplo, N, alpha, a, x, beta, y)
            }
        }
    };
}
sbmv!(clblasSsbmv, cl_float, "symmetric");
sbmv!(clblasDsbmv, cl_double, "symmetric");
sbmv!(clblasChbmv, FloatComplex, "Hermitian");
sbmv!(clblasZhbmv, DoubleComplex, "Hermitian");
pub(in crate::capi) use sbmv;

macro_rules! spmv {
    ($name:ident, $T:ty, $kind:literal) => {
        spmv!($name, $T, $kind; scalars: $T);
    };
    ($name:ident, $T:ty, $kind:literal; scalars: $S:ty) => {
        routine! {
            #[doc = concat!(" Y = alpha A X + beta Y, where A is N x N and ", $kind, ".")]
            /// AP holds the triangle uplo of A in packed storage.
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, N: usize, alpha: $S, AP: cl_mem, offA: usize,
                X: cl_mem, offx: usize, incx: c_int, beta: $S, Y: cl_mem, offy: usize, incy: c_int,
            )
            |request| {
                let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
                let a = Mat::packed(order, AP, offA, uplo);
                level2::self_adjoint_matvec(request, uplo, N, alpha, a, x, beta, y)
            }
        }
    };
}
spmv!(clblasSspmv, cl_float, "symmetric");
spmv!(clblasDspmv, cl_double, "symmetric");
spmv!(clblasChpmv, FloatComplex, "Hermitian");
spmv!(clblasZhpmv, DoubleComplex, "Hermitian");
pub(in crate::capi) use spmv;

macro_rules! trmv {
    ($name:ident, $T:ty $(, $scratch:ident)?) => {
        routine! {
            /// X = op(A) X, where A is N x N and triangular.
            /// Only the triangle uplo is used.
            $(#[doc = concat!(" ", stringify!($scratch), " holds at least 1 + (N - 1) |incx| elements.")])?
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, trans: clblasTranspose, diag: clblasDiag, N: usize,
                A: cl_mem, offA: usize, lda: usize, X: cl_mem, offx: usize, incx: c_int,
                $($scratch: cl_mem as Scratch,)?
            )
            |request| {
                let (a, x) = (Mat::dense(order, A, offA, lda), Vect::new(X, offx, incx));
                level2::triangular_matvec(request, uplo, trans, diag, N, a, x, None$(.or($scratch))?)
            }
        }
    };
}
trmv!(clblasStrmv, cl_float, scratchBuff);
trmv!(clblasDtrmv, cl_double, scratchBuff);
trmv!(clblasCtrmv, FloatComplex, scratchBuff);
trmv!(clblasZtrmv, DoubleComplex, scratchBuff);
pub(in crate::capi) use trmv;

macro_rules! tbmv {
    ($name:ident, $T:ty $(, $scratch:ident)?) => {
        routine! {
            /// X = op(A) X, where A is N x N and triangular.
            /// A is in band storage, with K diagonals beside the main one in the triangle uplo.
            $(#[doc = concat!(" ", stringify!($scratch), " holds at least 1 + (N - 1) |incx| elements.")])?
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, trans: clblasTranspose, diag: clblasDiag,
                N: usize, K: usize, A: cl_mem, offA: usize, lda: usize, X: cl_mem, offx: usize, incx: c_int,
                $($scratch: cl_mem as Scratch,)?
            )
            |request| {
                let (a, x) = (Mat::half_band(order, A, offA, lda, K, uplo), Vect::new(X, offx, incx));
                level2::triangular_matvec(request, uplo, trans, diag, N, a, x, None$(.or($scratch))?)
            }
        }
    };
}
tbmv!(clblasStbmv, cl_float, scratchBuff);
tbmv!(clblasDtbmv, cl_double, scratchBuff);
tbmv!(clblasCtbmv, FloatComplex, scratchBuff);
tbmv!(clblasZtbmv, DoubleComplex, scratchBuff);
pub(in crate::capi) use tbmv;

macro_rules! tpmv {
    ($name:ident, $T:ty $(, $scratch:ident)?) => {
        routine! {
            /// X = op(A) X, where A is N x N and triangular.
            /// AP holds the triangle uplo of A in packed storage.
            $(#[doc = concat!(" ", stringify!($scratch), " holds at least 1 + (N - 1) |incx| elements.")])?
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, trans: clblasTranspose, diag: clblasDiag, N: usize,
                AP: cl_mem, offA: usize, X: cl_mem, offx: usize, incx: c_int,
                $($scratch: cl_mem as Scratch,)?
            )
            |request| {
                let (a, x) = (Mat::packed(order, AP, offA, uplo), Vect::new(X, offx, incx));
                level2::triangular_matvec(request, uplo, trans, diag, N, a, x, None$(.or($scratch))?)
            }
        }
    };
}
tpmv!(clblasStpmv, cl_float, scratchBuff);
tpmv!(clblasDtpmv, cl_double, scratchBuff);
tpmv!(clblasCtpmv, FloatComplex, scratchBuff);
tpmv!(clblasZtpmv, DoubleComplex, scratchBuff);
pub(in crate::capi) use tpmv;

macro_rules! trsv {
    ($name:ident, $T:ty) => {
        routine! {
            /// Replaces X with the solution z of op(A) z = X, where A is N x N and triangular.
            /// Only the triangle uplo is used.
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, trans: clblasTranspose, diag: clblasDiag, N: usize,
                A: cl_mem, offA: usize, lda: usize, X: cl_mem, offx: usize, incx: c_int,
            )
            |request| {
                let (a, x) = (Mat::dense(order, A, offA, lda), Vect::new(X, offx, incx));
                level2::triangular_solve(request, uplo, trans, diag, N, a, x)
            }
        }
    };
}
trsv!(clblasStrsv, cl_float);
trsv!(clblasDtrsv, cl_double);
trsv!(clblasCtrsv, FloatComplex);
trsv!(clblasZtrsv, DoubleComplex);

macro_rules! tbsv {
    ($name:ident, $T:ty) => {
        routine! {
            /// Replaces X with the solution z of op(A) z = X, where A is N x N and triangular.
            /// A is in band storage, with K diagonals beside the main one in the triangle uplo.
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, trans: clblasTranspose, diag: clblasDiag,
                N: usize, K: usize, A: cl_mem, offA: usize, lda: usize, X: cl_mem, offx: usize, incx: c_int,
            )
            |request| {
                let (a, x) = (Mat::half_band(order, A, offA, lda, K, uplo), Vect::new(X, offx, incx));
                level2::triangular_solve(request, uplo, trans, diag, N, a, x)
            }
        }
    };
}
tbsv!(clblasStbsv, cl_float);
tbsv!(clblasDtbsv, cl_double);
tbsv!(clblasCtbsv, FloatComplex);
tbsv!(clblasZtbsv, DoubleComplex);

macro_rules! tpsv {
    ($name:ident, $T:ty) => {
        routine! {
            /// Replaces X with the solution z of op(A) z = X, where A is N x N and triangular.
            /// AP holds the triangle uplo of A in packed storage.
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, trans: clblasTranspose, diag: clblasDiag, N: usize,
                AP: cl_mem, offA: usize, X: cl_mem, offx: usize, incx: c_int,
            )
            |request| {
                let (a, x) = (Mat::packed(order, AP, offA, uplo), Vect::new(X, offx, incx));
                level2::triangular_solve(request, uplo, trans, diag, N, a, x)
            }
        }
    };
}
tpsv!(clblasStpsv, cl_float);
tpsv!(clblasDtpsv, cl_double);
tpsv!(clblasCtpsv, FloatComplex);
tpsv!(clblasZtpsv, DoubleComplex);

macro_rules! ger {
    ($name:ident, $T:ty, $conjugate:literal, $row:literal) => {
        ger!($name, $T, $conjugate, $row; scalars: $T);
    };
    ($name:ident, $T:ty, $conjugate:literal, $row:literal; scalars: $S:ty) => { routine! {
        #[doc = concat!(" A = alpha X ", $row, " + A, where A is M x N.")]
        $name<$T>(
            order: clblasOrder, M: usize, N: usize, alpha: $S, X: cl_mem, offx: usize, incx: c_int,
            Y: cl_mem, offy: usize, incy: c_int, A: cl_mem, offA: usize, lda: usize,
        )
        |request| {
            let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
            level2::general_rank1(request, [M, N], alpha, x, y, $conjugate, Mat::dense(order, A, offA, lda))
        }
    }};
}
ger!(clblasSger, cl_float, false, "Y^T");
ger!(clblasDger, cl_double, false, "Y^T");
ger!(clblasCgeru, FloatComplex, false, "Y^T");
ger!(clblasZgeru, DoubleComplex, false, "Y^T");
ger!(clblasCgerc, FloatComplex, true, "Y^H");
ger!(clblasZgerc, DoubleComplex, true, "Y^H");
pub(in crate::capi) use ger;

macro_rules! syr {
    ($name:ident, $T:ty, $Real:ty, $kind:literal) => {
        routine! {
            #[doc = concat!(" A = alpha X X^H + A, where A is N x N and ", $kind, ".")]
            /// Only the triangle uplo is used.
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, N: usize, alpha: $Real,
                X: cl_mem, offx: usize, incx: c_int, A: cl_mem, offA: usize, lda: usize,
            )
            |request| {
                let (a, x) = (Mat::dense(order, A, offA, lda), Vect::new(X, offx, incx));
                level2::self_adjoint_rank1(request, uplo, N, alpha, x, a)
            }
        }
    };
}
syr!(clblasSsyr, cl_float, cl_float, "symmetric");
syr!(clblasDsyr, cl_double, cl_double, "symmetric");
syr!(clblasCher, FloatComplex, cl_float, "Hermitian");
syr!(clblasZher, DoubleComplex, cl_double, "Hermitian");
pub(in crate::capi) use syr;

macro_rules! spr {
    ($name:ident, $T:ty, $Real:ty, $kind:literal) => {
        routine! {
            #[doc = concat!(" A = alpha X X^H + A, where A is N x N and ", $kind, ".")]
            /// AP holds the triangle uplo of A in packed storage.
            $name<$T>(
                order: clblasOrder, uplo: clblasUplo, N: usize, alpha: $Real,
                X: cl_mem, offx: usize, incx: c_int, AP: cl_mem, offA: usize,
            )
            |request| {
                let (a, x) = (Mat::packed(order, AP, offA, uplo), Vect::new(X, offx, incx));
                level2::self_adjoint_rank1(request, uplo, N, alpha, x, a)
            }
        }
    };
}
spr!(clblasSspr, cl_float, cl_float, "symmetric");
spr!(clblasDspr, cl_double, cl_double, "symmetric");
spr!(clblasChpr, FloatComplex, cl_float, "Hermitian");
spr!(clblasZhpr, DoubleComplex, cl_double, "Hermitian");
pub(in crate::capi) use spr;

macro_rules! syr2 {
    ($name:ident, $T:ty, $kind:literal) => {
        syr2!($name, $T, $kind; scalars: $T);
    };
    ($name:ident, $T:ty, $kind:literal; scalars: $S:ty) => { routine! {
        #[doc = concat!(" A = alpha X Y^H + conj(alpha) Y X^H + A, where A is N x N and ", $kind, ".")]
        /// Only the triangle uplo is used.
        $name<$T>(
            order: clblasOrder, uplo: clblasUplo, N: usize, alpha: $S, X: cl_mem, offx: usize, incx: c_int,
            Y: cl_mem, offy: usize, incy: c_int, A: cl_mem, offA: usize, lda: usize,
        )
        |request| {
            let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
            level2::self_adjoint_rank2(request, uplo, N, alpha, x, y, Mat::dense(order, A, offA, lda))
        }
    }};
}
syr2!(clblasSsyr2, cl_float, "symmetric");
syr2!(clblasDsyr2, cl_double, "symmetric");
syr2!(clblasCher2, FloatComplex, "Hermitian");
syr2!(clblasZher2, DoubleComplex, "Hermitian");
pub(in crate::capi) use syr2;

macro_rules! spr2 {
    ($name:ident, $T:ty, $kind:literal) => {
        spr2!($name, $T, $kind; scalars: $T);
    };
    ($name:ident, $T:ty, $kind:literal; scalars: $S:ty) => { routine! {
        #[doc = concat!(" A = alpha X Y^H + conj(alpha) Y X^H + A, where A is N x N and ", $kind, ".")]
        /// AP holds the triangle uplo of A in packed storage.
        $name<$T>(
            order: clblasOrder, uplo: clblasUplo, N: usize, alpha: $S, X: cl_mem, offx: usize, incx: c_int,
            Y: cl_mem, offy: usize, incy: c_int, AP: cl_mem, offA: usize,
        )
        |request| {
            let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
            level2::self_adjoint_rank2(request, uplo, N, alpha, x, y, Mat::packed(order, AP, offA, uplo))
        }
    }};
}
spr2!(clblasSspr2, cl_float, "symmetric");
spr2!(clblasDspr2, cl_double, "symmetric");
spr2!(clblasChpr2, FloatComplex, "Hermitian");
spr2!(clblasZhpr2, DoubleComplex, "Hermitian");
pub(in crate::capi) use spr2;
