//! Level 1: vectors

use crate::capi::prelude::*;

macro_rules! swap {
    ($name:ident, $T:ty) => {
        routine! {
            /// Exchanges the N elements of X and Y.
            $name<$T>(
                N: usize, X: cl_mem, offx: usize, incx: c_int, Y: cl_mem, offy: usize, incy: c_int,
            )
            |request| level1::swap(request, N, Vect::new(X, offx, incx), Vect::new(Y, offy, incy))
        }
    };
}
swap!(clblasSswap, cl_float);
swap!(clblasDswap, cl_double);
swap!(clblasCswap, FloatComplex);
swap!(clblasZswap, DoubleComplex);
pub(in crate::capi) use swap;

macro_rules! scal {
    ($name:ident, $T:ty, $Alpha:ty) => {
        routine! {
            /// X = alpha X, over N elements. It always multiplies, so a NaN survives alpha = 0.
            /// With a negative increment it changes nothing.
            $name<$T>(
                N: usize, alpha: $Alpha, X: cl_mem, offx: usize, incx: c_int,
            )
            |request| level1::scal(request, N, alpha, Vect::new(X, offx, incx))
        }
    };
}
scal!(clblasSscal, cl_float, cl_float);
scal!(clblasDscal, cl_double, cl_double);
scal!(clblasCscal, FloatComplex, FloatComplex);
scal!(clblasZscal, DoubleComplex, DoubleComplex);
scal!(clblasCsscal, FloatComplex, cl_float);
scal!(clblasZdscal, DoubleComplex, cl_double);
pub(in crate::capi) use scal;

macro_rules! copy {
    ($name:ident, $T:ty) => {
        routine! {
            /// Y = X, over N elements.
            $name<$T>(
                N: usize, X: cl_mem, offx: usize, incx: c_int, Y: cl_mem, offy: usize, incy: c_int,
            )
            |request| level1::copy(request, N, Vect::new(X, offx, incx), Vect::new(Y, offy, incy))
        }
    };
}
copy!(clblasScopy, cl_float);
copy!(clblasDcopy, cl_double);
copy!(clblasCcopy, FloatComplex);
copy!(clblasZcopy, DoubleComplex);
pub(in crate::capi) use copy;

macro_rules! axpy {
    ($name:ident, $T:ty) => {
        axpy!($name, $T; scalars: $T);
    };
    ($name:ident, $T:ty; scalars: $S:ty) => {
        routine! {
            /// Y = alpha X + Y, over N elements.
            $name<$T>(
                N: usize, alpha: $S, X: cl_mem, offx: usize, incx: c_int, Y: cl_mem, offy: usize, incy: c_int,
            )
            |request| {
                let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
                level1::axpby(request, N, alpha, x, Scalar::ONE, y)
            }
        }
    };
}
axpy!(clblasSaxpy, cl_float);
axpy!(clblasDaxpy, cl_double);
axpy!(clblasCaxpy, FloatComplex);
axpy!(clblasZaxpy, DoubleComplex);
pub(in crate::capi) use axpy;

