//! Copying both operands into zero-padded panels, in one launch. Transposition, conjugation, structure
//! and ragged edges end there.

use super::JOB;
use super::plan::{Panel, Plan};
use super::task::Task;
use crate::cl::Mem;
use crate::engines::forced;
use crate::error::Result;
use crate::kernel::{Entry, WIDE, files};
use crate::model::{Matrix, Precision};
use crate::runtime::{Call, OrBlank};
use crate::settings::MEGABYTE;

/// With less workspace than this, parts that fit it are slower than not packing at all.
const LEAST_ROOM_FOR_PARTS: usize = 8 * MEGABYTE;
/// Enough for a few steps of any engine's tile.
const LEAST_ROOM_FOR_A_TILE: usize = MEGABYTE / 2;
/// The reals that one work-item packs on a GPU fill a sector of memory.
const RUN_BYTES: usize = 32;

/// How a GPU engine wants its blocks: `source` places a run in one, for `kernels/gemm/gpu/pack.cl`.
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

    pub fn pack_entry(self) -> Entry {
        self.pack_entry_with(&[files!("gemm/gpu/pack")])
    }

    /// With the kernel in the last of its `own` files.
    pub fn pack_entry_with(self, own: &[&'static str]) -> Entry {
        Entry::new(c"pack", &[&[WIDE, JOB, self.source, files!("gemm/gpu/piece")], own].concat())
    }

    pub fn plan(self, call: &Call, task: &Task, plan: Plan) -> Option<Plan> {
        let (steps, depth) = (plan.steps(), plan.shape.stint);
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
    let parts_pay = !task.is_batch() && (room >= LEAST_ROOM_FOR_PARTS || forced(call.settings()).is_some());
    let parts_fit = can_halve_depth(call, task) || plan.least_part().panel_bytes() <= room;
    (task.depth() > 0 && (plan.panel_bytes() <= room || (parts_pay && parts_fit))).then_some(plan)
}

/// A half-precision C would round the sum between two halves of the depth.
fn can_halve_depth(call: &Call, task: &Task) -> bool {
    !task.is_batch() && call.precision() != Precision::Half && call.workspace_room() >= LEAST_ROOM_FOR_A_TILE
}

/// Whether the depth should be halved first. One tile gets only a small share of the room, so that
/// many queues can each have theirs.
pub fn is_too_deep(call: &Call, task: &Task, plan: &Plan) -> bool {
    // Counting at least this many lines has every GPU engine cut alike, and so round alike.
    const NOMINAL_LINES: usize = 512;
    let tile_bytes =
        || plan.least_part().panel_bytes().max(task.depth() * call.precision().value_bytes() * NOMINAL_LINES);
    plan.panel_bytes() > 0
        && can_halve_depth(call, task)
        && tile_bytes() > (call.workspace_room() / 16).max(LEAST_ROOM_FOR_A_TILE)
}

/// Launches the kernel's first preparation, and gives the task with its panels for operands.
pub fn pack<'a>(call: &mut Call, task: &Task<'a>, plan: &Plan, workspace: Mem<'a>) -> Result<Task<'a>> {
    let (Task { a_lines, b_lines, entries, .. }, pack) = (*task, call.preparation(plan.kernel, 0)?);
    let items = [plan.tiles_down * plan.panels[0].items, plan.tiles_across * plan.panels[1].items];
    let groups = items.iter().map(|items| items.div_ceil(pack.group_size) * task.count).sum();
    let grid = call.moving(groups, 2 * plan.panel_bytes() / call.precision().element_bytes());
    call.launch_before_more(pack, grid, &[&a_lines, &b_lines, &workspace, &OrBlank(entries), plan])?;
    let [a_lines, b_lines] = [a_lines, b_lines].map(|lines| Matrix { buffer: workspace, ..lines });
    Ok(Task { a_lines, b_lines, ..*task })
}
