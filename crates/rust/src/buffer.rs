//! The buffers that views borrow.

use std::marker::PhantomData;

use opencl3::error_codes::ClError;
use opencl3::memory::{Buffer, ClMem, retain_mem_object};
use opencl3::types::cl_mem;

use crate::element::Plain;
use crate::error::Result;
use crate::memory::Memory;

/// A buffer that views can borrow: a [`Buffer`] of `opencl3`, or a [`ForeignBuffer`].
pub trait DeviceBuffer: Lender {
    /// What it holds.
    type Element: Plain;
}

pub(crate) trait Lender {
    fn memory(&self) -> Memory;
}

impl<T: Plain> DeviceBuffer for Buffer<T> {
    type Element = T;
}

impl<T> Lender for Buffer<T> {
    fn memory(&self) -> Memory {
        // SAFETY: `self` holds a reference, and every view of it keeps it borrowed.
        unsafe { Memory::new(self.get(), Some(std::ptr::from_ref(self).addr())) }
    }
}

/// A buffer of another crate or language, which views then borrow as they do one of `opencl3`.
#[derive(Debug)]
pub struct ForeignBuffer<T>(Buffer<T>);

impl<T: Plain> ForeignBuffer<T> {
    /// Takes a reference of its own to `handle`, so the owner may release theirs at any time.
    ///
    /// # Safety
    /// - `handle` is a live `cl_mem`.
    /// - No call writes an element through this value that it also reaches through another.
    /// - If the buffer lies in the program's own memory (`CL_MEM_USE_HOST_PTR`), that memory is aligned to the
    ///   size of `T`. It stays allocated, and Rust code leaves it alone, until every call on it has completed.
    ///
    /// ```
    /// # use clblas::{ForeignBuffer, download, scal, upload};
    /// # use clblas::opencl3::memory::ClMem;
    /// # let queue = clblas::default_queue()?;
    /// # let theirs = upload(&queue, &[1.0f32, 2.0])?;
    /// # let handle = theirs.get();
    /// // SAFETY: `handle` is live, lies in the driver's memory, and is in no other view.
    /// let mut x = unsafe { ForeignBuffer::<f32>::new(handle) }?;
    /// scal(&queue, 2.0, &mut x)?;
    /// assert_eq!(download(&queue, &x)?, [2.0, 4.0]);
    /// # Ok::<(), clblas::Error>(())
    /// ```
    pub unsafe fn new(handle: cl_mem) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { retain_mem_object(handle) }.map_err(ClError)?;
        Ok(Self(Buffer::new(handle)))
    }
}

impl<T: Plain> DeviceBuffer for ForeignBuffer<T> {
    type Element = T;
}

impl<T> Lender for ForeignBuffer<T> {
    fn memory(&self) -> Memory {
        // SAFETY: `self` holds a reference, and every view of it keeps it borrowed.
        unsafe { Memory::new(self.0.get(), None) }
    }
}

/// Where a view starts: a borrowed buffer, and an offset in it.
///
/// `&buffer` and `&mut buffer` convert to an origin with offset 0, and [`at`] gives any other. As in every view,
/// `R` is `&T` for elements that may only be read, and `&mut T` for those that may be written.
#[derive(Clone, Copy, Debug)]
pub struct Origin<R> {
    pub(crate) memory: Memory,
    pub(crate) offset: usize,
    borrow: PhantomData<R>,
}

/// In place of a borrowed buffer, starts a view after its first `offset` elements.
///
/// ```
/// # use clblas::{Matrix, at, download_matrix, upload};
/// # let queue = clblas::default_queue()?;
/// let buffer = upload(&queue, &[0.0f32, 0.0, 1.0, 2.0, 3.0, 4.0])?;
/// let a = Matrix::column_major(at(&buffer, 2), 2, 2);
/// assert_eq!(download_matrix(&queue, a)?, [1.0, 3.0, 2.0, 4.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
pub fn at<R>(buffer: impl Into<Origin<R>>, offset: usize) -> Origin<R> {
    let origin = buffer.into();
    // An offset that saturates fits no buffer.
    Origin { offset: origin.offset.saturating_add(offset), ..origin }
}

impl<'a, B: DeviceBuffer> From<&'a B> for Origin<&'a B::Element> {
    fn from(buffer: &'a B) -> Self {
        Self { memory: buffer.memory(), offset: 0, borrow: PhantomData }
    }
}

impl<'a, B: DeviceBuffer> From<&'a mut B> for Origin<&'a mut B::Element> {
    fn from(buffer: &'a mut B) -> Self {
        Self { memory: buffer.memory(), offset: 0, borrow: PhantomData }
    }
}
