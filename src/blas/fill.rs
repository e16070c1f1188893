//! Setting every element of a block to one value.

use super::Completion;
use super::status::*;
use super::transfer::{Command, Rectangle, Site, check_end};
use crate::cl::{Buffer, Event, HostMemory, Mem, Placement, Route};

/// The largest element that OpenCL fills with.
const MAX_ELEMENT_BYTES: usize = 128;
/// The largest element that clBLAS takes for a block with gaps.
const MAX_STRIDED_ELEMENT_BYTES: usize = 16;
/// How much of a block with gaps is filled by one command.
const STAGE_BYTES: usize = 4 << 20;

pub fn matrix(
    command: Command,
    buffer: Mem,
    rectangle: Rectangle,
    site: Site,
    value: HostMemory,
) -> Completion {
    rectangle.check_bounds("A", site)?;
    fill(command, buffer, rectangle, site, value)
}

pub fn vector(
    command: Command,
    buffer: Mem,
    rectangle: Rectangle,
    offset: usize,
    value: HostMemory,
) -> Completion {
    fill(command, buffer, rectangle, rectangle.whole(offset, 0), value)
}

fn fill(command: Command, buffer: Mem, rectangle: Rectangle, site: Site, value: HostMemory) -> Completion {
    if rectangle.is_empty() {
        return command.barrier();
    }
    let (target, end) = rectangle.place("A", site)?;
    let ((length, lines), element_bytes) = (rectangle.lines(), rectangle.element_bytes);
    let width = length * element_bytes;
    let has_gaps = lines > 1 && target.pitch != width;
    let limit = if has_gaps { MAX_STRIDED_ELEMENT_BYTES } else { MAX_ELEMENT_BYTES };
    if !element_bytes.is_power_of_two() || element_bytes > limit {
        refuse!(clblasInvalidValue, "the element size is {element_bytes}, not a power of two up to {limit}");
    }
    if value.is_null() {
        refuse!(clblasInvalidValue, "the pointer to the value is NULL");
    }
    let (Command { queue, wants_event, .. }, after) = (command, command.wait_list.events()?);
    check_end("A", buffer, end)?;
    if !has_gaps {
        return queue.fill(buffer, target.start..end, (value, element_bytes), after, wants_event);
    }

    // OpenCL cannot fill a rectangle, so a filled buffer is copied over it, some lines at a time.
    // No command may be enqueued before a later one is refused, hence the check that it would make.
    if target.pitch < width {
        refuse!(clblasInvalidValue, "ldA is {} but a line of the block takes {length}", site.ld);
    }
    let lines_per_copy = (STAGE_BYTES / width).clamp(1, lines);
    let stage = Buffer::new(queue.context()?, lines_per_copy * width)?;
    let route = Route::Copy { from: stage.handle(), to: buffer };
    let mut last =
        queue.fill(stage.handle(), 0..lines_per_copy * width, (value, element_bytes), after, true)?;
    for line in (0..lines).step_by(lines_per_copy) {
        let placements = [
            Placement { start: 0, pitch: width },
            Placement { start: target.start + line * target.pitch, ..target },
        ];
        let region = [width, lines_per_copy.min(lines - line)];
        last =
            queue.transfer(route, placements, region, last.as_ref().map(Event::handle).as_slice(), true)?;
    }
    Ok(last.filter(|_| wants_event))
}
