use std::ptr::{null, null_mut};

use cl_sys::*;

use super::{Context, Device, Event, EventRef, KernelObject, check, handle, query};
use crate::error::Result;

handle!(
    /// A `cl_command_queue`.
    Queue
);

impl<'a> Queue<'a> {
    fn property<T: Copy>(self, name: u32, blank: T) -> Result<T> {
        query("clGetCommandQueueInfo", blank, |room, place| {
            // SAFETY: the handle is valid or null, and `place` has `room` bytes.
            unsafe { clGetCommandQueueInfo(self.0, name, room, place, null_mut()) }
        })
    }

    pub fn context(self) -> Result<Context<'a>> {
        self.property(CL_QUEUE_CONTEXT, Context::NULL)
    }

    pub fn device(self) -> Result<Device<'a>> {
        self.property(CL_QUEUE_DEVICE, Device::NULL)
    }

    pub fn is_in_order(self) -> Result<bool> {
        Ok(self.property(CL_QUEUE_PROPERTIES, 0u64)? & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0)
    }

    pub fn records_times(self) -> Result<bool> {
        Ok(self.property(CL_QUEUE_PROPERTIES, 0u64)? & CL_QUEUE_PROFILING_ENABLE != 0)
    }

    /// Enqueues a one-dimensional grid of `groups` groups.
    pub fn launch(
        self,
        kernel: &KernelObject,
        groups: usize,
        group_size: usize,
        after: &[EventRef],
        wants_event: bool,
    ) -> Result<Option<Event>> {
        let items = groups * group_size;
        enqueue("clEnqueueNDRangeKernel", after, wants_event, |count, list, event| {
            // SAFETY: one dimension with one size each; `enqueue` vouches for the rest.
            unsafe {
                clEnqueueNDRangeKernel(self.0, kernel.0, 1, null(), &items, &group_size, count, list, event)
            }
        })
    }

    /// Enqueues a command that does nothing but wait.
    pub fn marker(self, after: &[EventRef], wants_event: bool) -> Result<Option<Event>> {
        enqueue("clEnqueueMarkerWithWaitList", after, wants_event, |count, list, event| {
            // SAFETY: `enqueue` vouches for the list and the event.
            unsafe { clEnqueueMarkerWithWaitList(self.0, count, list, event) }
        })
    }

    pub fn flush(self) -> Result<()> {
        // SAFETY: the handle is valid or null.
        check("clFlush", unsafe { clFlush(self.0) })
    }
}

/// Calls `command` with the three arguments that end every `clEnqueue*` function.
pub(super) fn enqueue(
    function: &str,
    after: &[EventRef],
    wants_event: bool,
    command: impl FnOnce(u32, *const cl_event, *mut cl_event) -> i32,
) -> Result<Option<Event>> {
    let list = if after.is_empty() { null() } else { after.as_ptr().cast() };
    let mut event = null_mut();
    check(function, command(after.len() as u32, list, if wants_event { &mut event } else { null_mut() }))?;
    // SAFETY: the command succeeded, so the event is ours.
    Ok(wants_event.then(|| unsafe { Event::adopt(event) }))
}
