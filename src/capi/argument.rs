//! From the C type of an argument to the type that `blas` takes.

use std::ffi::c_int;
use std::fmt::{self, Display, Formatter};

use super::types::*;
use crate::blas::status::{clblasInvalidValue, refuse};
use crate::blas::{Diagonal, Job, KernelMode, Order, Side, Transpose};
use crate::cl::{HostMemory, Mem};
use crate::error::Result;
use crate::model::{Precision, Scalar, Triangle};
use crate::ops::Extreme;

pub trait Argument {
    type Value;

    /// `name` is the parameter's. `complex` tells whether conjugation means anything.
    ///
    /// # Safety
    /// The argument keeps the promises of [`crate::capi`].
    unsafe fn decode(self, name: &str, complex: bool) -> Result<Self::Value>;
}

/// How an argument appears in the trace.
pub trait Show {
    fn show(&self, formatter: &mut Formatter<'_>) -> fmt::Result;
}

/// The type of a routine's elements, which is also that of its scalars.
pub trait Element: Copy {
    const PRECISION: Precision;

    fn scalar(self) -> Scalar;
}

macro_rules! elements {
    ($($type:ty: $precision:ident, |$value:ident| $scalar:expr;)*) => {$(
        impl Element for $type {
            const PRECISION: Precision = Precision::$precision;

            fn scalar(self) -> Scalar {
                let $value = self;
                $scalar
            }
        }

        impl Argument for $type {
            type Value = Scalar;

            unsafe fn decode(self, _: &str, _: bool) -> Result<Scalar> {
                Ok(self.scalar())
            }
        }

        impl Show for $type {
            fn show(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
                as_written(*self).fmt(formatter)
            }
        }
    )*};
}

elements! {
    cl_float: Single, |value| Scalar::real(value.into());
    cl_double: Double, |value| Scalar::real(value);
    FloatComplex: ComplexSingle, |value| Scalar { re: value.re.into(), im: value.im.into() };
    DoubleComplex: ComplexDouble, |value| Scalar { re: value.re, im: value.im };
    cl_half: Half, |bits| Scalar::real(half::f16::from_bits(bits).into());
}

/// The scalar that prints as the caller would write it: 0.1f as 0.1, and not 0.10000000149011612.
fn as_written<T: Element>(element: T) -> Scalar {
    let Scalar { re, im } = element.scalar();
    let shortest = |part: f64| match T::PRECISION.is_double() {
        true => part,
        false => (part as f32).to_string().parse().unwrap_or(part),
    };
    Scalar { re: shortest(re), im: shortest(im) }
}

macro_rules! flags {
    ($($type:ident => $value:ty { $($enumerator:ident => $meaning:expr),* })*) => {$(
        impl Argument for $type {
            type Value = $value;

            unsafe fn decode(self, name: &str, _: bool) -> Result<$value> {
                match self {
                    $($enumerator => Ok($meaning),)*
                    _ => refuse!(clblasInvalidValue, "{name} is {self}, which is no {}", stringify!($type)),
                }
            }
        }
    )*};
}

flags! {
    clblasOrder => Order { clblasRowMajor => Order::RowMajor, clblasColumnMajor => Order::ColumnMajor }
    clblasUplo => Triangle { clblasUpper => Triangle::Upper, clblasLower => Triangle::Lower }
    clblasDiag => Diagonal { clblasUnit => Diagonal::Unit, clblasNonUnit => Diagonal::Stored }
    clblasSide => Side { clblasLeft => Side::Left, clblasRight => Side::Right }
    clblasKernelMode => KernelMode {
        clblasCrossCorrelation => KernelMode::CrossCorrelation,
        clblasConvolution => KernelMode::Convolution
    }
    clblasJob => Job {
        clblasNoVectors => Job::NoVectors,
        clblasThinVectors => Job::ThinVectors,
        clblasAllVectors => Job::AllVectors
    }
    clblasExtreme => Extreme {
        clblasLargestMagnitude => Extreme { is_smallest: false, is_signed: false },
        clblasSmallestMagnitude => Extreme { is_smallest: true, is_signed: false },
        clblasLargest => Extreme { is_smallest: false, is_signed: true },
        clblasSmallest => Extreme { is_smallest: true, is_signed: true }
    }
}

impl Argument for clblasTranspose {
    type Value = Transpose;

    unsafe fn decode(self, name: &str, complex: bool) -> Result<Transpose> {
        if self == clblasConjNoTrans {
            refuse!(clblasInvalidValue, "{name} is {self}, which only omatcopy takes");
        }
        // SAFETY: a flag makes no promises.
        unsafe { AnyTranspose(self).decode(name, complex) }
    }
}

/// A transpose that may also be `clblasConjNoTrans`.
pub struct AnyTranspose(pub clblasTranspose);

impl Argument for AnyTranspose {
    type Value = Transpose;

    unsafe fn decode(self, name: &str, complex: bool) -> Result<Transpose> {
        let (transposes, conjugates) = match self.0 {
            clblasNoTrans => (false, false),
            clblasTrans => (true, false),
            clblasConjTrans => (true, complex),
            clblasConjNoTrans => (false, complex),
            wild => refuse!(clblasInvalidValue, "{name} is {wild}, which is no clblasTranspose"),
        };
        Ok(Transpose { transposes, conjugates })
    }
}

/// Arguments that cannot be wrong. A handle is borrowed from C, for longer than any call lasts.
macro_rules! plain {
    ($($type:ty => $value:ty, |$raw:ident| $decoded:expr;)*) => {$(
        impl Argument for $type {
            type Value = $value;

            unsafe fn decode(self, _: &str, _: bool) -> Result<$value> {
                let $raw = self;
                Ok($decoded)
            }
        }
    )*};
}

plain! {
    usize => usize, |size| size;
    cl_uint => u32, |number| number;
    c_int => i32, |increment| increment;
    // SAFETY: the caller's promise about handles.
    cl_mem => Mem<'static>, |raw| unsafe { Mem::from_raw(raw) };
    // SAFETY: the caller's promise about pointers.
    *mut void => HostMemory<'static>, |raw| unsafe { HostMemory::from_raw(raw.cast()) };
    // SAFETY: as above. Only a read writes to host memory, and it takes `*mut void`.
    *const void => HostMemory<'static>, |raw| unsafe { HostMemory::from_raw(raw.cast_mut().cast()) };
}

/// A scratch buffer, or `clblasNoScratch`.
pub struct Scratch(pub cl_mem);

impl Argument for Scratch {
    type Value = Option<Mem<'static>>;

    unsafe fn decode(self, name: &str, complex: bool) -> Result<Self::Value> {
        // SAFETY: the caller's promise about handles.
        (self.0 != clblasNoScratch).then(|| unsafe { self.0.decode(name, complex) }).transpose()
    }
}

macro_rules! shown_as_displayed {
    ($($type:ty),*) => {$(
        impl Show for $type {
            fn show(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
                self.fmt(formatter)
            }
        }
    )*};
}

shown_as_displayed!(
    usize,
    c_int,
    cl_uint,
    cl_ulong,
    clblasOrder,
    clblasTranspose,
    clblasUplo,
    clblasDiag,
    clblasSide,
    clblasKernelMode,
    clblasJob,
    clblasExtreme
);

impl<T> Show for *const T {
    fn show(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if self.is_null() { formatter.write_str("NULL") } else { write!(formatter, "{:p}", *self) }
    }
}

impl<T> Show for *mut T {
    fn show(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        self.cast_const().show(formatter)
    }
}
