//! The values of `clblasStatus`.

#![allow(non_upper_case_globals)]

use std::ffi::CStr;

use crate::cl;
use crate::error::{Cause, Error};

macro_rules! statuses {
    ($($name:ident = $value:expr,)*) => {
        $(pub const $name: i32 = $value;)*

        /// The enumerator's name, or OpenCL's name for an error that was passed through.
        pub fn status_name(status: i32) -> Option<&'static CStr> {
            match status {
                $($name => CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes()).ok(),)*
                _ => cl::status_name(status),
            }
        }
    };
}

statuses! {
    clblasSuccess = cl_sys::CL_SUCCESS,
    clblasCompilerNotAvailable = cl_sys::CL_COMPILER_NOT_AVAILABLE,
    clblasOutOfResources = cl_sys::CL_OUT_OF_RESOURCES,
    clblasOutOfHostMemory = cl_sys::CL_OUT_OF_HOST_MEMORY,
    clblasBuildProgramFailure = cl_sys::CL_BUILD_PROGRAM_FAILURE,
    clblasInvalidValue = cl_sys::CL_INVALID_VALUE,
    clblasInvalidDevice = cl_sys::CL_INVALID_DEVICE,
    clblasInvalidContext = cl_sys::CL_INVALID_CONTEXT,
    clblasInvalidCommandQueue = cl_sys::CL_INVALID_COMMAND_QUEUE,
    clblasInvalidMemObject = cl_sys::CL_INVALID_MEM_OBJECT,
    clblasInvalidEventWaitList = cl_sys::CL_INVALID_EVENT_WAIT_LIST,
    clblasInvalidOperation = cl_sys::CL_INVALID_OPERATION,
    clblasNotImplemented = -1024,
    clblasNotInitialized = -1023,
    clblasInvalidMatA = -1022,
    clblasInvalidMatB = -1021,
    clblasInvalidMatC = -1020,
    clblasInvalidVecX = -1019,
    clblasInvalidVecY = -1018,
    clblasInvalidDim = -1017,
    clblasInvalidLeadDimA = -1016,
    clblasInvalidLeadDimB = -1015,
    clblasInvalidLeadDimC = -1014,
    clblasInvalidIncX = -1013,
    clblasInvalidIncY = -1012,
    clblasInsufficientMemMatA = -1011,
    clblasInsufficientMemMatB = -1010,
    clblasInsufficientMemMatC = -1009,
    clblasInsufficientMemVecX = -1008,
    clblasInsufficientMemVecY = -1007,
}

/// OpenCL's codes pass through unchanged.
pub fn status_of(error: &Error) -> i32 {
    match error.cause() {
        Cause::BadArgument(status) | Cause::Driver(status) => status,
        Cause::MissingType => clblasInvalidDevice,
        Cause::BeyondDriver | Cause::Unsuited | Cause::Unproven => clblasOutOfResources,
        Cause::WrongAnswer => clblasBuildProgramFailure,
        Cause::UnusableBinary => cl_sys::CL_INVALID_BINARY,
        Cause::Bug => clblasInvalidOperation,
    }
}

/// Returns early with a status and a formatted message.
macro_rules! refuse {
    ($status:expr, $($message:tt)+) => {
        return Err($crate::error::Error::new($crate::error::Cause::BadArgument($status), format!($($message)+)))
    };
}
pub(crate) use refuse;
