//! What the profiler needs: the times of a command, and word of its end.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;

use cl_sys::*;

use super::queue::enqueue;
use super::{Buffer, Event, EventRef, Queue, check, query};
use crate::error::Result;

impl Queue<'_> {
    /// Enqueues a command that waits for `after` and for what the queue's order demands, and no more.
    pub fn placeholder(self, after: &[EventRef]) -> Result<Option<Event>> {
        if self.is_in_order()? {
            return self.marker(after, true);
        }
        // A marker waits for all earlier commands: on any driver with no list, and on PoCL with one.
        let (buffer, pattern) = (Buffer::new(self.context()?, 4)?, [0u8; 4]);
        let (raw, pattern) = (buffer.handle().raw(), pattern.as_ptr().cast());
        enqueue("clEnqueueFillBuffer", after, true, |count, list, event| {
            // SAFETY: the driver copies the pattern during the call; `enqueue` vouches for the rest.
            unsafe { clEnqueueFillBuffer(self.raw(), raw, pattern, 4, 0, 4, count, list, event) }
        })
    }
}

/// Nanoseconds on the device's clock.
#[derive(Clone, Copy, Debug)]
pub struct Times {
    pub queued: u64,
    pub start: u64,
    pub end: u64,
}

type Notify = Box<dyn FnOnce() + Send>;

impl Event {
    /// Fails unless the command is complete and its queue records times.
    pub fn times(&self) -> Result<Times> {
        let time = |name| {
            query("clGetEventProfilingInfo", 0u64, |room, place| {
                // SAFETY: `self` keeps the event alive, and `place` has `room` bytes.
                unsafe { clGetEventProfilingInfo(self.handle().raw(), name, room, place, null_mut()) }
            })
        };
        Ok(Times {
            queued: time(CL_PROFILING_COMMAND_QUEUED)?,
            start: time(CL_PROFILING_COMMAND_START)?,
            end: time(CL_PROFILING_COMMAND_END)?,
        })
    }

    /// Has the driver run `notify` when the command ends: on any thread, perhaps before this returns.
    pub fn when_ended(&self, notify: impl FnOnce() + Send + 'static) -> Result<()> {
        extern "C" fn run(_: cl_event, _: cl_int, notify: *mut c_void) {
            // SAFETY: this is the box made below, and the driver calls once.
            let notify = unsafe { Box::from_raw(notify.cast::<Notify>()) };
            let _ = catch_unwind(AssertUnwindSafe(notify));
        }
        let notify = Box::into_raw(Box::<Notify>::new(Box::new(notify)));
        // SAFETY: `self` keeps the event alive, and `run` takes the box over.
        let status =
            unsafe { clSetEventCallback(self.handle().raw(), CL_COMPLETE, Some(run), notify.cast()) };
        // SAFETY: the driver has refused the callback, so the box is still ours.
        check("clSetEventCallback", status).inspect_err(|_| drop(unsafe { Box::from_raw(notify) }))
    }
}
