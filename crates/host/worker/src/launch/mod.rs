//! The calls of the library, which is built in.

mod product;
mod solve;

use std::ffi::CStr;
use std::fmt;

use clBLAS::capi::*;
use clBLAS::cl::{Event, Trouble};
use clBLAS::error::{Cause, Error};
pub use product::launch_product;
pub use solve::launch_solve;

/// A status other than success, with its message.
#[derive(Debug)]
pub struct Refusal(Error);

impl Refusal {
    pub fn is_of_memory(&self) -> bool {
        matches!(
            Trouble::of(&self.0),
            Some(Trouble::NoDeviceMemory | Trouble::NoHostMemory | Trouble::NoResources)
        )
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Refusal {}

/// # Safety
/// They are what a routine has just given.
unsafe fn outcome(status: clblasStatus, event: cl_event) -> Result<Event, Refusal> {
    // SAFETY: a routine that succeeds stores its event, and the message of one that fails is a C string.
    unsafe {
        if status == clblasSuccess {
            return Ok(Event::adopt(event));
        }
        Err(Refusal(Error::new(
            Cause::Driver(status),
            CStr::from_ptr(clblasLastErrorMessage()).to_string_lossy(),
        )))
    }
}
