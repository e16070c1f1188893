//! What a view knows of its buffer, and the checks that a C caller is trusted to make.

use std::ops::Range;

use clBLAS::cl::{self, Context, Mem};
use opencl3::memory::{CL_MEM_READ_ONLY, CL_MEM_USE_HOST_PTR, CL_MEM_WRITE_ONLY};
use opencl3::types::cl_mem;

use crate::error::{Step, refuse};

/// The driver is asked once, when a buffer is borrowed, so that a call has only to compare.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Memory {
    pub handle: Mem<'static>,
    /// Null if the driver does not know the handle, which the routine's own checks report.
    context: Context<'static>,
    /// The parent of a sub-buffer, and otherwise the buffer.
    whole: Mem<'static>,
    flags: u64,
    /// The address of the `Buffer`, among whose views the compiler allows no overlap. A foreign buffer has none,
    /// because its maker has vouched for it.
    owner: Option<usize>,
    /// Whether another mutable view may have the elements around this one's.
    pub is_split: bool,
    /// Whether the view comes of a reversed vector that was made a matrix, whose order no routine could respect.
    pub is_upside_down: bool,
}

/// An operand under its name, with what the call does to it.
#[derive(Clone, Copy)]
pub(crate) struct Use<'a> {
    name: &'static str,
    memory: &'a Memory,
    reads: bool,
    writes: bool,
}

impl Memory {
    /// # Safety
    /// `raw` is null, or a buffer that outlives the result and its copies.
    pub unsafe fn new(raw: cl_mem, owner: Option<usize>) -> Self {
        // SAFETY: the caller's promise.
        let handle = unsafe { Mem::from_raw(raw) };
        Self {
            handle,
            context: handle.context().unwrap_or(Context::NULL),
            whole: handle.parent().ok().filter(|parent| !parent.is_null()).unwrap_or(handle),
            flags: handle.flags().unwrap_or(0),
            owner,
            is_split: false,
            is_upside_down: false,
        }
    }

    #[inline]
    pub fn read(&self, name: &'static str) -> Use<'_> {
        Use { name, memory: self, reads: true, writes: false }
    }

    #[inline]
    pub fn written(&self, name: &'static str) -> Use<'_> {
        Use { name, memory: self, reads: false, writes: true }
    }

    #[inline]
    pub fn updated(&self, name: &'static str) -> Use<'_> {
        Use { name, memory: self, reads: true, writes: true }
    }

    /// An output that is read only if `beta` is not zero.
    #[inline]
    pub fn scaled(&self, name: &'static str, beta: clBLAS::model::Scalar) -> Use<'_> {
        Use { name, memory: self, reads: beta != clBLAS::model::Scalar::ZERO, writes: true }
    }

    /// For a transfer, which the flags of kernels' access do not restrict.
    pub fn moved(&self, name: &'static str) -> Use<'_> {
        Use { name, memory: self, reads: false, writes: false }
    }

    fn bytes_in_whole(&self) -> Step<Range<usize>> {
        let start = self.handle.start()?;
        Ok(start..start + self.handle.bytes()?)
    }

    fn overlaps(&self, other: &Self) -> Step<bool> {
        if self.whole != other.whole || self.owner.zip(other.owner).is_none_or(|(own, others)| own == others)
        {
            return Ok(false);
        }
        let (own, others) = (self.bytes_in_whole()?, other.bytes_in_whole()?);
        Ok(own.start < others.end && others.start < own.end)
    }
}

/// Refuses whatever OpenCL leaves undefined.
pub(crate) fn check(queue: cl::Queue, uses: &[Use]) -> Step {
    // The routine's own checks report a null queue.
    if queue.is_null() {
        return Ok(());
    }
    let context = queue.context()?;
    for (index, &Use { name, memory, reads, writes }) in uses.iter().enumerate() {
        if memory.is_upside_down {
            refuse!(clblasInvalidValue, "{name} is a reversed vector, which cannot serve as a matrix");
        }
        if memory.context.is_null() {
            continue;
        }
        if memory.context != context {
            refuse!(clblasInvalidContext, "{name} belongs to another context than the queue");
        }
        if writes && memory.flags & CL_MEM_READ_ONLY != 0 {
            refuse!(clblasInvalidMemObject, "{name} is written, but its buffer has CL_MEM_READ_ONLY");
        }
        if reads && memory.flags & CL_MEM_WRITE_ONLY != 0 {
            refuse!(clblasInvalidMemObject, "{name} is read, but its buffer has CL_MEM_WRITE_ONLY");
        }
        if memory.flags & CL_MEM_USE_HOST_PTR != 0 && memory.owner.is_some() {
            refuse!(
                clblasInvalidMemObject,
                "{name} has CL_MEM_USE_HOST_PTR, so its memory could be freed while the device uses it; \
                 ForeignBuffer::new takes such a buffer"
            );
        }
        for earlier in uses[..index].iter().filter(|earlier| writes || earlier.writes) {
            if memory.overlaps(earlier.memory)? {
                refuse!(clblasInvalidMemObject, "the buffers of {} and {name} overlap", earlier.name);
            }
        }
    }
    Ok(())
}
