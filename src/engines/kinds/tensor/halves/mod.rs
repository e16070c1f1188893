//! Half precision, straight from the operands, in a tile that is chosen for each product. An operand that is not
//! aligned is copied first.

mod realign;
mod schedule;
mod tiling;

pub use self::realign::REALIGN;
pub use self::tiling::cycles;
use crate::engines::plan::{Panel, Plan, Stage};
use crate::engines::shared::{nvidia, packing, stages};
use crate::engines::task::Task;
use crate::kernel::{Description, Kernel, Shape, Target, files};
use crate::model::Scalar;
use crate::runtime::Call;

/// Halves in the 16 bytes that a work-item copies.
const CHUNK: usize = 8;
/// Halves in a step, in a side of a box, and in a line of the cache.
const SIDE: usize = 64;
/// A tile's sides are multiples of this.
const UNIT: usize = 16;

const STAGES: &[Stage] =
    &[Stage::ForEachPart(realign::realign), Stage::ForEachPart(schedule::multiply), stages::COMBINE];

/// The shape is that of the largest tile.
pub fn describe(on: Target) -> Description {
    let sources = [
        nvidia::WARP,
        files!("gemm/nvidia/copy", "gemm/hopper/signals", "gemm/hopper/wgmma"),
        files!("gemm/hopper/halves/schedule", "gemm/hopper/halves/stages"),
        files!("gemm/hopper/halves/tensor_map", "gemm/hopper/halves/steps"),
        files!("gemm/hopper/halves/parts", "gemm/hopper/halves/blocks", "gemm/hopper/halves/multiply"),
    ];
    let [rows, columns] = tiling::LARGEST;
    let shape = [4, columns / 2, rows / 8, 2, SIDE, 2];
    let usual = nvidia::describe(on, nvidia::is_hopper(on), shape, &sources).with_register_limit(168);
    let mut main = nvidia::with_wgmma(usual.main);
    // A whole warpgroup feeds the other two, because only such can hand its registers over.
    main.group_size = |shape| shape.group_size() + 128;
    Description { main, options: schedule::OPTIONS.into(), ..usual }
}

pub fn can_take(task: &Task) -> bool {
    // The kernels count in 32 bits.
    let is_small = task.rows().max(task.columns()).max(task.depth()).max(task.count) < 1 << 29;
    let has_terms = task.depth() > 0 && task.scalars[0] != Scalar::ZERO;
    is_small && task.is_plain() && task.entries.is_null() && has_terms
}

pub fn plan(call: &Call, task: &Task, kernel: (&'static Kernel, Shape)) -> Option<Plan> {
    let sides = tiling::quickest(call, task);
    let mut plan = Plan::new(call, task, kernel, tiling::pace(call, task, &sides), STAGES)
        .with_tile(task, (sides[0].lines, sides[1].lines));
    (plan.truncates, plan.counters) = (true, Some(call.counters()));
    let units = call.device().compute_units;
    (plan.resident_limit, plan.maps_bytes) = (Some(units), units * schedule::MAPS * schedule::MAP_BYTES);
    let line_bytes = task.depth().next_multiple_of(SIDE) * size_of::<u16>();
    let panels = [0, 1].map(|operand| Panel {
        bytes: if sides[operand].is_copied {
            held_lines(task, operand, sides[operand].lines) * line_bytes
        } else {
            0
        },
        items: 0,
    });
    packing::with_panels(call, task, plan, panels)
        .filter(|plan| plan.least_part().workspace_bytes() <= call.workspace_room())
}

/// Lines that lie across the depth take the room of whole boxes.
fn held_lines(task: &Task, operand: usize, lines: usize) -> usize {
    if [&task.a_lines, &task.b_lines][operand].transposed { lines } else { lines.next_multiple_of(SIDE) }
}
