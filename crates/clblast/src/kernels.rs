//! The calls that concern CLBlast's own kernels. There are none here, so most have nothing to do.

use std::ffi::{c_char, c_int};

use cl_sys::{cl_command_queue, cl_device_id};

use crate::argument::{Argument, Double2, check_queue};
use crate::flags::{Layout, Transpose};
use crate::library::{clblasReleaseResources, report};
use crate::status::{Result, SUCCESS, Status};

/// Not `clblasTeardown`, which would stop the routines of others in the process.
#[unsafe(no_mangle)]
pub extern "C" fn CLBlastClearCache() -> Status {
    clblasReleaseResources();
    SUCCESS
}

#[unsafe(no_mangle)]
pub extern "C" fn CLBlastFillCache(_device: cl_device_id) -> Status {
    SUCCESS
}

#[unsafe(no_mangle)]
pub extern "C" fn CLBlastOverrideParameters(
    _device: cl_device_id,
    _kernel_name: *const c_char,
    _precision: c_int,
    _count: usize,
    _names: *mut *const c_char,
    _values: *const usize,
) -> Status {
    SUCCESS
}

/// The library has a workspace of its own, so gemm needs none of the caller's. But callers make a buffer
/// of the size that they are told, or of that many elements, and OpenCL has no empty buffers.
const TEMP_BUFFER_BYTES: usize = size_of::<Double2>();

macro_rules! temp_buffer_size {
    ($($name:ident),*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            layout: Layout, a_transpose: Transpose, b_transpose: Transpose, _m: usize, _n: usize, _k: usize,
            _a_offset: usize, _a_ld: usize, _b_offset: usize, _b_ld: usize, _c_offset: usize, _c_ld: usize,
            queue: *mut cl_command_queue, temp_buffer_size: *mut usize,
        ) -> Status {
            let answer = || -> Result<Status> {
                layout.translate("layout")?;
                a_transpose.translate("a_transpose")?;
                b_transpose.translate("b_transpose")?;
                temp_buffer_size.cast_const().translate("temp_buffer_size")?;
                // SAFETY: the caller's promise about pointers, and this one is not null.
                unsafe {
                    check_queue(queue)?;
                    temp_buffer_size.write(TEMP_BUFFER_BYTES);
                }
                Ok(SUCCESS)
            };
            answer().unwrap_or_else(|refusal| report(stringify!($name), refusal))
        }
    )*};
}

temp_buffer_size!(
    CLBlastSGemmTempBufferSize,
    CLBlastDGemmTempBufferSize,
    CLBlastCGemmTempBufferSize,
    CLBlastZGemmTempBufferSize,
    CLBlastHGemmTempBufferSize
);
