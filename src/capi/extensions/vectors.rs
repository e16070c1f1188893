//! Vectors

use crate::capi::prelude::*;
use crate::ops::BatchEntry;

macro_rules! axpby {
    ($name:ident, $T:ty) => {
        routine! {
            /// Y = alpha X + beta Y, over N elements.
            $name<$T>(
                N: usize, alpha: $T, X: cl_mem, offx: usize, incx: c_int, beta: $T,
                Y: cl_mem, offy: usize, incy: c_int,
            )
            |request| {
                let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
                level1::axpby(request, N, alpha, x, beta, y)
            }
        }
    };
}
axpby!(clblasSaxpby, cl_float);
axpby!(clblasDaxpby, cl_double);
axpby!(clblasCaxpby, FloatComplex);
axpby!(clblasZaxpby, DoubleComplex);

macro_rules! axpy_batched {
    ($name:ident, $T:ty) => {
        axpy_batched!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => {
        routine! {
            /// batchCount of axpy, each over N elements. Member i has the scalar alphas[i], and its vectors at
            /// offsx[i] and offsy[i]. These three arrays are on the host, and are read before the call returns.
            /// Outputs must not overlap.
            $name<$T>(
                N: usize, alphas: *const $S as HostArray, X: cl_mem, offsx: *const usize as HostArray, incx: c_int,
                Y: cl_mem, offsy: *const usize as HostArray, incy: c_int, batchCount: usize,
            )
            |request| {
                blas::batch::check_count(batchCount)?;
                alphas.check("alphas").and(offsx.check("offsx")).and(offsy.check("offsy"))?;
                // SAFETY: each array has `batchCount` elements.
                let entries = (0..batchCount).map(|i| unsafe {
                    let offsets = [offsx.get(i), offsy.get(i), 0];
                    BatchEntry { alpha: alphas.get(i).scalar(), beta: Scalar::ONE, offsets }
                });
                level1::axpy_batch(request, N, [Vect::new(X, 0, incx), Vect::new(Y, 0, incy)], entries)
            }
        }
    };
}
axpy_batched!(clblasSaxpyBatched, cl_float);
axpy_batched!(clblasDaxpyBatched, cl_double);
axpy_batched!(clblasCaxpyBatched, FloatComplex);
axpy_batched!(clblasZaxpyBatched, DoubleComplex);
axpy_batched!(clblasHaxpyBatched, cl_half);
pub(super) use axpy_batched;

macro_rules! had {
    ($name:ident, $T:ty) => {
        had!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => {
        routine! {
            /// Z(i) = alpha X(i) Y(i) + beta Z(i), over N elements. Z may be the same vector as X or Y.
            /// Its faults get the statuses of a matrix C.
            $name<$T>(
                N: usize, alpha: $S, X: cl_mem, offx: usize, incx: c_int, Y: cl_mem, offy: usize, incy: c_int,
                beta: $S, Z: cl_mem, offz: usize, incz: c_int,
            )
            |request| {
                let vectors = [Vect::new(X, offx, incx), Vect::new(Y, offy, incy), Vect::new(Z, offz, incz)];
                level1::had(request, N, alpha, vectors, beta)
            }
        }
    };
}
had!(clblasShad, cl_float);
had!(clblasDhad, cl_double);
had!(clblasChad, FloatComplex);
had!(clblasZhad, DoubleComplex);
had!(clblasHhad, cl_half);
pub(super) use had;

macro_rules! sum {
    ($name:ident, $T:ty) => {
        routine! {
            /// Stores the sum of N elements of X, with their signs, in sum[offSum].
            $name<$T>(N: usize, sum: cl_mem, offSum: usize, X: cl_mem, offx: usize, incx: c_int)
            |request| reduction::sum(request, N, Vect::contiguous(sum, offSum), Vect::new(X, offx, incx))
        }
    };
}
sum!(clblasSsum, cl_float);
sum!(clblasDsum, cl_double);
sum!(clblasCsum, FloatComplex);
sum!(clblasZsum, DoubleComplex);
sum!(clblasHsum, cl_half);

macro_rules! index_of {
    ($name:ident, $T:ty, $extreme:ident) => {
        routine! {
            #[doc = concat!(" As iamax, for the element that ", stringify!($extreme), " describes.")]
            $name<$T>(N: usize, index: cl_mem, offIndex: usize, X: cl_mem, offx: usize, incx: c_int)
            |request| {
                // SAFETY: a flag makes no promises.
                let extreme = unsafe { $extreme.decode("extreme", false) }?;
                let (result, x) = (Vect::contiguous(index, offIndex), Vect::new(X, offx, incx));
                reduction::index_of(request, extreme, 1, N, result, x)
            }
        }
    };
}
index_of!(clblasiSamin, cl_float, clblasSmallestMagnitude);
index_of!(clblasiDamin, cl_double, clblasSmallestMagnitude);
index_of!(clblasiCamin, FloatComplex, clblasSmallestMagnitude);
index_of!(clblasiZamin, DoubleComplex, clblasSmallestMagnitude);
index_of!(clblasiHamin, cl_half, clblasSmallestMagnitude);
index_of!(clblasiSmax, cl_float, clblasLargest);
index_of!(clblasiDmax, cl_double, clblasLargest);
index_of!(clblasiCmax, FloatComplex, clblasLargest);
index_of!(clblasiZmax, DoubleComplex, clblasLargest);
index_of!(clblasiHmax, cl_half, clblasLargest);
index_of!(clblasiSmin, cl_float, clblasSmallest);
index_of!(clblasiDmin, cl_double, clblasSmallest);
index_of!(clblasiCmin, FloatComplex, clblasSmallest);
index_of!(clblasiZmin, DoubleComplex, clblasSmallest);
index_of!(clblasiHmin, cl_half, clblasSmallest);

macro_rules! extreme {
    ($name:ident, $T:ty) => {
        routine! {
            /// Any of iamax, iamin, imax and imin, with positions counted from firstIndex, which is 0 or 1.
            /// With 0 the increment must be positive, since no position could then stand for "none".
            $name<$T>(
                extreme: clblasExtreme, firstIndex: cl_uint, N: usize, index: cl_mem, offIndex: usize,
                X: cl_mem, offx: usize, incx: c_int,
            )
            |request| {
                let (result, x) = (Vect::contiguous(index, offIndex), Vect::new(X, offx, incx));
                reduction::index_of(request, extreme, firstIndex, N, result, x)
            }
        }
    };
}
extreme!(clblasiSextreme, cl_float);
extreme!(clblasiDextreme, cl_double);
extreme!(clblasiCextreme, FloatComplex);
extreme!(clblasiZextreme, DoubleComplex);
extreme!(clblasiHextreme, cl_half);
