use std::ffi::CStr;

use crate::error::{Error, Result};

/// Turns the status that an OpenCL `function` returned into a result.
pub fn check(function: &str, status: i32) -> Result<()> {
    if status == cl_sys::CL_SUCCESS { Ok(()) } else { Err(failure(function, status)) }
}

#[cold]
fn failure(function: &str, status: i32) -> Error {
    let name = status_name(status).map_or("an unknown error".into(), CStr::to_string_lossy);
    Error::new(status, format!("{function} returned {name} ({status})"))
}

/// The name of an OpenCL status.
pub fn status_name(status: i32) -> Option<&'static CStr> {
    Some(match status {
        0 => c"CL_SUCCESS",
        -1 => c"CL_DEVICE_NOT_FOUND",
        -2 => c"CL_DEVICE_NOT_AVAILABLE",
        -3 => c"CL_COMPILER_NOT_AVAILABLE",
        -4 => c"CL_MEM_OBJECT_ALLOCATION_FAILURE",
        -5 => c"CL_OUT_OF_RESOURCES",
        -6 => c"CL_OUT_OF_HOST_MEMORY",
        -7 => c"CL_PROFILING_INFO_NOT_AVAILABLE",
        -8 => c"CL_MEM_COPY_OVERLAP",
        -9 => c"CL_IMAGE_FORMAT_MISMATCH",
        -10 => c"CL_IMAGE_FORMAT_NOT_SUPPORTED",
        -11 => c"CL_BUILD_PROGRAM_FAILURE",
        -12 => c"CL_MAP_FAILURE",
        -13 => c"CL_MISALIGNED_SUB_BUFFER_OFFSET",
        -14 => c"CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
        -15 => c"CL_COMPILE_PROGRAM_FAILURE",
        -16 => c"CL_LINKER_NOT_AVAILABLE",
        -17 => c"CL_LINK_PROGRAM_FAILURE",
        -18 => c"CL_DEVICE_PARTITION_FAILED",
        -19 => c"CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
        -30 => c"CL_INVALID_VALUE",
        -31 => c"CL_INVALID_DEVICE_TYPE",
        -32 => c"CL_INVALID_PLATFORM",
        -33 => c"CL_INVALID_DEVICE",
        -34 => c"CL_INVALID_CONTEXT",
        -35 => c"CL_INVALID_QUEUE_PROPERTIES",
        -36 => c"CL_INVALID_COMMAND_QUEUE",
        -37 => c"CL_INVALID_HOST_PTR",
        -38 => c"CL_INVALID_MEM_OBJECT",
        -39 => c"CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
        -40 => c"CL_INVALID_IMAGE_SIZE",
        -41 => c"CL_INVALID_SAMPLER",
        -42 => c"CL_INVALID_BINARY",
        -43 => c"CL_INVALID_BUILD_OPTIONS",
        -44 => c"CL_INVALID_PROGRAM",
        -45 => c"CL_INVALID_PROGRAM_EXECUTABLE",
        -46 => c"CL_INVALID_KERNEL_NAME",
        -47 => c"CL_INVALID_KERNEL_DEFINITION",
        -48 => c"CL_INVALID_KERNEL",
        -49 => c"CL_INVALID_ARG_INDEX",
        -50 => c"CL_INVALID_ARG_VALUE",
        -51 => c"CL_INVALID_ARG_SIZE",
        -52 => c"CL_INVALID_KERNEL_ARGS",
        -53 => c"CL_INVALID_WORK_DIMENSION",
        -54 => c"CL_INVALID_WORK_GROUP_SIZE",
        -55 => c"CL_INVALID_WORK_ITEM_SIZE",
        -56 => c"CL_INVALID_GLOBAL_OFFSET",
        -57 => c"CL_INVALID_EVENT_WAIT_LIST",
        -58 => c"CL_INVALID_EVENT",
        -59 => c"CL_INVALID_OPERATION",
        -60 => c"CL_INVALID_GL_OBJECT",
        -61 => c"CL_INVALID_BUFFER_SIZE",
        -62 => c"CL_INVALID_MIP_LEVEL",
        -63 => c"CL_INVALID_GLOBAL_WORK_SIZE",
        -64 => c"CL_INVALID_PROPERTY",
        -65 => c"CL_INVALID_IMAGE_DESCRIPTOR",
        -66 => c"CL_INVALID_COMPILER_OPTIONS",
        -67 => c"CL_INVALID_LINKER_OPTIONS",
        -68 => c"CL_INVALID_DEVICE_PARTITION_COUNT",
        -69 => c"CL_INVALID_PIPE_SIZE",
        -70 => c"CL_INVALID_DEVICE_QUEUE",
        -71 => c"CL_INVALID_SPEC_ID",
        -72 => c"CL_MAX_SIZE_RESTRICTION_EXCEEDED",
        -1000 => c"CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR",
        -1001 => c"CL_PLATFORM_NOT_FOUND_KHR",
        _ => return None,
    })
}
