//! The C types of the interface.

pub use cl_sys::{
    cl_command_queue, cl_context, cl_double, cl_event, cl_float, cl_half, cl_int, cl_mem, cl_uint, cl_ulong,
};

pub type clblasStatus = i32;

/// Declares a C enum as an integer, so that a wild value is an error and not undefined behaviour.
macro_rules! c_enum {
    ($name:ident { $($enumerator:ident = $value:literal),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(transparent)]
        pub struct $name(pub i32);

        $(pub const $enumerator: $name = $name($value);)*

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match *self {
                    $($enumerator => formatter.write_str(stringify!($enumerator)),)*
                    Self(wild) => wild.fmt(formatter),
                }
            }
        }
    };
}

c_enum!(clblasOrder { clblasRowMajor = 0, clblasColumnMajor = 1 });
c_enum!(clblasTranspose { clblasNoTrans = 0, clblasTrans = 1, clblasConjTrans = 2, clblasConjNoTrans = 3 });
c_enum!(clblasUplo { clblasUpper = 0, clblasLower = 1 });
c_enum!(clblasDiag { clblasUnit = 0, clblasNonUnit = 1 });
c_enum!(clblasSide { clblasLeft = 0, clblasRight = 1 });
c_enum!(clblasKernelMode { clblasCrossCorrelation = 0, clblasConvolution = 1 });
c_enum!(clblasJob { clblasNoVectors = 0, clblasThinVectors = 1, clblasAllVectors = 2 });
c_enum!(clblasExtreme { clblasLargestMagnitude = 0, clblasSmallestMagnitude = 1, clblasLargest = 2, clblasSmallest = 3 });

/// In place of a scratch buffer.
pub const clblasNoScratch: cl_mem = std::ptr::without_provenance_mut(usize::MAX);

/// `cl_float2`. Passed by value, this struct travels as that union does, and a SIMD type would not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(8))]
pub struct FloatComplex {
    pub re: f32,
    pub im: f32,
}

/// `cl_double2`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub struct DoubleComplex {
    pub re: f64,
    pub im: f64,
}

/// What a host pointer points to. With `c_void` it would be the same type as `cl_mem`.
#[repr(C)]
pub struct void([u8; 0]);
