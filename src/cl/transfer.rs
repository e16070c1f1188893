//! Commands that move or fill memory without a kernel.

use std::ffi::c_void;

use cl_sys::*;

use super::queue::enqueue;
use super::{Event, EventRef, Mem, Queue, check, handle};
use crate::error::Result;

handle!(
    /// The caller's own memory. It covers every byte that a command is told to use, until that ends.
    HostMemory
);

/// Where the lines of a rectangle lie, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub start: usize,
    /// From one line to the next. Never 0.
    pub pitch: usize,
}

impl Placement {
    fn origin(self) -> [usize; 3] {
        [self.start % self.pitch, self.start / self.pitch, 0]
    }
}

/// The two ends of a transfer.
#[derive(Clone, Copy, Debug)]
pub enum Route<'a> {
    Write {
        from: HostMemory<'a>,
        to: Mem<'a>,
    },
    /// A read returns only when the data has arrived.
    Read {
        from: Mem<'a>,
        to: HostMemory<'a>,
    },
    Copy {
        from: Mem<'a>,
        to: Mem<'a>,
    },
}

impl Queue<'_> {
    /// Moves `lines` lines of `width` bytes.
    pub fn transfer(
        self,
        route: Route,
        [source, target]: [Placement; 2],
        [width, lines]: [usize; 2],
        after: &[EventRef],
        wants_event: bool,
    ) -> Result<Option<Event>> {
        let (queue, region) = (self.raw(), [width, lines, 1]);
        let origins = [source.origin(), target.origin()];
        let (from_at, to_at, region) = (origins[0].as_ptr(), origins[1].as_ptr(), region.as_ptr());
        let function = match route {
            Route::Write { .. } => "clEnqueueWriteBufferRect",
            Route::Read { .. } => "clEnqueueReadBufferRect",
            Route::Copy { .. } => "clEnqueueCopyBufferRect",
        };
        #[rustfmt::skip]
        let command = |count, list, event| {
            // SAFETY: origins and the region have three entries, `HostMemory` covers the rectangle,
            // and `enqueue` vouches for the rest.
            unsafe {
                match route {
                    Route::Write { from, to } => clEnqueueWriteBufferRect(
                        queue, to.raw(), CL_FALSE, to_at, from_at, region,
                        target.pitch, 0, source.pitch, 0, from.0, count, list, event,
                    ),
                    Route::Read { from, to } => clEnqueueReadBufferRect(
                        queue, from.raw(), CL_TRUE, from_at, to_at, region,
                        source.pitch, 0, target.pitch, 0, to.0, count, list, event,
                    ),
                    Route::Copy { from, to } => clEnqueueCopyBufferRect(
                        queue, from.raw(), to.raw(), from_at, to_at, region,
                        source.pitch, 0, target.pitch, 0, count, list, event,
                    ),
                }
            }
        };
        enqueue(function, after, wants_event, command)
    }

    /// Repeats the first `pattern_bytes` of `pattern` over a range of the buffer's bytes.
    pub fn fill(
        self,
        buffer: Mem,
        range: std::ops::Range<usize>,
        (pattern, pattern_bytes): (HostMemory, usize),
        after: &[EventRef],
        wants_event: bool,
    ) -> Result<Option<Event>> {
        let (queue, pattern): (_, *const c_void) = (self.raw(), pattern.0);
        enqueue("clEnqueueFillBuffer", after, wants_event, |count, list, event| {
            // SAFETY: `HostMemory` covers the pattern, and `enqueue` vouches for the rest.
            unsafe {
                clEnqueueFillBuffer(
                    queue,
                    buffer.raw(),
                    pattern,
                    pattern_bytes,
                    range.start,
                    range.len(),
                    count,
                    list,
                    event,
                )
            }
        })
    }

    /// Enqueues a command that waits, and holds up every later one.
    pub fn barrier(self, after: &[EventRef], wants_event: bool) -> Result<Option<Event>> {
        enqueue("clEnqueueBarrierWithWaitList", after, wants_event, |count, list, event| {
            // SAFETY: `enqueue` vouches for the list and the event.
            unsafe { clEnqueueBarrierWithWaitList(self.raw(), count, list, event) }
        })
    }
}

impl Event {
    /// Blocks. In the library only the transfers that promise to may do so: a BLAS routine never waits.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: a list of one event, which `self` keeps alive.
        check("clWaitForEvents", unsafe { clWaitForEvents(1, &self.handle().raw()) })
    }
}
