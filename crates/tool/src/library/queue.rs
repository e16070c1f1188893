//! An OpenCL queue, and the buffers that are used on it.

use anyhow::Result;
use clBLAS::cl::{self, Buffer, Mem, OwnQueue};
use parking_lot::Mutex;

use super::memory::{Allocation, Memory};
use crate::device::Device;

/// Kept buffers have a power of two bytes, from this up to a share of the device's memory.
const LEAST_SPARE: usize = 1 << 20;
const SPARE_SHARE: usize = 256;

pub struct Queue {
    /// With their bytes. On NVIDIA's driver making a buffer costs more than most calls. Elsewhere each buffer
    /// is new and of its exact size, for the sake of memory checkers.
    spares: Option<Mutex<Vec<(Buffer, usize)>>>,
    largest_spare: usize,
    queue: OwnQueue,
    context: cl::ContextHold,
}

impl Queue {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            spares: device.info.has_costly_buffers.then(Mutex::default),
            largest_spare: 1 << (device.info.global_bytes / SPARE_SHARE).max(LEAST_SPARE).ilog2(),
            queue: OwnQueue::plain(device.context(), device.id)?,
            context: cl::ContextHold::new(device.context(), device.id)?,
        })
    }

    pub fn handle(&self) -> cl::Queue<'_> {
        self.queue.handle()
    }

    fn spares_of(&self, bytes: usize) -> Option<&Mutex<Vec<(Buffer, usize)>>> {
        self.spares.as_ref().filter(|_| bytes <= self.largest_spare)
    }
}

/// # Safety
/// The allocation is a queue's, and outlives the result.
unsafe fn mem<'a>(allocation: Allocation) -> Mem<'a> {
    // SAFETY: the caller's promise.
    unsafe { Mem::from_raw(allocation.handle as _) }
}

impl Memory for Queue {
    fn allocate(&self, mut bytes: usize) -> Result<Allocation> {
        let spare = self.spares_of(bytes).and_then(|spares| {
            bytes = bytes.max(LEAST_SPARE).next_power_of_two();
            let mut spares = spares.lock();
            let index = spares.iter().position(|&(_, spare_bytes)| spare_bytes == bytes)?;
            Some(spares.swap_remove(index).0)
        });
        let buffer = spare.map_or_else(|| Buffer::new(self.context.context(), bytes), Ok)?;
        Ok(Allocation { handle: buffer.into_raw() as usize, bytes })
    }

    unsafe fn free(&self, Allocation { handle, bytes }: Allocation) {
        // SAFETY: the caller gives up the one reference.
        let buffer = unsafe { Buffer::adopt(handle as _) };
        if let Some(spares) = self.spares_of(bytes) {
            spares.lock().push((buffer, bytes));
        }
    }

    unsafe fn write(&self, to: Allocation, offset: usize, contents: &[u8]) -> Result<()> {
        // SAFETY: the buffer is live.
        Ok(self.handle().write(unsafe { mem(to) }, offset, contents)?)
    }

    unsafe fn read(&self, from: Allocation, offset: usize, contents: &mut [u8]) -> Result<()> {
        // SAFETY: the buffer is live.
        Ok(self.handle().read_into(unsafe { mem(from) }, offset, contents)?)
    }

    unsafe fn copy(&self, from: Allocation, to: Allocation, offset: usize, bytes: usize) -> Result<()> {
        // SAFETY: both buffers are live.
        let (from, to) = unsafe { (mem(from), mem(to)) };
        Ok(self.handle().copy(from, to, offset, bytes)?)
    }

    fn finish(&self) -> Result<()> {
        Ok(self.handle().finish()?)
    }
}
