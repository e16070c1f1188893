//! What every call needs of `libclBLAS.so.2`, apart from its routine.

use std::ffi::{CString, c_char, c_int};
use std::sync::Once;

use cl_sys::{cl_mem, cl_uint};

use crate::status::{Refusal, Status};

// From clBLAS.h and clBLAS-ext.h.
const NOT_INITIALIZED: Status = -1023;
pub const NO_SCRATCH: cl_mem = std::ptr::without_provenance_mut(usize::MAX);
pub const LARGEST_MAGNITUDE: c_int = 0;
pub const SMALLEST_MAGNITUDE: c_int = 1;
pub const LARGEST: c_int = 2;
pub const SMALLEST: c_int = 3;

/// What CLBlast calls the first element.
pub const FIRST_INDEX: cl_uint = 0;

unsafe extern "C" {
    safe fn clblasSetup() -> Status;
    pub safe fn clblasReleaseResources();
    fn clblasReportError(status: Status, message: *const c_char);
}

/// Calls a routine, with the library set up. Others in the process may tear it down at any moment,
/// and a routine that finds it so has done nothing.
#[inline(always)]
pub fn call_set_up(routine: impl Fn() -> Status) -> Status {
    static FIRST_CALL: Once = Once::new();
    FIRST_CALL.call_once(|| _ = clblasSetup());
    loop {
        match routine() {
            NOT_INITIALIZED => _ = clblasSetup(),
            status => return status,
        }
    }
}

/// Has the refusal logged and kept as the thread's last error, like the library's own.
#[cold]
pub fn report(function: &str, Refusal { status, message }: Refusal) -> Status {
    let message = CString::new(format!("{function}: {message}")).unwrap_or_default();
    // SAFETY: the string is terminated, and the library copies it.
    unsafe { clblasReportError(status, message.as_ptr()) };
    status
}
