//! The end of a tridiagonalisation, in one launch, once the rest of the matrix fits the device's local memory.

use super::reduction::{PANEL, WORK};
use super::tasks::GRAIN;
use super::{COMMON, SUMS};
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, Target, WIDE, files};
use crate::model::Stack;
use crate::ops::solvers::REFLECTOR;
use crate::ops::solvers::meetings::{Board, MEETING, for_meetings, most_members};
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Grid};

/// Fewer columns are not worth a group.
const LEAST_COLUMNS: usize = 8;
/// A meeting has no more turns.
const MOST_ROWS: usize = 4096;
/// Beside its columns, a group holds v, w and x.
const VECTORS: usize = 3;
const VECTOR_BYTES: usize = 16;

pub static RESIDENT: Kernel = Kernel::new("eigen_resident", |on| {
    let sources =
        [WIDE, STACK, MEETING, COMMON, REFLECTOR, SUMS, WORK, files!("solvers/eigen/reduction/resident")];
    let description = Description {
        options: vec![("PANEL", PANEL), ("ROOM", room(on).max(1))],
        shape: [if on.is_gpu_style() { 256 } else { 1 }, 1, 1, 1, 1, on.width()],
        shrunk: Shape::with_half_the_items,
        ..Description::new(on, c"finish", &sources).without_half(on)
    };
    for_meetings(on, Description { is_used: description.is_used && room(on) > 0, ..description })
});

/// The vectors that a group holds.
fn room(on: Target) -> usize {
    /// For the sums that its work-items share.
    const OTHER_BYTES: usize = 9 << 10;
    let bytes = match on.device.ptx_level {
        // Its compiler allows more than its driver reports.
        Some((9, 0)) => 224 << 10,
        _ => on.device.local_bytes.min(48 << 10).saturating_sub(OTHER_BYTES),
    };
    bytes / VECTOR_BYTES
}

/// For matrices of one order.
pub struct Resident {
    order: usize,
    /// The elements that a group holds, which is none if the device has no use for the kernel.
    room: usize,
}

impl Resident {
    pub fn new(call: &Call, order: usize) -> Self {
        let is_usable = call.form(&RESIDENT).description.is_used && call.program(&RESIDENT).is_ok();
        let room = room(call.target()) * VECTOR_BYTES / call.precision().value_bytes();
        Self { order, room: if is_usable { room } else { 0 } }
    }

    /// For the board: two values for each row, twice.
    pub fn part(&self, call: &Call) -> Part {
        Board::part(self.order.min(self.room).min(MOST_ROWS) * call.precision().value_bytes())
    }

    /// The groups among which each of `count` matrices with so many rows left would be dealt out, if they fit.
    pub fn members(&self, call: &Call, rows: usize, count: usize) -> Option<usize> {
        let columns = rows.div_ceil((most_members(call) / count).max(1)).max(LEAST_COLUMNS);
        let fits = (columns + VECTORS) * rows.next_multiple_of(4) <= self.room;
        (fits && rows <= MOST_ROWS).then_some(rows.div_ceil(columns))
    }

    /// Clears the columns from `first` on, if they fit. Returns whether they did.
    pub fn finish(
        &self,
        call: &mut Call,
        first: usize,
        [work, board]: [Stack; 2],
        bands: [Stack; 2],
    ) -> Result<bool> {
        let origin = first / GRAIN * GRAIN;
        let Some(members) = self.members(call, self.order - origin, work.count) else { return Ok(false) };
        let meeting = Board::new(board).meeting(call, &RESIDENT, members)?;
        // Groups that have a matrix each wait for nobody, so a long batch can go in parts.
        let products = (self.order - origin).pow(3) as f64 * work.count as f64;
        let grid = if members == 1 { Grid::multiplying(work.count, products) } else { meeting.grid() };
        call.with_entry(&RESIDENT, c"finish", |call, program| {
            let [diagonal, beside] = &bands;
            call.launch_before_more(
                program,
                grid,
                &[&work, &self.order, &origin, &(first + 1), diagonal, beside, &meeting],
            )
        })?;
        Ok(true)
    }
}
