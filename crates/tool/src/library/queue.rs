//! An OpenCL queue, and the buffers that are used on it.

use std::ptr::{null, null_mut};

use anyhow::Result;
use cl_sys::*;
use clBLAS::cl::{ContextHold, check};
use parking_lot::Mutex;

use super::memory::{Allocation, Memory};
use crate::device::Device;

/// Kept buffers have a power of two bytes, from this up to a share of the device's memory.
const LEAST_SPARE: usize = 1 << 20;
const SPARE_SHARE: usize = 256;

pub struct Queue {
    pub handle: usize,
    context: ContextHold,
    /// On NVIDIA's driver making a buffer costs more than most calls. Elsewhere each buffer is new and
    /// of its exact size, for the sake of memory checkers.
    spares: Option<Mutex<Vec<Allocation>>>,
    largest_spare: usize,
}

impl Queue {
    pub fn new(device: &Device) -> Result<Self> {
        let context = ContextHold::new(device.context(), device.id)?;
        let mut status = CL_SUCCESS;
        // SAFETY: the context holds the device.
        let queue = unsafe { clCreateCommandQueue(device.context().raw(), device.id.raw(), 0, &mut status) };
        check("clCreateCommandQueue", status)?;
        Ok(Self {
            handle: queue as usize,
            context,
            spares: device.info.has_costly_buffers.then(Mutex::default),
            largest_spare: 1 << (device.info.global_bytes / SPARE_SHARE).max(LEAST_SPARE).ilog2(),
        })
    }

    fn raw(&self) -> cl_command_queue {
        self.handle as cl_command_queue
    }
}

impl Memory for Queue {
    fn allocate(&self, mut bytes: usize) -> Result<Allocation> {
        if let Some(spares) = self.spares.as_ref().filter(|_| bytes <= self.largest_spare) {
            bytes = bytes.max(LEAST_SPARE).next_power_of_two();
            let mut spares = spares.lock();
            if let Some(index) = spares.iter().position(|spare| spare.bytes == bytes) {
                return Ok(spares.swap_remove(index));
            }
        }
        let mut status = CL_SUCCESS;
        // SAFETY: the context is held, and there is no host pointer.
        let buffer = unsafe {
            clCreateBuffer(self.context.context().raw(), CL_MEM_READ_WRITE, bytes, null_mut(), &mut status)
        };
        check("clCreateBuffer", status)?;
        Ok(Allocation { handle: buffer as usize, bytes })
    }

    unsafe fn free(&self, allocation: Allocation) {
        match &self.spares {
            Some(spares) if allocation.bytes <= self.largest_spare => spares.lock().push(allocation),
            // SAFETY: the caller gives up the one reference.
            _ => _ = unsafe { clReleaseMemObject(allocation.handle as cl_mem) },
        }
    }

    unsafe fn write(&self, to: Allocation, offset: usize, contents: &[u8]) -> Result<()> {
        let (buffer, host) = (to.handle as cl_mem, contents.as_ptr().cast());
        // SAFETY: the buffer is live, and the write blocks until `contents` has been read.
        let status = unsafe {
            clEnqueueWriteBuffer(
                self.raw(),
                buffer,
                CL_TRUE,
                offset,
                contents.len(),
                host,
                0,
                null(),
                null_mut(),
            )
        };
        Ok(check("clEnqueueWriteBuffer", status)?)
    }

    unsafe fn read(&self, from: Allocation, offset: usize, contents: &mut [u8]) -> Result<()> {
        let (buffer, bytes, host) = (from.handle as cl_mem, contents.len(), contents.as_mut_ptr().cast());
        // SAFETY: the buffer is live, and the read blocks until `contents` has been written.
        let status = unsafe {
            clEnqueueReadBuffer(self.raw(), buffer, CL_TRUE, offset, bytes, host, 0, null(), null_mut())
        };
        Ok(check("clEnqueueReadBuffer", status)?)
    }

    unsafe fn copy(&self, from: Allocation, to: Allocation, offset: usize, bytes: usize) -> Result<()> {
        let (from, to) = (from.handle as cl_mem, to.handle as cl_mem);
        // SAFETY: both buffers are live.
        let status =
            unsafe { clEnqueueCopyBuffer(self.raw(), from, to, 0, offset, bytes, 0, null(), null_mut()) };
        Ok(check("clEnqueueCopyBuffer", status)?)
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: `self` owns the queue.
        Ok(check("clFinish", unsafe { clFinish(self.raw()) })?)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        for spare in self.spares.take().map(Mutex::into_inner).unwrap_or_default() {
            // SAFETY: a spare is live and nobody else has it.
            unsafe { self.free(spare) };
        }
        // SAFETY: `new` made this reference.
        unsafe { clReleaseCommandQueue(self.raw()) };
    }
}
