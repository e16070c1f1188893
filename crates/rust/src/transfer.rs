//! Between the host and buffers, without `unsafe`.

use clBLAS::blas::transfer::{Command, Rectangle, transfer};
use clBLAS::blas::{Order, WaitList};
use clBLAS::cl::{self, HostMemory, Route};
use opencl3::command_queue::CommandQueue;
use opencl3::memory::Buffer;

use crate::buffer::Origin;
use crate::element::{Element, Plain};
use crate::error::{Result, Step, refuse, within};
use crate::memory;
use crate::queue::queue_handle;
use crate::view::{AsMatrix, AsVector, Layout, Triangle, Vector};

/// Makes a buffer in the queue's context that holds a copy of `values`. It does not wait for the queue.
pub fn upload<T: Plain>(queue: &CommandQueue, values: &[T]) -> Result<Buffer<T>> {
    within("upload", || {
        bytes_for::<T>(values.len())?;
        let buffer = cl::Buffer::with_contents(queue_handle(queue).context()?, bytes_of(values))?;
        Ok(Buffer::new(buffer.into_raw()))
    })
}

/// Makes a buffer of `len` zeros in the queue's context, and waits until the queue has filled it.
pub fn zeros<T: Plain>(queue: &CommandQueue, len: usize) -> Result<Buffer<T>> {
    let mut buffer = within("zeros", || unfilled(queue, len))?;
    // SAFETY: the driver copies the pattern before it returns, and the buffer has this size.
    unsafe { queue.enqueue_fill_buffer(&mut buffer, &[T::default()], 0, len * size_of::<T>(), &[]) }?
        .wait()?;
    Ok(buffer)
}

/// Waits for all that is in the queue, and then copies `values` into a buffer.
pub fn overwrite<'a, T: Plain>(
    queue: &CommandQueue,
    values: &[T],
    buffer: impl Into<Origin<&'a mut T>>,
) -> Result<()> {
    let (queue, Origin { memory, offset, .. }) = (queue_handle(queue), buffer.into());
    within("overwrite", || {
        memory::check(queue, &[memory.moved("the buffer")])?;
        let (len, held) = (values.len(), memory.handle.bytes()? / size_of::<T>());
        if offset.saturating_add(len) > held {
            refuse!(clblasInvalidValue, "{len} values at offset {offset} do not fit a buffer of {held}");
        }
        queue.finish()?;
        if len > 0 {
            queue.write(memory.handle, offset * size_of::<T>(), bytes_of(values))?;
        }
        queue.finish()
    })
}

/// Waits for all that is in the queue, and returns the elements of a vector or a whole buffer.
pub fn download<T: Plain>(queue: &CommandQueue, x: impl AsVector<Element = T>) -> Result<Vec<T>> {
    let x = x.as_vector();
    let mut values = within("download", || read_lines(queue, &x.forwards().as_column().layout))?;
    if x.is_reversed {
        values.reverse();
    }
    Ok(values)
}

/// Waits for all that is in the queue, and returns the elements of a matrix, row by row.
pub fn download_matrix<T: Element>(queue: &CommandQueue, a: impl AsMatrix<Element = T>) -> Result<Vec<T>> {
    let a = a.as_matrix().layout;
    let (mut values, [rows, columns]) = (within("download_matrix", || read_lines::<T>(queue, &a))?, a.shape);
    if a.argument.order == Order::ColumnMajor {
        values = (0..values.len()).map(|at| values[at / columns + at % columns * rows]).collect();
    }
    if a.is_conjugated {
        values.iter_mut().for_each(|value| *value = value.conjugated());
    }
    Ok(values)
}

/// As [`download_matrix`], for a triangular matrix: with zeros in the other triangle.
pub fn download_triangle<T: Element>(queue: &CommandQueue, a: Triangle<&T>) -> Result<Vec<T>> {
    let (mut values, columns) = (download_matrix(queue, a.matrix())?, a.layout.shape[1]);
    for (at, value) in values.iter_mut().enumerate() {
        *value = a.implied(at / columns, at % columns).map_or(*value, T::from_real);
    }
    Ok(values)
}

/// Lends `routine` a buffer for a result of one element, waits for all that is in the queue, and returns the result.
///
/// ```
/// # use clblas::{fetch, iamax, nrm2, upload};
/// # let queue = clblas::default_queue()?;
/// let x = upload(&queue, &[3.0f32, -4.0])?;
/// assert_eq!(fetch(&queue, |norm| nrm2(&queue, &x, norm))?, 5.0);
/// assert_eq!(fetch(&queue, |index| iamax(&queue, &x, index))?, 1);
/// # Ok::<(), clblas::Error>(())
/// ```
pub fn fetch<T: Plain>(
    queue: &CommandQueue,
    routine: impl FnOnce(&mut Buffer<T>) -> Result<()>,
) -> Result<T> {
    let mut result = upload(queue, &[T::default()])?;
    routine(&mut result)?;
    Ok(download(queue, Vector::new(&result, 1))?[0])
}

/// For an output that a routine is about to write in full.
pub(crate) fn unfilled<T: Plain>(queue: &CommandQueue, len: usize) -> Step<Buffer<T>> {
    Ok(Buffer::new(cl::Buffer::new(queue_handle(queue).context()?, bytes_for::<T>(len)?)?.into_raw()))
}

fn bytes_for<T>(len: usize) -> Step<usize> {
    match len.checked_mul(size_of::<T>()) {
        Some(0) => refuse!(clblasInvalidDim, "the buffer would have no elements; sizes must be at least 1"),
        Some(bytes) => Ok(bytes),
        None => refuse!(clblasInvalidDim, "{len} elements are more than any buffer holds"),
    }
}

fn bytes_of<T: Plain>(values: &[T]) -> &[u8] {
    // SAFETY: a `Plain` type has no padding.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// The stored lines of a dense matrix, without their gaps.
fn read_lines<T: Plain>(queue: &CommandQueue, a: &Layout) -> Step<Vec<T>> {
    let (queue, len) = (queue_handle(queue), a.shape[0].saturating_mul(a.shape[1]));
    memory::check(queue, &[a.memory.moved("the buffer")])?;
    // The view of a whole buffer that the driver does not know is empty, and would pass.
    a.memory.handle.bytes()?;
    let mut values = Vec::<T>::new();
    if values.try_reserve_exact(len).is_err() {
        refuse!(clblasOutOfHostMemory, "there is no memory for {len} elements");
    }
    queue.finish()?;
    // SAFETY: the vector has room for the rectangle, and a read has ended when it returns.
    let to = unsafe { HostMemory::from_raw(values.as_mut_ptr().cast()) };
    let rectangle = Rectangle::new(a.argument.order, size_of::<T>(), a.shape);
    let (source, target) = (rectangle.whole(a.argument.offset, a.ld()), rectangle.whole(0, 0));
    let command = Command { queue, wait_list: WaitList(Some(&[])), wants_event: false };
    transfer(command, Route::Read { from: a.memory.handle, to }, rectangle, source, target)?;
    // SAFETY: the read has written every element, and any bits are a `Plain` value.
    unsafe { values.set_len(len) };
    Ok(values)
}
