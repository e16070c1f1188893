//! Errors

use std::ffi::{CStr, c_char};

use super::guard::{guard, keep_message, last_message};
use super::types::clblasStatus;
use crate::blas::status::status_name;

/// The name of a status, such as "clblasInvalidDim", or of an OpenCL error that was passed through,
/// such as "CL_INVALID_BUFFER_SIZE". Any other value gives "unknown status". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn clblasStatusString(status: clblasStatus) -> *const c_char {
    status_name(status).unwrap_or(c"unknown status").as_ptr()
}

/// What went wrong in this thread's last call that failed, or "" if none has. A success does not
/// clear it. The string is valid until this thread's next failure, or its end.
#[unsafe(no_mangle)]
pub extern "C" fn clblasLastErrorMessage() -> *const c_char {
    last_message()
}

/// For a layer above this library that refuses a call by rules of its own. The message, which is copied,
/// is traced with the status and becomes this thread's last error. With NULL nothing happens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clblasReportError(status: clblasStatus, message: *const c_char) {
    guard("clblasReportError", &mut || {
        if !message.is_null() {
            // SAFETY: the caller's promise about pointers.
            keep_message(status, unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned());
        }
        Ok(())
    });
}
