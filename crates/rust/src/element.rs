//! The types of numbers.

use std::fmt::Debug;

use clBLAS::model::{self, Precision};
use half::f16;
use num_complex::Complex;

/// What a buffer can hold: an [`Element`], an `i32` for pivots, or a `u32` for positions.
pub trait Plain: Copy + Default + Debug + PartialEq + Send + Sync + 'static + Bits {}

/// A type that routines compute with: [`f16`](struct@f16), `f32`, `f64`, `Complex<f32>` or `Complex<f64>`.
///
/// Halves are only stored in 16 bits. Routines compute with them in single precision.
pub trait Element: Plain + Number {
    /// The type of a norm or an eigenvalue, which for a real type is that type.
    type Real: Real;
}

/// An [`Element`] that is not complex.
pub trait Real: Element<Real = Self> {}

/// An [`Element`] other than [`f16`](struct@f16).
#[diagnostic::on_unimplemented(message = "this routine has no form for `{Self}`")]
pub trait FullPrecision: Element {}

/// An alpha or a beta for elements of type `T`.
///
/// It is a `T`. For a complex `T` it may also be real, and for halves it may also be an `f32`.
pub trait Scalar<T>: Copy + Number {}

/// # Safety
/// The type has no padding, and every pattern of its bits is a value.
pub(crate) unsafe trait Bits {}

pub(crate) trait Number {
    const PRECISION: Precision;

    fn value(self) -> model::Scalar;

    fn from_real(value: f64) -> Self;

    fn conjugated(self) -> Self;
}

macro_rules! plain {
    ($($type:ty),*) => {$(
        // SAFETY: these are numbers, and `repr(C)` pairs of numbers.
        unsafe impl Bits for $type {}
        impl Plain for $type {}
    )*};
}

macro_rules! real {
    ($($type:ty: $precision:ident, $from_real:expr;)*) => {$(
        impl Element for $type {
            type Real = Self;
        }

        impl Real for $type {}

        impl Number for $type {
            const PRECISION: Precision = Precision::$precision;

            #[inline]
            fn value(self) -> model::Scalar {
                model::Scalar::real(self.into())
            }

            fn from_real(value: f64) -> Self {
                $from_real(value)
            }

            fn conjugated(self) -> Self {
                self
            }
        }
    )*};
}

macro_rules! complex {
    ($($part:ty: $precision:ident),*) => {$(
        impl Element for Complex<$part> {
            type Real = $part;
        }

        impl FullPrecision for $part {}
        impl FullPrecision for Complex<$part> {}
        impl Scalar<Complex<$part>> for $part {}

        impl Number for Complex<$part> {
            const PRECISION: Precision = Precision::$precision;

            #[inline]
            fn value(self) -> model::Scalar {
                model::Scalar { re: self.re.into(), im: self.im.into() }
            }

            fn from_real(value: f64) -> Self {
                <$part>::from_real(value).into()
            }

            fn conjugated(self) -> Self {
                self.conj()
            }
        }
    )*};
}

plain!(f16, f32, f64, Complex<f32>, Complex<f64>, i32, u32);
real! {
    f16: Half, f16::from_f64;
    f32: Single, |value| value as f32;
    f64: Double, f64::from;
}
complex!(f32: ComplexSingle, f64: ComplexDouble);

impl<T: Element> Scalar<T> for T {}
impl Scalar<f16> for f32 {}
