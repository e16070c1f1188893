use std::ops::Range;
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

    /// Enqueues a `part` of a one-dimensional grid of `groups` groups. `kernels/common/scalar.cl` says how a
    /// kernel learns of it.
    pub fn launch(
        self,
        kernel: &KernelObject,
        (part, groups): (Range<usize>, usize),
        group_size: usize,
        after: &[EventRef],
        wants_event: bool,
    ) -> Result<Option<Event>> {
        let (offsets, items, group) =
            ([0, part.start, groups], [part.len() * group_size, 1, 1], [group_size, 1, 1]);
        let (dimensions, offsets) = if part.len() == groups { (1, null()) } else { (3, offsets.as_ptr()) };
        let (items, group) = (items.as_ptr(), group.as_ptr());
        enqueue("clEnqueueNDRangeKernel", after, wants_event, |count, list, event| {
            // SAFETY: each array has three sizes; `enqueue` vouches for the rest.
            unsafe {
                clEnqueueNDRangeKernel(
                    self.0, kernel.0, dimensions, offsets, items, group, count, list, event,
                )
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

    /// Waits for every command. The library itself never does.
    pub fn finish(self) -> Result<()> {
        // SAFETY: the handle is valid or null.
        check("clFinish", unsafe { clFinish(self.0) })
    }
}

/// A queue that we made, and release.
#[derive(Debug)]
pub struct OwnQueue(Queue<'static>);

impl OwnQueue {
    pub fn plain(context: Context, device: Device) -> Result<Self> {
        Self::new(context, device, 0)
    }

    /// Its events carry [`super::Times`].
    pub fn timing(context: Context, device: Device, in_order: bool) -> Result<Self> {
        let order = if in_order { 0 } else { CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE };
        Self::new(context, device, CL_QUEUE_PROFILING_ENABLE | order)
    }

    fn new(context: Context, device: Device, properties: u64) -> Result<Self> {
        let mut status = CL_SUCCESS;
        // SAFETY: the handles are valid or null.
        let raw = unsafe { clCreateCommandQueue(context.raw(), device.raw(), properties, &mut status) };
        check("clCreateCommandQueue", status)?;
        Ok(Self(Queue::new(raw)))
    }

    pub fn handle(&self) -> Queue<'_> {
        self.0
    }
}

impl Drop for OwnQueue {
    fn drop(&mut self) {
        // SAFETY: `self` owns this reference.
        unsafe { clReleaseCommandQueue(self.0.raw()) };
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
