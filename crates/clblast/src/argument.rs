//! From an argument of CLBlast's to the one that the library takes.

use std::ffi::c_int;
use std::ptr::null_mut;

use cl_sys::{CL_MEM_SIZE, cl_command_queue, cl_mem, clGetMemObjectInfo};

use crate::status::*;

pub trait Argument: Copy {
    type Translated;

    /// `name` is the parameter's.
    fn translate(self, name: &str) -> Result<Self::Translated>;
}

/// `cl_float2`. Passed by value, this struct travels as that union does.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Float2(f32, f32);

/// `cl_double2`.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Double2(f64, f64);

macro_rules! unchanged {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            type Translated = Self;

            fn translate(self, _: &str) -> Result<Self> {
                Ok(self)
            }
        }
    )*};
}

unchanged!(usize, u16, f32, f64, Float2, Double2, cl_mem);

impl<T> Argument for *const T {
    type Translated = Self;

    fn translate(self, name: &str) -> Result<Self> {
        if self.is_null() {
            refuse!(BAD_VALUE, "{name} is NULL");
        }
        Ok(self)
    }
}

/// A `size_t` that gets `STATUS` if it is 0.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Positive<const STATUS: Status>(usize);

pub type Size = Positive<BAD_DIMENSION>;
pub type BatchCount = Positive<BAD_BATCH_COUNT>;

impl<const STATUS: Status> Argument for Positive<STATUS> {
    type Translated = usize;

    fn translate(self, name: &str) -> Result<usize> {
        if self.0 == 0 {
            refuse!(STATUS, "{name} is 0, and must be at least 1");
        }
        Ok(self.0)
    }
}

/// A `size_t` that gets `STATUS` unless it is a positive `int`, as CLBlast's own kernels need it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Increment<const STATUS: Status>(usize);

impl<const STATUS: Status> Argument for Increment<STATUS> {
    type Translated = c_int;

    fn translate(self, name: &str) -> Result<c_int> {
        match c_int::try_from(self.0) {
            Ok(increment @ 1..) => Ok(increment),
            // As a signed number, because that is how a caller comes by a huge one.
            _ => refuse!(STATUS, "{name} is {}, and must be from 1 to {}", self.0.cast_signed(), c_int::MAX),
        }
    }
}

/// The offset of a real result, which CLBlast counts in complex numbers.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct ComplexOffset(usize);

impl Argument for ComplexOffset {
    type Translated = usize;

    fn translate(self, _: &str) -> Result<usize> {
        Ok(self.0.saturating_mul(2))
    }
}

impl From<ComplexOffset> for usize {
    fn from(offset: ComplexOffset) -> Self {
        offset.0
    }
}

/// The buffer for a reduction's result has statuses of its own here, and none in clBLAS.
///
/// # Safety
/// `buffer` is null or live.
pub unsafe fn check_result<T>(name: &str, buffer: cl_mem, offset: impl Into<usize>) -> Result<()> {
    let (offset, mut held) = (offset.into(), 0_usize);
    let (place, bytes) = ((&raw mut held).cast(), size_of::<usize>());
    // SAFETY: the caller's promise, and the answer is a `size_t`.
    let query = || unsafe { clGetMemObjectInfo(buffer, CL_MEM_SIZE, bytes, place, null_mut()) };
    if buffer.is_null() || query() != SUCCESS {
        refuse!(BAD_RESULT_BUFFER, "{name} is not a buffer");
    }
    if offset >= held / size_of::<T>() {
        let each = size_of::<T>();
        refuse!(SHORT_RESULT_BUFFER, "{name} has {held} bytes, and so no element {offset} of {each} bytes");
    }
    Ok(())
}

/// # Safety
/// `queue` is null or readable.
pub unsafe fn check_queue(queue: *const cl_command_queue) -> Result<()> {
    // SAFETY: the caller's promise.
    if unsafe { queue.as_ref() }.is_none_or(|queue| queue.is_null()) {
        refuse!(BAD_QUEUE, "queue is NULL, or points to NULL");
    }
    Ok(())
}