macro_rules! dot {
    ($name:ident, $T:ty, $conjugate:literal, $term:literal $(, $scratch:ident)?) => {
        routine! {
            #[doc = concat!(" Stores the sum of ", $term, " over N elements in dotProduct[offDP].")]
            $(#[doc = concat!(" ", stringify!($scratch), " holds at least N elements.")])?
            $name<$T>(
                N: usize, dotProduct: cl_mem, offDP: usize, X: cl_mem, offx: usize, incx: c_int,
                Y: cl_mem, offy: usize, incy: c_int, $($scratch: cl_mem as Scratch,)?
            )
            |request| {
                let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
                let result = Vect::contiguous(dotProduct, offDP);
                reduction::dot(request, N, result, x, $conjugate, y, None$(.or($scratch))?)
            }
        }
    };
}
dot!(clblasSdot, cl_float, false, "X(i) Y(i)", scratchBuff);
dot!(clblasDdot, cl_double, false, "X(i) Y(i)", scratchBuff);
dot!(clblasCdotu, FloatComplex, false, "X(i) Y(i)", scratchBuff);
dot!(clblasZdotu, DoubleComplex, false, "X(i) Y(i)", scratchBuff);
dot!(clblasCdotc, FloatComplex, true, "conj(X(i)) Y(i)", scratchBuff);
dot!(clblasZdotc, DoubleComplex, true, "conj(X(i)) Y(i)", scratchBuff);
pub(in crate::capi) use dot;

macro_rules! rotg {
    ($name:ident, $T:ty) => { routine! {
        /// Finds the rotation (C, S) that turns the pair (A, B) into (r, 0). Each operand is one element,
        /// and C is always real. A becomes r. A real B becomes z, from which C and S can be rebuilt;
        /// a complex B is left as it is.
        $name<$T>(
            A: cl_mem, offA: usize, B: cl_mem, offB: usize, C: cl_mem, offC: usize, S: cl_mem, offS: usize,
        )
        |request| {
            let operands = [(A, offA), (B, offB), (C, offC), (S, offS)];
            level1::rotg(request, operands.map(|(buffer, offset)| Vect::contiguous(buffer, offset)))
        }
    }};
}
rotg!(clblasSrotg, cl_float);
rotg!(clblasDrotg, cl_double);
rotg!(clblasCrotg, FloatComplex);
rotg!(clblasZrotg, DoubleComplex);

macro_rules! rotmg {
    ($name:ident, $T:ty) => {
        routine! {
            /// Finds the modified rotation H that zeroes the second of (sqrt(D1) X1, sqrt(D2) Y1), and updates
            /// D1, D2 and X1, which are one element each. PARAM receives (flag, h11, h21, h12, h22) as rotm
            /// reads them; entries that the flag implies are not written.
            $name<$T>(
                D1: cl_mem, offD1: usize, D2: cl_mem, offD2: usize, X1: cl_mem, offX1: usize,
                Y1: cl_mem, offY1: usize, PARAM: cl_mem, offParam: usize,
            )
            |request| {
                let operands = [(D1, offD1), (D2, offD2), (X1, offX1), (Y1, offY1), (PARAM, offParam)];
                level1::rotmg(request, operands.map(|(buffer, offset)| Vect::contiguous(buffer, offset)))
            }
        }
    };
}
rotmg!(clblasSrotmg, cl_float);
rotmg!(clblasDrotmg, cl_double);

macro_rules! rot {
    ($name:ident, $T:ty, $Real:ty) => {
        routine! {
            /// Rotates N pairs: (x, y) becomes (C x + S y, C y - S x).
            $name<$T>(
                N: usize, X: cl_mem, offx: usize, incx: c_int, Y: cl_mem, offy: usize, incy: c_int,
                C: $Real, S: $Real,
            )
            |request| level1::rot(request, N, Vect::new(X, offx, incx), Vect::new(Y, offy, incy), C, S)
        }
    };
}
rot!(clblasSrot, cl_float, cl_float);
rot!(clblasDrot, cl_double, cl_double);
rot!(clblasCsrot, FloatComplex, cl_float);
rot!(clblasZdrot, DoubleComplex, cl_double);

macro_rules! rotm {
    ($name:ident, $T:ty) => {
        routine! {
            /// Applies a modified rotation to N pairs: (x, y) becomes (h11 x + h12 y, h21 x + h22 y).
            /// PARAM holds (flag, h11, h21, h12, h22). Flag -1 uses all four entries, 0 implies h11 = h22 = 1,
            /// 1 implies h21 = -1 and h12 = 1, and -2 is the identity.
            $name<$T>(
                N: usize, X: cl_mem, offx: usize, incx: c_int, Y: cl_mem, offy: usize, incy: c_int,
                PARAM: cl_mem, offParam: usize,
            )
            |request| {
                let (x, y) = (Vect::new(X, offx, incx), Vect::new(Y, offy, incy));
                level1::rotm(request, N, x, y, Vect::contiguous(PARAM, offParam))
            }
        }
    };
}
rotm!(clblasSrotm, cl_float);
rotm!(clblasDrotm, cl_double);

macro_rules! nrm2 {
    ($name:ident, $T:ty $(, $scratch:ident)?) => {
        routine! {
            /// Stores the Euclidean norm of N elements of X, a real number, in NRM2[offNRM2]. Nothing overflows
            /// or underflows on the way. A negative increment gives 0.
            $(#[doc = concat!(" ", stringify!($scratch), " holds at least 2 N elements.")])?
            $name<$T>(
                N: usize, NRM2: cl_mem, offNRM2: usize, X: cl_mem, offx: usize, incx: c_int,
                $($scratch: cl_mem as Scratch,)?
            )
            |request| {
                let (result, x) = (Vect::contiguous(NRM2, offNRM2), Vect::new(X, offx, incx));
                reduction::nrm2(request, N, result, x, None$(.or($scratch))?)
            }
        }
    };
}
nrm2!(clblasSnrm2, cl_float, scratchBuff);
nrm2!(clblasDnrm2, cl_double, scratchBuff);
nrm2!(clblasScnrm2, FloatComplex, scratchBuff);
nrm2!(clblasDznrm2, DoubleComplex, scratchBuff);
pub(in crate::capi) use nrm2;

macro_rules! iamax {
    ($name:ident, $T:ty $(, $scratch:ident)?) => {
        routine! {
            /// Stores the position, counted from 1, of the first element of X with the largest |re| + |im|,
            /// as a cl_uint in iMax[offiMax]. NaN is skipped. A negative increment gives 0.
            $(#[doc = concat!(" ", stringify!($scratch), " holds at least 2 N elements.")])?
            $name<$T>(
                N: usize, iMax: cl_mem, offiMax: usize, X: cl_mem, offx: usize, incx: c_int,
                $($scratch: cl_mem as Scratch,)?
            )
            |request| {
                let (result, x) = (Vect::contiguous(iMax, offiMax), Vect::new(X, offx, incx));
                reduction::iamax(request, N, result, x, None$(.or($scratch))?)
            }
        }
    };
}
iamax!(clblasiSamax, cl_float, scratchBuff);
iamax!(clblasiDamax, cl_double, scratchBuff);
iamax!(clblasiCamax, FloatComplex, scratchBuff);
iamax!(clblasiZamax, DoubleComplex, scratchBuff);
pub(in crate::capi) use iamax;

macro_rules! asum {
    ($name:ident, $T:ty $(, $scratch:ident)?) => {
        routine! {
            /// Stores the sum of |re| + |im| over N elements of X, a real number, in asum[offAsum].
            /// A negative increment gives 0.
            $(#[doc = concat!(" ", stringify!($scratch), " holds at least N elements.")])?
            $name<$T>(
                N: usize, asum: cl_mem, offAsum: usize, X: cl_mem, offx: usize, incx: c_int,
                $($scratch: cl_mem as Scratch,)?
            )
            |request| {
                let (result, x) = (Vect::contiguous(asum, offAsum), Vect::new(X, offx, incx));
                reduction::asum(request, N, result, x, None$(.or($scratch))?)
            }
        }
    };
}
asum!(clblasSasum, cl_float, scratchBuff);
asum!(clblasDasum, cl_double, scratchBuff);
asum!(clblasScasum, FloatComplex, scratchBuff);
asum!(clblasDzasum, DoubleComplex, scratchBuff);
pub(in crate::capi) use asum;
