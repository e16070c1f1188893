//! The memory in which a library finds its operands.

use std::ptr::copy_nonoverlapping;

use anyhow::{Result, ensure};

/// A `cl_mem`, or an address on the host or on a CUDA device.
#[derive(Clone, Copy)]
pub struct Allocation {
    pub handle: usize,
    pub bytes: usize,
}

/// Every method but `copy` returns when it is done. Offsets count bytes.
///
/// # Safety
/// The unsafe methods need allocations of this memory that have not been freed, and ranges within them.
#[allow(clippy::missing_safety_doc)]
pub trait Memory: Send + Sync {
    fn allocate(&self, bytes: usize) -> Result<Allocation>;
    unsafe fn free(&self, allocation: Allocation);
    unsafe fn write(&self, to: Allocation, offset: usize, contents: &[u8]) -> Result<()>;
    unsafe fn read(&self, from: Allocation, offset: usize, contents: &mut [u8]) -> Result<()>;
    /// Copies the first `bytes` of `from`, which must not overlap their destination.
    unsafe fn copy(&self, from: Allocation, to: Allocation, offset: usize, bytes: usize) -> Result<()>;
    /// Waits for all work, the library's too.
    fn finish(&self) -> Result<()>;
}

/// An allocation that frees itself and checks every range.
pub struct Buffer<'a> {
    memory: &'a dyn Memory,
    allocation: Allocation,
    bytes: usize,
}

impl<'a> Buffer<'a> {
    pub fn new(memory: &'a dyn Memory, bytes: usize) -> Result<Self> {
        Ok(Self { memory, allocation: memory.allocate(bytes)?, bytes })
    }

    pub fn handle(&self) -> usize {
        self.allocation.handle
    }

    pub fn write(&self, offset: usize, contents: &[u8]) -> Result<()> {
        assert!(!contents.is_empty() && offset + contents.len() <= self.bytes);
        // SAFETY: the contents fit.
        unsafe { self.memory.write(self.allocation, offset, contents) }
    }

    /// Fills the buffer with repeats of `pattern`.
    pub fn fill(&self, pattern: &[u8]) -> Result<()> {
        let mut filled = pattern.len();
        self.write(0, pattern)?;
        while filled < self.bytes {
            let more = filled.min(self.bytes - filled);
            // SAFETY: the copy lies after its source and ends within the buffer.
            unsafe { self.memory.copy(self.allocation, self.allocation, filled, more) }?;
            filled += more;
        }
        Ok(())
    }

    /// Starts a copy from another buffer of the same size and memory.
    pub fn copy_from(&self, source: &Self) -> Result<()> {
        assert!(std::ptr::addr_eq(self.memory, source.memory) && self.bytes == source.bytes);
        assert_ne!(self.handle(), source.handle());
        // SAFETY: two distinct live allocations of this memory, both that large.
        unsafe { self.memory.copy(source.allocation, self.allocation, 0, self.bytes) }
    }

    /// Reads `bytes` from `offset` on, or as many as there are.
    pub fn read(&self, offset: usize, bytes: usize) -> Result<Vec<u8>> {
        let mut contents = vec![0; bytes.min(self.bytes.saturating_sub(offset))];
        // SAFETY: the range was cut to the buffer.
        unsafe { self.memory.read(self.allocation, offset.min(self.bytes), &mut contents) }?;
        Ok(contents)
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        // SAFETY: `new` made the allocation, and nothing uses it after this.
        unsafe { self.memory.free(self.allocation) };
    }
}

pub struct HostMemory;

impl HostMemory {
    /// Aligned to a page, as a driver's buffers are.
    fn layout(bytes: usize) -> Result<std::alloc::Layout> {
        Ok(std::alloc::Layout::from_size_align(bytes.max(1), 4096)?)
    }
}

impl Memory for HostMemory {
    fn allocate(&self, bytes: usize) -> Result<Allocation> {
        // SAFETY: the size is not zero.
        let address = unsafe { std::alloc::alloc(Self::layout(bytes)?) };
        ensure!(!address.is_null(), "the host has no {bytes} bytes to spare");
        Ok(Allocation { handle: address as usize, bytes })
    }

    unsafe fn free(&self, allocation: Allocation) {
        if let Ok(layout) = Self::layout(allocation.bytes) {
            // SAFETY: `allocate` used the same layout.
            unsafe { std::alloc::dealloc(allocation.handle as *mut u8, layout) };
        }
    }

    unsafe fn write(&self, to: Allocation, offset: usize, contents: &[u8]) -> Result<()> {
        // SAFETY: the caller vouches for the range.
        unsafe { copy_nonoverlapping(contents.as_ptr(), (to.handle + offset) as *mut u8, contents.len()) };
        Ok(())
    }

    unsafe fn read(&self, from: Allocation, offset: usize, contents: &mut [u8]) -> Result<()> {
        // SAFETY: the caller vouches for the range.
        unsafe {
            copy_nonoverlapping((from.handle + offset) as *const u8, contents.as_mut_ptr(), contents.len())
        };
        Ok(())
    }

    unsafe fn copy(&self, from: Allocation, to: Allocation, offset: usize, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for the ranges.
        unsafe { copy_nonoverlapping(from.handle as *const u8, (to.handle + offset) as *mut u8, bytes) };
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        Ok(())
    }
}
