//! Moving blocks of matrices between the host and buffers.

use super::operand::end_of_lines;
use super::status::*;
use super::{Completion, Order, WaitList};
use crate::cl::{Event, Mem, Placement, Queue, Route};
use crate::error::Result;

/// clBLAS refuses sizes and positions from here on.
const INDEX_LIMIT: usize = i32::MAX as usize;

/// The queue and event arguments of a transfer.
#[derive(Clone, Copy, Debug)]
pub struct Command<'a> {
    pub queue: Queue<'a>,
    pub wait_list: WaitList<'a>,
    pub wants_event: bool,
}

impl<'a> Command<'a> {
    /// Runs `action` and waits for it to complete.
    pub fn blocking(
        queue: Queue<'a>,
        wait_list: WaitList<'a>,
        action: impl FnOnce(Self) -> Completion,
    ) -> Result<()> {
        action(Self { queue, wait_list, wants_event: true })?.as_ref().map_or(Ok(()), Event::wait)
    }

    /// What an empty block comes to.
    pub(super) fn barrier(self) -> Completion {
        self.queue.barrier(self.wait_list.events()?, self.wants_event)
    }
}

/// The shape of a block, and how its elements are stored.
#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    pub order: Order,
    pub element_bytes: usize,
    pub shape: [usize; 2],
}

/// Where a block lies in a matrix.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub offset: usize,
    pub ld: usize,
    /// The shape of the whole matrix.
    pub shape: [usize; 2],
    /// The row and column of the block's first element.
    pub corner: [usize; 2],
}

impl Site {
    pub fn new(offset: usize, ld: usize, shape: [usize; 2], corner: [usize; 2]) -> Self {
        Self { offset, ld, shape, corner }
    }
}

impl Rectangle {
    pub fn new(order: Order, element_bytes: usize, shape: [usize; 2]) -> Self {
        Self { order, element_bytes, shape }
    }

    pub fn vector(element_bytes: usize, len: usize) -> Self {
        Self::new(Order::ColumnMajor, element_bytes, [len, 1])
    }

    /// The site of this block when it is a whole matrix.
    pub fn whole(self, offset: usize, ld: usize) -> Site {
        Site::new(offset, ld, self.shape, [0, 0])
    }

    pub(super) fn is_empty(self) -> bool {
        self.shape.contains(&0)
    }

    /// The length of a stored line in elements, and the number of lines.
    pub(super) fn lines(self) -> (usize, usize) {
        self.order.along_and_across(self.shape[0], self.shape[1])
    }

    pub(super) fn check_bounds(self, name: &str, site: Site) -> Result<()> {
        let fits = |i: usize| {
            site.shape[i] < INDEX_LIMIT
                && site.corner[i] < site.shape[i]
                && self.shape[i] <= site.shape[i] - site.corner[i]
        };
        if !(fits(0) && fits(1)) {
            let ([nx, ny], [x, y], [rows, columns]) = (self.shape, site.corner, site.shape);
            refuse!(
                clblasInvalidValue,
                "a {nx}x{ny} block at ({x}, {y}) must lie inside {name}, which is {rows}x{columns}, \
                 and sizes must be below {INDEX_LIMIT}"
            );
        }
        Ok(())
    }

    /// Where a block that is not empty lies, and the byte just past it.
    pub(super) fn place(self, name: &str, site: Site) -> Result<(Placement, usize)> {
        if self.element_bytes == 0 {
            refuse!(clblasInvalidValue, "the element size is 0");
        }
        let (length, lines) = self.lines();
        let (along, across) = self.order.along_and_across(site.corner[0], site.corner[1]);
        // To OpenCL a pitch of 0 means lines without gaps.
        let ld = if site.ld == 0 { length } else { site.ld };
        let placed = || {
            let bytes = |elements: usize| elements.checked_mul(self.element_bytes);
            let start = end_of_lines(site.offset, across + 1, ld, along)?;
            let end = end_of_lines(start, lines, ld, length)?;
            Some((Placement { start: bytes(start)?, pitch: bytes(ld)? }, bytes(end)?))
        };
        match placed() {
            Some(placed) => Ok(placed),
            None => refuse!(clblasInvalidValue, "the block reaches beyond any address in {name}"),
        }
    }
}

/// OpenCL asks this of the driver, but Intel's lets a huge offset wrap around.
pub(super) fn check_end(name: &str, buffer: Mem, end: usize) -> Result<()> {
    let held = buffer.bytes()?;
    if held < end {
        refuse!(clblasInvalidValue, "{name} needs {end} bytes but the buffer has {held}");
    }
    Ok(())
}

/// Moves a block from its site in A to its site in B.
pub fn transfer(command: Command, route: Route, rectangle: Rectangle, a: Site, b: Site) -> Completion {
    // Only a write checks the bounds of an empty block.
    if !rectangle.is_empty() || matches!(route, Route::Write { .. }) {
        rectangle.check_bounds("A", a)?;
        rectangle.check_bounds("B", b)?;
    }
    if rectangle.is_empty() {
        return command.barrier();
    }
    if let Route::Write { from: host, .. } | Route::Read { to: host, .. } = route
        && host.is_null()
    {
        refuse!(clblasInvalidValue, "the host pointer is NULL");
    }
    let ((source, source_end), (target, target_end)) = (rectangle.place("A", a)?, rectangle.place("B", b)?);
    if let Route::Read { from, .. } | Route::Copy { from, .. } = route {
        check_end("A", from, source_end)?;
    }
    if let Route::Write { to, .. } | Route::Copy { to, .. } = route {
        check_end("B", to, target_end)?;
    }
    let (length, lines) = rectangle.lines();
    let region = [length * rectangle.element_bytes, lines];
    command.queue.transfer(route, [source, target], region, command.wait_list.events()?, command.wants_event)
}
