use std::ptr::null_mut;

use cl_sys::*;

use super::{check, handle, query};
use crate::error::Result;

handle!(
    /// A `cl_event`.
    EventRef
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Pending,
    Complete,
    Failed,
}

/// One reference to an event.
#[derive(Debug)]
pub struct Event(EventRef<'static>);

impl Event {
    /// # Safety
    /// `raw` is an event, and the caller hands over one reference to it.
    pub unsafe fn adopt(raw: cl_event) -> Self {
        Self(EventRef::new(raw))
    }

    pub fn handle(&self) -> EventRef<'_> {
        self.0
    }

    pub fn as_wait_list(&self) -> &[EventRef<'_>] {
        std::slice::from_ref(&self.0)
    }

    /// Takes another reference.
    pub fn share(&self) -> Result<Self> {
        // SAFETY: `self` keeps the event alive.
        check("clRetainEvent", unsafe { clRetainEvent(self.0.0) })?;
        Ok(Self(self.0))
    }

    /// Hands the reference to C.
    pub fn into_raw(self) -> cl_event {
        std::mem::ManuallyDrop::new(self).0.0
    }

    pub fn progress(&self) -> Progress {
        let status = query("clGetEventInfo", 0i32, |room, place| {
            // SAFETY: `self` keeps the event alive, and `place` has `room` bytes.
            unsafe { clGetEventInfo(self.0.0, CL_EVENT_COMMAND_EXECUTION_STATUS, room, place, null_mut()) }
        });
        match status {
            Ok(CL_COMPLETE) => Progress::Complete,
            Ok(1..) => Progress::Pending,
            _ => Progress::Failed,
        }
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: `self` owns this reference.
        unsafe { clReleaseEvent(self.0.0) };
    }
}
