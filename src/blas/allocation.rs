//! Sizing and creating buffers for matrices.

use super::WaitList;
use super::status::*;
use super::transfer::{Command, Rectangle, Site, transfer};
use crate::cl::{Buffer, Context, HostMemory, Queue, Route};
use crate::error::Result;

/// The leading dimension that leaves `padding` elements after each line.
pub fn padded_ld(matrix: Rectangle, padding: usize) -> Result<usize> {
    match matrix.lines().0.checked_add(padding) {
        Some(ld) => Ok(ld),
        None => refuse!(clblasInvalidValue, "a padding of {padding} overflows the leading dimension"),
    }
}

/// The size of a buffer that holds every line with its padding.
pub fn bytes(matrix: Rectangle, ld: usize) -> Result<usize> {
    let ((length, lines), element_bytes) = (matrix.lines(), matrix.element_bytes);
    if ld < length {
        refuse!(clblasInvalidValue, "ld is {ld} but a line of the matrix takes {length}");
    }
    match ld.checked_mul(lines).and_then(|elements| elements.checked_mul(element_bytes)) {
        Some(bytes) => Ok(bytes),
        None => {
            refuse!(clblasInvalidValue, "{lines} lines of {ld} elements of {element_bytes} bytes overflow")
        }
    }
}

/// Creates a buffer and waits for `host` to be written to it.
pub fn upload(
    context: Context,
    matrix: Rectangle,
    ld: usize,
    (host, source): (HostMemory, Site),
    queue: Queue,
    wait_list: WaitList,
) -> Result<Buffer> {
    let buffer = Buffer::new(context, bytes(matrix, ld)?)?;
    let route = Route::Write { from: host, to: buffer.handle() };
    Command::blocking(queue, wait_list, |command| {
        transfer(command, route, matrix, source, matrix.whole(0, ld))
    })?;
    Ok(buffer)
}
