//! Creating matrices

use super::export::*;
use super::types::*;
use crate::blas::allocation;
use crate::blas::transfer::Rectangle;
use crate::cl::{Buffer, Context, Queue};
use crate::error::Result;

/// Exports a function that returns a new buffer, or NULL, and stores its status in `err`.
macro_rules! constructor {
    (
        $(#[$doc:meta])*
        $name:ident($context:ident, $($argument:ident: $type:ty),* $(,)?) $body:block
    ) => {
        $(#[$doc])*
        /// Returns NULL on failure. The status goes to `err`, which may be NULL.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($context: cl_context, $($argument: $type,)* err: *mut cl_int) -> cl_mem {
            let mut made = std::ptr::null_mut();
            let status = guarded!($name($context, $($argument,)* err), {
                // SAFETY: the caller's promise about handles.
                let $context = unsafe { Context::from_raw($context) };
                let buffer: Result<Buffer> = $body;
                made = buffer?.into_raw();
                Ok(())
            });
            // SAFETY: the caller's promise about pointers.
            unsafe { store(err, status) };
            made
        }
    };
}

/// Works out and stores the sizes of a padded matrix. Gives the bytes.
///
/// # Safety
/// `ld` and `fullsize` are null or writable.
unsafe fn measure(matrix: Rectangle, padding: usize, ld: *mut usize, fullsize: *mut usize) -> Result<usize> {
    let padded = allocation::padded_ld(matrix, padding)?;
    let bytes = allocation::bytes(matrix, padded)?;
    // SAFETY: the caller's promise.
    unsafe {
        store(ld, padded);
        store(fullsize, bytes);
    }
    Ok(bytes)
}

/// Stores the leading dimension of a matrix with `padding` elements after each line, and its size in
/// bytes. Either output may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clblasMatrixSizeInfo(
    order: clblasOrder,
    rows: usize,
    columns: usize,
    elemsize: usize,
    padding: usize,
    ld: *mut usize,
    fullsize: *mut usize,
) -> clblasStatus {
    guarded!(clblasMatrixSizeInfo(order, rows, columns, elemsize, padding, ld, fullsize), {
        decode!(order);
        // SAFETY: the caller's promise about pointers.
        unsafe { measure(Rectangle::new(order, elemsize, [rows, columns]), padding, ld, fullsize) }.map(drop)
    })
}

constructor! {
    /// As clblasMatrixSizeInfo, then creates a read-write buffer of that size, uninitialised.
    clblasCreateMatrix(
        context, order: clblasOrder, rows: usize, columns: usize, elemsize: usize, padding: usize,
        ld: *mut usize, fullsize: *mut usize,
    ) {
        decode!(order);
        let matrix = Rectangle::new(order, elemsize, [rows, columns]);
        // SAFETY: the caller's promise about pointers.
        Buffer::new(context, unsafe { measure(matrix, padding, ld, fullsize) }?)
    }
}

constructor! {
    /// Creates a read-write buffer, uninitialised, for a matrix with the leading dimension ld.
    /// Its size in bytes goes to `fullsize`, which may be NULL.
    clblasCreateMatrixWithLd(
        context, order: clblasOrder, rows: usize, columns: usize, elemsize: usize, ld: usize,
        fullsize: *mut usize,
    ) {
        decode!(order);
        let bytes = allocation::bytes(Rectangle::new(order, elemsize, [rows, columns]), ld)?;
        // SAFETY: the caller's promise about pointers.
        unsafe { store(fullsize, bytes) };
        Buffer::new(context, bytes)
    }
}

constructor! {
    /// As clblasCreateMatrixWithLd, then copies in the matrix that starts off_host elements into `host`
    /// and has the leading dimension ld_host. It waits for the copy.
    clblasCreateMatrixFromHost(
        context, order: clblasOrder, rows: usize, columns: usize, elemsize: usize, ld: usize,
        host: *mut void, off_host: usize, ld_host: usize,
        command_queue: cl_command_queue, numEventsInWaitList: cl_uint, eventWaitList: *const cl_event,
    ) {
        decode!(order, host);
        let matrix = Rectangle::new(order, elemsize, [rows, columns]);
        // SAFETY: the caller's promises about handles and pointers.
        let (queue, waits) =
            unsafe { (Queue::from_raw(command_queue), wait_list((numEventsInWaitList, eventWaitList))) };
        allocation::upload(context, matrix, ld, (host, matrix.whole(off_host, ld_host)), queue, waits)
    }
}
