use std::ffi::c_void;
use std::ptr::null_mut;

use cl_sys::*;

use super::{Context, check, handle, query};
use crate::error::Result;

handle!(
    /// A `cl_mem`.
    Mem
);

impl<'a> Mem<'a> {
    fn property<T: Copy>(self, name: u32, blank: T) -> Result<T> {
        query("clGetMemObjectInfo", blank, |room, place| {
            // SAFETY: the handle is valid or null, and `place` has `room` bytes.
            unsafe { clGetMemObjectInfo(self.0, name, room, place, null_mut()) }
        })
    }

    pub fn bytes(self) -> Result<usize> {
        self.property(CL_MEM_SIZE, 0)
    }

    pub fn context(self) -> Result<Context<'a>> {
        self.property(CL_MEM_CONTEXT, Context::NULL)
    }

    /// The buffer that a sub-buffer is a part of, or else null.
    pub fn parent(self) -> Result<Self> {
        self.property(CL_MEM_ASSOCIATED_MEMOBJECT, Self::NULL)
    }

    /// Where a sub-buffer starts in its parent, in bytes, or else 0.
    pub fn start(self) -> Result<usize> {
        self.property(CL_MEM_OFFSET, 0)
    }

    pub fn flags(self) -> Result<u64> {
        self.property(CL_MEM_FLAGS, 0)
    }

    /// Whether kernels may not read it.
    pub fn is_write_only(self) -> Result<bool> {
        Ok(self.flags()? & CL_MEM_WRITE_ONLY != 0)
    }

    /// False for an image.
    pub fn is_buffer(self) -> Result<bool> {
        Ok(self.property(CL_MEM_TYPE, 0u32)? == CL_MEM_OBJECT_BUFFER)
    }
}

/// A buffer that we made. OpenCL keeps it alive for the commands already enqueued on it.
#[derive(Debug)]
pub struct Buffer(Mem<'static>);

impl Buffer {
    pub fn new(context: Context, bytes: usize) -> Result<Self> {
        Self::create(context, CL_MEM_READ_WRITE, bytes, null_mut())
    }

    /// The driver takes the memory now, and so can say that there is none.
    pub fn in_host_memory(context: Context, bytes: usize) -> Result<Self> {
        Self::create(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, null_mut())
    }

    /// Made without waiting for any queue.
    pub fn zeroed(context: Context, bytes: usize) -> Result<Self> {
        Self::with_contents(context, &vec![0; bytes])
    }

    /// A copy of `contents`, made without waiting for any queue.
    pub fn with_contents(context: Context, contents: &[u8]) -> Result<Self> {
        let host = contents.as_ptr().cast_mut().cast();
        Self::create(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, contents.len(), host)
    }

    /// # Safety
    /// The `bytes` at `address` outlive the buffer, and are no other buffer's.
    pub(super) unsafe fn over(context: Context, address: usize, bytes: usize) -> Result<Self> {
        Self::create(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, address as _)
    }

    /// # Safety
    /// `raw` is a buffer, and the caller hands over one reference to it.
    pub unsafe fn adopt(raw: cl_mem) -> Self {
        Self(Mem::new(raw))
    }

    fn create(context: Context, flags: u64, bytes: usize, host: *mut c_void) -> Result<Self> {
        let mut status = CL_SUCCESS;
        // SAFETY: `host` is null, or `bytes` long and live for as long as `flags` demand.
        let raw = unsafe { clCreateBuffer(context.raw(), flags, bytes, host, &mut status) };
        check("clCreateBuffer", status)?;
        Ok(Self(Mem::new(raw)))
    }

    pub fn handle(&self) -> Mem<'_> {
        self.0
    }

    /// Hands the reference to C.
    pub fn into_raw(self) -> cl_mem {
        std::mem::ManuallyDrop::new(self).0.0
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: `self` owns this reference.
        unsafe { clReleaseMemObject(self.0.0) };
    }
}
