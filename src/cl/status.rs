use std::ffi::CStr;

use cl_sys::*;

use crate::error::{Cause, Error, Result};

/// Turns the status that an OpenCL `function` returned into a result.
pub fn check(function: &str, status: i32) -> Result<()> {
    if status == CL_SUCCESS { Ok(()) } else { Err(failure(function, status)) }
}

#[cold]
fn failure(function: &str, status: i32) -> Error {
    let name = status_name(status).map_or("an unknown error".into(), CStr::to_string_lossy);
    Error::new(Cause::Driver(status), format!("{function} returned {name} ({status})"))
}

/// The driver's failures that we tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// One of the caller's objects is invalid, or an event has failed.
    CallersObject,
    NoHostMemory,
    NoDeviceMemory,
    NoResources,
    GroupTooLarge,
    GridTooLarge,
    DoesNotCompile,
}

impl Trouble {
    pub fn of(error: &Error) -> Option<Self> {
        let Cause::Driver(status) = error.cause() else { return None };
        match status {
            CL_INVALID_CONTEXT | CL_INVALID_COMMAND_QUEUE | CL_INVALID_MEM_OBJECT => {
                Some(Self::CallersObject)
            }
            CL_MISALIGNED_SUB_BUFFER_OFFSET | CL_INVALID_EVENT => Some(Self::CallersObject),
            CL_INVALID_EVENT_WAIT_LIST | CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST => {
                Some(Self::CallersObject)
            }
            CL_OUT_OF_HOST_MEMORY => Some(Self::NoHostMemory),
            CL_MEM_OBJECT_ALLOCATION_FAILURE => Some(Self::NoDeviceMemory),
            CL_OUT_OF_RESOURCES => Some(Self::NoResources),
            CL_INVALID_WORK_GROUP_SIZE | CL_INVALID_WORK_ITEM_SIZE => Some(Self::GroupTooLarge),
            CL_INVALID_GLOBAL_WORK_SIZE => Some(Self::GridTooLarge),
            CL_BUILD_PROGRAM_FAILURE | CL_INVALID_BUILD_OPTIONS => Some(Self::DoesNotCompile),
            _ => None,
        }
    }
}

/// The name of an OpenCL status.
pub fn status_name(status: i32) -> Option<&'static CStr> {
    macro_rules! names {
        ($($name:ident)*) => {
            match status {
                $($name => CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes()).ok(),)*
                -71 => Some(c"CL_INVALID_SPEC_ID"),
                -72 => Some(c"CL_MAX_SIZE_RESTRICTION_EXCEEDED"),
                _ => None,
            }
        };
    }
    names! {
        CL_SUCCESS CL_DEVICE_NOT_FOUND CL_DEVICE_NOT_AVAILABLE CL_COMPILER_NOT_AVAILABLE
        CL_MEM_OBJECT_ALLOCATION_FAILURE CL_OUT_OF_RESOURCES CL_OUT_OF_HOST_MEMORY
        CL_PROFILING_INFO_NOT_AVAILABLE CL_MEM_COPY_OVERLAP CL_IMAGE_FORMAT_MISMATCH
        CL_IMAGE_FORMAT_NOT_SUPPORTED CL_BUILD_PROGRAM_FAILURE CL_MAP_FAILURE CL_MISALIGNED_SUB_BUFFER_OFFSET
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST CL_COMPILE_PROGRAM_FAILURE CL_LINKER_NOT_AVAILABLE
        CL_LINK_PROGRAM_FAILURE CL_DEVICE_PARTITION_FAILED CL_KERNEL_ARG_INFO_NOT_AVAILABLE CL_INVALID_VALUE
        CL_INVALID_DEVICE_TYPE CL_INVALID_PLATFORM CL_INVALID_DEVICE CL_INVALID_CONTEXT
        CL_INVALID_QUEUE_PROPERTIES CL_INVALID_COMMAND_QUEUE CL_INVALID_HOST_PTR CL_INVALID_MEM_OBJECT
        CL_INVALID_IMAGE_FORMAT_DESCRIPTOR CL_INVALID_IMAGE_SIZE CL_INVALID_SAMPLER CL_INVALID_BINARY
        CL_INVALID_BUILD_OPTIONS CL_INVALID_PROGRAM CL_INVALID_PROGRAM_EXECUTABLE CL_INVALID_KERNEL_NAME
        CL_INVALID_KERNEL_DEFINITION CL_INVALID_KERNEL CL_INVALID_ARG_INDEX CL_INVALID_ARG_VALUE
        CL_INVALID_ARG_SIZE CL_INVALID_KERNEL_ARGS CL_INVALID_WORK_DIMENSION CL_INVALID_WORK_GROUP_SIZE
        CL_INVALID_WORK_ITEM_SIZE CL_INVALID_GLOBAL_OFFSET CL_INVALID_EVENT_WAIT_LIST CL_INVALID_EVENT
        CL_INVALID_OPERATION CL_INVALID_GL_OBJECT CL_INVALID_BUFFER_SIZE CL_INVALID_MIP_LEVEL
        CL_INVALID_GLOBAL_WORK_SIZE CL_INVALID_PROPERTY CL_INVALID_IMAGE_DESCRIPTOR
        CL_INVALID_COMPILER_OPTIONS CL_INVALID_LINKER_OPTIONS CL_INVALID_DEVICE_PARTITION_COUNT
        CL_INVALID_PIPE_SIZE CL_INVALID_DEVICE_QUEUE CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR
        CL_PLATFORM_NOT_FOUND_KHR
    }
}
