//! Commands that move one run of bytes. Offsets count bytes, and the driver checks them against the buffers.

use std::mem::ManuallyDrop;
use std::ops::Range;
use std::ptr::{null, null_mut};

use cl_sys::*;

use super::queue::enqueue;
use super::{Buffer, Event, EventRef, Mem, Progress, Queue, check};
use crate::error::{Cause, Error, Result};

impl Queue<'_> {
    /// Waits for the first `bytes` of a buffer.
    pub fn read(self, buffer: Mem, bytes: usize) -> Result<Vec<u8>> {
        let mut contents = vec![0; bytes];
        self.read_into(buffer, 0, &mut contents).map(|()| contents)
    }

    /// The same without waiting.
    pub fn start_reading(self, from: Mem, bytes: usize) -> Result<Reading> {
        let mut contents = vec![0; bytes];
        let to = contents.as_mut_ptr().cast();
        let event = with_event("clEnqueueReadBuffer", &[], |count, list, event| {
            // SAFETY: `to` has `bytes`, which a `Reading` neither frees nor shows until the read has ended.
            unsafe { clEnqueueReadBuffer(self.raw(), from.raw(), CL_FALSE, 0, bytes, to, count, list, event) }
        })?;
        Ok(Reading { event, contents })
    }

    /// Waits until `contents` is filled.
    pub fn read_into(self, from: Mem, offset: usize, contents: &mut [u8]) -> Result<()> {
        let (bytes, to) = (contents.len(), contents.as_mut_ptr().cast());
        // SAFETY: `to` has `bytes`, and the read has ended when the call returns.
        check("clEnqueueReadBuffer", unsafe {
            clEnqueueReadBuffer(self.raw(), from.raw(), CL_TRUE, offset, bytes, to, 0, null(), null_mut())
        })
    }

    /// Waits until the driver has taken `contents`.
    pub fn write(self, to: Mem, offset: usize, contents: &[u8]) -> Result<()> {
        let (bytes, from) = (contents.len(), contents.as_ptr().cast());
        // SAFETY: `from` has `bytes`, and has been read when the call returns.
        check("clEnqueueWriteBuffer", unsafe {
            clEnqueueWriteBuffer(self.raw(), to.raw(), CL_TRUE, offset, bytes, from, 0, null(), null_mut())
        })
    }

    /// Enqueues a copy of the first `bytes` of `from`.
    pub fn copy(self, from: Mem, to: Mem, offset: usize, bytes: usize) -> Result<()> {
        // SAFETY: the handles are valid or null.
        check("clEnqueueCopyBuffer", unsafe {
            clEnqueueCopyBuffer(self.raw(), from.raw(), to.raw(), 0, offset, bytes, 0, null(), null_mut())
        })
    }
}

/// A read that may be under way. If it is dropped before its end, the driver keeps the memory.
pub struct Reading {
    event: Event,
    contents: Vec<u8>,
}

impl Reading {
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Waits for the bytes.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        match self.event.wait() {
            Ok(()) => Ok(std::mem::take(&mut self.contents)),
            // That status is taken to blame an event of the caller's.
            Err(error) if error.cause() == Cause::Driver(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) => {
                Err(Error::new(Cause::Driver(CL_OUT_OF_RESOURCES), "a command failed on the device"))
            }
            Err(error) => Err(error),
        }
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        if !self.contents.is_empty() && self.event.progress() != Progress::Complete {
            std::mem::take(&mut self.contents).leak();
        }
    }
}

/// Host memory that the device reaches at the full speed of its bus, for the rest of the process.
#[derive(Debug)]
pub struct Pinned {
    /// Released only on request, since that needs a queue.
    buffer: ManuallyDrop<Buffer>,
    address: usize,
    bytes: usize,
}

impl Pinned {
    /// Drivers pin the memory of a buffer that is mapped. NVIDIA's copies other memory at a seventh of the speed.
    ///
    /// # Safety
    /// The `bytes` at `address` stay mapped, and are no other buffer's.
    pub unsafe fn new(queue: Queue, address: usize, bytes: usize) -> Result<Self> {
        let (access, mut status) = (CL_MAP_READ | CL_MAP_WRITE, CL_SUCCESS);
        // SAFETY: the caller's promise. Such a buffer is mapped at the address that it was given.
        unsafe {
            let buffer = Buffer::over(queue.context()?, address, bytes)?;
            let (queue, raw) = (queue.raw(), buffer.handle().raw());
            clEnqueueMapBuffer(queue, raw, CL_TRUE, access, 0, bytes, 0, null(), null_mut(), &mut status);
            check("clEnqueueMapBuffer", status).map(|()| Self {
                buffer: ManuallyDrop::new(buffer),
                address,
                bytes,
            })
        }
    }

    /// Waits for the queue. If this succeeds, the memory need no longer stay mapped.
    pub fn release(self, queue: Queue) -> Result<()> {
        let (queue, raw) = (queue.raw(), self.buffer.handle().raw());
        let unmapping = with_event("clEnqueueUnmapMemObject", &[], |count, list, event| {
            // SAFETY: `new` mapped it there; `enqueue` vouches for the rest.
            unsafe { clEnqueueUnmapMemObject(queue, raw, self.address as _, count, list, event) }
        });
        unmapping?.wait().map(|()| drop(ManuallyDrop::into_inner(self.buffer)))
    }

    /// Enqueues a copy of these bytes to the same place in a buffer.
    pub fn upload(&self, queue: Queue, to: Mem, range: Range<usize>, after: &[EventRef]) -> Result<Event> {
        assert!(range.start <= range.end && range.end <= self.bytes);
        let (queue, from) = (queue.raw(), (self.address + range.start) as _);
        with_event("clEnqueueWriteBuffer", after, |count, list, event| {
            // SAFETY: this memory has the range and stays mapped; `enqueue` vouches for the rest.
            unsafe {
                clEnqueueWriteBuffer(
                    queue,
                    to.raw(),
                    CL_FALSE,
                    range.start,
                    range.len(),
                    from,
                    count,
                    list,
                    event,
                )
            }
        })
    }

    /// Enqueues the opposite copy.
    pub fn download(
        &self,
        queue: Queue,
        from: Mem,
        range: Range<usize>,
        after: &[EventRef],
    ) -> Result<Event> {
        assert!(range.start <= range.end && range.end <= self.bytes);
        let (queue, to) = (queue.raw(), (self.address + range.start) as _);
        with_event("clEnqueueReadBuffer", after, |count, list, event| {
            // SAFETY: as above.
            unsafe {
                clEnqueueReadBuffer(
                    queue,
                    from.raw(),
                    CL_FALSE,
                    range.start,
                    range.len(),
                    to,
                    count,
                    list,
                    event,
                )
            }
        })
    }
}

fn with_event(
    function: &str,
    after: &[EventRef],
    command: impl FnOnce(u32, *const cl_event, *mut cl_event) -> i32,
) -> Result<Event> {
    Ok(enqueue(function, after, true, command)?.expect("an event was asked for"))
}
