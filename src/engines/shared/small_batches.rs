//! The kernels for a batch of small products, which give each group several tiles. A group of its own would cost such a
//! product far more than its sums do. The figures are cycles, and were fitted on an H100.

use super::{nvidia, stages};
use crate::engines::plan::{Pace, Plan};
use crate::engines::task::{JOB, Task};
use crate::kernel::{Description, Kernel, Shape, Target, WIDE, files};
use crate::model::Style;
use crate::runtime::Call;

/// With FMAs. The shape's tile is the largest that a team takes, and its step is one square.
pub fn describe_teams(on: Target) -> Description {
    // A square's columns must be as many as its rows, also where the architecture limits the width.
    let [.., most_width] = on.device.architecture.shape_limits;
    let width = (on.by_size([4, 2, 2]) * on.precision.parts()).min(most_width);
    let side = width / on.precision.parts();
    let own = files!("gemm/gpu/layout", "gemm/gpu/put_sums", "gemm/batch/squares", "gemm/batch/teams");
    Description {
        is_used: on.is_gpu_style(),
        shape: [8, 8, 1, side, width, width],
        memory: |shape, _| 2 * shape.group_size() * shape.held_reals(),
        shrunk: Shape::with_half_the_items,
        ..Description::new(Target { style: Style::Gpu, ..on }, c"multiply", &[WIDE, JOB, own])
    }
}

const WARPS: usize = 2;

/// With `mma.sync` on halves. The shape is that of one warp.
pub fn describe_warps(on: Target, is_used: bool) -> Description {
    let own = files!("gemm/gpu/put_sums", "gemm/mma/instructions", "gemm/batch/squares", "gemm/batch/warps");
    let sources = [files!("gemm/batch/layout"), nvidia::WARP, own];
    let mut description = nvidia::describe(on, is_used, [8, 4, 1, 8, 16, 4], &sources);
    description.main.group_size = |shape| WARPS * shape.group_size();
    description
}

/// What a group does.
struct Work {
    tile: (usize, usize),
    tiles: usize,
    /// A compute unit's time for the group's two ends, and for one step of the shape's depth.
    ends: f64,
    step: f64,
    /// Such steps for each wait for memory.
    steps_in_a_fetch: usize,
}

fn plan(call: &Call, task: &Task, kernel: (&'static Kernel, Shape), work: Work) -> Option<Plan> {
    const RESIDENT_GROUPS: usize = 10;
    let (shape, tiles) = (kernel.1, work.tiles as f64);
    let terms = shape.tile_rows() * shape.tile_columns() * shape.depth;
    let tile_bytes = work.tile.0 * work.tile.1 * call.precision().element_bytes();
    // A pace takes each job for a group.
    let pace = Pace {
        lone_slowdown: tiles,
        lone_latency: call.device().architecture.costs.step_latency / work.steps_in_a_fetch as f64,
        write_rate: tile_bytes as f64 * tiles / work.ends,
        ..Pace::steady(call, terms as f64 * tiles / work.step, RESIDENT_GROUPS * work.tiles)
    };
    let mut plan = Plan::new(call, task, kernel, pace, stages::FROM_OPERANDS).with_tile(task, work.tile);
    plan.resident_limit = Some(plan.jobs().div_ceil(work.tiles));
    // The kernels count in 32 bits.
    let is_countable = plan.jobs().max(task.rows()).max(task.columns()).max(task.depth()) < 1 << 30;
    // A batch cannot be halved along its depth, so one with too many of these short steps is left to other kernels.
    (is_countable && call.device().allows_turns(plan.loop_turns(task))).then_some(plan)
}

/// `cycles` for A and B, and for C, with `more` wherever the squares are not aligned.
fn slowed(task: &Task, side: usize, cycles: [f64; 2], more: [f64; 2]) -> [f64; 2] {
    let is_aligned = [task.aligned_to(side) == [true; 2], task.is_c_aligned_to(side)];
    [0, 1].map(|index| cycles[index] + if is_aligned[index] { 0.0 } else { more[index] })
}

pub fn plan_teams(call: &Call, task: &Task, kernel: (&'static Kernel, Shape)) -> Option<Plan> {
    let (precision, shape) = (call.precision(), kernel.1);
    let side = shape.item_columns;
    // Steps of one square would waste half of each access to a line that runs along the depth.
    let least = task.depth().div_ceil(side).min(2);
    let items = |lines: usize, most: usize| {
        let tiles = lines.div_ceil(most * side);
        lines.div_ceil(tiles * side).max(least).min(most)
    };
    let (down, across) = (items(task.rows(), shape.group_rows), items(task.columns(), shape.group_columns));

    // These are for 64 work-items.
    let [fetching, ends] =
        slowed(task, side, [55.0 * side as f64, 180.0 + 60.0 * side as f64], [300.0, 200.0]);
    let rate = call.device().architecture.costs.fma_rates[usize::from(precision.is_double())];
    let multiplying = (64 * shape.held_reals() * shape.width) as f64 / rate;
    // Neighbours' vectors of over 16 bytes meet in the banks of local memory.
    let for_a_byte = if shape.width * precision.real_bytes() > 16 { 1.5 } else { 0.6 };
    let sharing = (shape.held_reals() * precision.real_bytes()) as f64 * for_a_byte;
    let (steps_in_a_fetch, size) = (down.min(across), shape.group_size() as f64 / 64.0);
    let work = Work {
        tile: (down * side, across * side),
        tiles: shape.group_size() / (down * across),
        ends: ends * size,
        step: (multiplying + sharing + fetching / steps_in_a_fetch as f64) * size,
        steps_in_a_fetch,
    };
    plan(call, task, kernel, work)
}

pub fn plan_warps(call: &Call, task: &Task, kernel: (&'static Kernel, Shape)) -> Option<Plan> {
    let tile = (kernel.1.tile_rows(), kernel.1.tile_columns());
    let held_lines = task.rows().next_multiple_of(tile.0) + task.columns().next_multiple_of(tile.1);
    let filled = (task.rows() + task.columns()) as f64 / held_lines as f64;
    let [step, ends] = slowed(task, kernel.1.width, [120.0 + 220.0 * filled, 350.0], [80.0, 400.0]);
    let work = Work { tile, tiles: WARPS, ends, step, steps_in_a_fetch: 1 };
    let mut plan = plan(call, task, kernel, work)?;
    plan.truncates = true;
    Some(plan)
}
