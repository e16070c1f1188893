//! OpenCL 1.2 behind safe types, for the library, the tool and the host front end's worker.
//!
//! [`Context`], [`Device`], [`Queue`], [`Mem`] and [`EventRef`] are handles borrowed from whoever
//! keeps their objects alive. [`Buffer`], [`Event`], [`Program`], [`KernelObject`] and [`ContextHold`] own a
//! reference and release it when dropped.

mod bytes;
mod compiler;
mod context;
mod device;
mod event;
mod memory;
mod program;
mod queue;
mod status;
mod timing;
mod transfer;

pub use bytes::{Pinned, Reading};
pub use context::{Context, ContextHold};
pub use device::{Device, Report};
pub use event::{Event, EventRef, Progress};
pub use memory::{Buffer, Mem};
pub use program::{KernelObject, Program};
pub use queue::{OwnQueue, Queue};
pub use status::{Trouble, check, status_name};
pub use timing::Times;
pub use transfer::{HostMemory, Placement, Route};

use std::ffi::c_void;

use crate::error::Result;

/// Declares a handle type, so that OpenCL's identical `void *` handles cannot be mixed up.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name<'a>(*mut std::ffi::c_void, std::marker::PhantomData<&'a ()>);

        // SAFETY: OpenCL objects may be used from any thread.
        unsafe impl Send for $name<'_> {}
        // SAFETY: as above.
        unsafe impl Sync for $name<'_> {}

        impl $name<'_> {
            pub const NULL: Self = Self::new(std::ptr::null_mut());

            const fn new(raw: *mut std::ffi::c_void) -> Self {
                Self(raw, std::marker::PhantomData)
            }

            /// # Safety
            /// `raw` is null, or an object of this kind that outlives the lifetime of the result.
            pub unsafe fn from_raw(raw: *mut std::ffi::c_void) -> Self {
                Self::new(raw)
            }

            pub fn raw(self) -> *mut std::ffi::c_void {
                self.0
            }

            pub fn is_null(self) -> bool {
                self.0.is_null()
            }
        }
    };
}
use handle;

/// Asks a `clGet*Info` function for a number or a handle. `ask` gets the room and the place.
fn query<T: Copy>(function: &str, mut value: T, ask: impl FnOnce(usize, *mut c_void) -> i32) -> Result<T> {
    check(function, ask(size_of::<T>(), (&raw mut value).cast()))?;
    Ok(value)
}

/// Asks a `clGet*Info` function for an array. `ask` gets the room, the place, and where to put the
/// size that it needs.
fn query_list<T: Copy>(
    function: &str,
    blank: T,
    ask: impl Fn(usize, *mut c_void, *mut usize) -> i32,
) -> Result<Vec<T>> {
    let mut bytes = 0;
    check(function, ask(0, std::ptr::null_mut(), &mut bytes))?;
    let mut list = vec![blank; bytes / size_of::<T>()];
    if !list.is_empty() {
        check(function, ask(size_of_val(&list[..]), list.as_mut_ptr().cast(), std::ptr::null_mut()))?;
    }
    Ok(list)
}

fn query_text(function: &str, ask: impl Fn(usize, *mut c_void, *mut usize) -> i32) -> Result<String> {
    let bytes = query_list(function, 0u8, ask)?;
    Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').trim().to_owned())
}

/// The context of the unit tests. It is made once, because PoCL's first device query is not thread-safe.
#[cfg(test)]
pub static HOLD: once_cell::sync::Lazy<ContextHold> =
    once_cell::sync::Lazy::new(|| ContextHold::create(Device::all().next().unwrap()).unwrap());
