//! The panels that operands are packed into, and whether they fit the workspace.

use crate::engines::plan::{Panel, Plan};
use crate::engines::task::{JOB, Task};
use crate::kernel::{Entry, WIDE, files};
use crate::model::Precision;
use crate::runtime::Call;
use crate::settings::MEGABYTE;

/// With less workspace than this, parts that fit it are slower than not packing at all.
const LEAST_ROOM_FOR_PARTS: usize = 8 * MEGABYTE;
/// Enough for a few steps of any engine's tile.
const LEAST_ROOM_FOR_A_TILE: usize = MEGABYTE / 2;
/// The reals that one work-item packs on a GPU fill a sector of memory.
const RUN_BYTES: usize = 32;

/// The pack kernel for a layout whose source has `write_run`.
pub const PACK_RUNS: &str = files!("gemm/gpu/pack");

/// How a GPU engine wants its blocks.
#[derive(Clone, Copy)]
pub struct Layout {
    pub source: &'static str,
    pub real_bytes: usize,
    /// What follows the reals of each block.
    pub trailer_bytes: usize,
}

impl Layout {
    pub fn block_bytes(self, lines: usize, depth: usize) -> usize {
        lines * depth * self.real_bytes + self.trailer_bytes
    }

    pub fn options(self, precision: Precision) -> [(&'static str, usize); 3] {
        let run = RUN_BYTES / precision.real_bytes();
        [("PACKED_REAL_BYTES", self.real_bytes), ("TRAILER_BYTES", self.trailer_bytes), ("RUN", run)]
    }

    /// With the kernel in the last of its `own` files.
    pub fn pack_entry(self, own: &'static str) -> Entry {
        Entry::new(c"pack", &[WIDE, JOB, self.source, files!("gemm/gpu/piece"), own])
    }

    pub fn plan(self, call: &Call, task: &Task, plan: Plan) -> Option<Plan> {
        let (steps, depth) = (plan.steps(), plan.shape.depth);
        let runs = steps * depth * call.precision().real_bytes() / RUN_BYTES;
        with_panels(
            call,
            task,
            plan,
            plan.real_lines()
                .map(|lines| Panel { bytes: steps * self.block_bytes(lines, depth), items: lines * runs }),
        )
    }
}

/// Gives a plan its panels, if they fit.
pub fn with_panels(call: &Call, task: &Task, mut plan: Plan, panels: [Panel; 2]) -> Option<Plan> {
    plan.panels = panels;
    let room = call.workspace_room();
    if !task.is_batch()
        && !can_halve_depth(call, task)
        && plan.least_part().panel_bytes() > share_of_a_queue(call)
    {
        return None;
    }
    let parts_pay = !task.is_batch() && (room >= LEAST_ROOM_FOR_PARTS || call.settings().engine.is_some());
    let parts_fit = can_halve_depth(call, task) || plan.least_part().panel_bytes() <= room;
    (task.depth() > 0 && (plan.panel_bytes() <= room || (parts_pay && parts_fit))).then_some(plan)
}

/// A half-precision C would round the sum between two halves of the depth.
fn can_halve_depth(call: &Call, task: &Task) -> bool {
    !task.is_batch() && call.precision() != Precision::Half && call.workspace_room() >= LEAST_ROOM_FOR_A_TILE
}

/// It is small, so that many queues can each have theirs. One that had to go without would get other bits.
pub fn share_of_a_queue(call: &Call) -> usize {
    (call.workspace_room() / 16).max(LEAST_ROOM_FOR_A_TILE)
}

/// Whether the depth should be halved first.
pub fn is_too_deep(call: &Call, task: &Task, plan: &Plan) -> bool {
    // Counting at least this many lines has every GPU engine cut alike, and so round alike.
    const NOMINAL_LINES: usize = 512;
    let tile_bytes =
        || plan.least_part().panel_bytes().max(task.depth() * call.precision().value_bytes() * NOMINAL_LINES);
    plan.panel_bytes() > 0 && can_halve_depth(call, task) && tile_bytes() > share_of_a_queue(call)
}
