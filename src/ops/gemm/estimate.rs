//! How long a plan will take, closely enough to rank plans. The GPU figures were fitted to an H200.

use super::plan::Plan;
use super::task::Task;
use crate::kernel::Kernel;
use crate::model::{Engine, Mirror, Precision, Style};
use crate::runtime::Call;

// Times are in cycles, and rates in bytes a cycle for one compute unit.
const LAUNCH: f64 = 13000.0;
/// From a group's start to its first step, and from its last step to its end.
const GROUP_ENDS: f64 = 6000.0;
/// The wait for memory in each step of a portable or direct kernel, which other groups may hide.
const STEP_LATENCY: f64 = 500.0;
pub const LEAST_WHEN_SPLIT: f64 = LAUNCH + GROUP_ENDS;
const PACK_RATE: f64 = 8.5;
const COMBINE_RATE: f64 = 18.0;
const WRITE_RATE: f64 = 21.0;
/// Other groups never hide a group's waiting completely.
const BUSY_WEIGHT: f64 = 0.85;

/// Groups that a compute unit runs at one time.
fn resident_groups(call: &Call, plan: &Plan) -> usize {
    const REGISTERS: usize = 1 << 16;
    let shape = plan.shape;
    let held = shape.item_rows * shape.item_columns * shape.width * call.precision().real_bytes() / 4;
    match plan.kernel {
        _ if plan.kernel.style_in(call.style()) == Style::Cpu => 1,
        Kernel::TensorSmall if call.precision().is_double() => 2,
        Kernel::Tensor | Kernel::TensorSmall => 1,
        _ => (REGISTERS / (shape.group_size() * (64 + held * 3 / 2))).max(1),
    }
}

/// Multiply-adds of reals in a cycle, on a compute unit that has enough groups.
fn rate(precision: Precision, plan: &Plan) -> f64 {
    let shape = plan.shape;
    match (plan.kernel, precision) {
        (Kernel::Tensor, Precision::Half) => 1400.0,
        (Kernel::Tensor, _) if precision.is_double() => 125.0,
        (Kernel::TensorSmall, _) if precision.is_double() => 112.0,
        (Kernel::Tensor, _) => 300.0,
        (Kernel::TensorSmall, _) => 222.0,
        _ => {
            // A work-item also spends instructions on local memory, and a direct one on its bounds.
            let (rows, columns) = ((shape.item_rows * shape.width) as f64, shape.item_columns as f64);
            let feeding = (shape.tile_rows() + shape.tile_columns()) as f64 / shape.group_size() as f64;
            let other = (rows + columns) * 3.6 + if plan.kernel.is_packed() { 0.0 } else { feeding * 15.0 };
            let scale = if precision.is_double() { 108.0 } else { 188.0 };
            scale * rows * columns / (rows * columns + other)
        }
    }
}

fn step_cycles(call: &Call, plan: &Plan) -> f64 {
    (plan.shape.tile_rows() * plan.shape.tile_columns() * plan.shape.depth) as f64
        / rate(call.precision(), plan)
}

/// The share of the tiles, and of each tile's depth, that triangles leave to be done.
fn shares(task: &Task, plan: &Plan) -> (f64, f64) {
    let triangle = 0.5 + 0.5 / plan.tiles_down.min(plan.tiles_across) as f64;
    let skips_depth =
        [task.a_lines, task.b_lines].iter().any(|lines| !lines.is_general() && lines.mirror == Mirror::Zeros);
    (if task.c.is_general() { 1.0 } else { triangle }, if skips_depth { triangle } else { 1.0 })
}

/// Numbers of splits that would give idle compute units something to do, and might beat `cycles`.
pub fn promising_splits(
    call: &Call,
    task: &Task,
    whole: &Plan,
    cycles: f64,
) -> impl Iterator<Item = usize> + use<> {
    const LEAST_SPAN: usize = 64;
    let is_cpu = whole.kernel.style_in(call.style()) == Style::Cpu;
    let least_steps = if is_cpu { 8 } else { LEAST_SPAN.div_ceil(whole.shape.depth) };
    let (tile_share, depth_share) = shares(task, whole);
    let steps = (whole.groups() * whole.steps_per_group()) as f64 * tile_share * depth_share;
    let at_best = LEAST_WHEN_SPLIT
        + steps * step_cycles(call, whole) / call.device().compute_units as f64 * BUSY_WEIGHT;
    let most = if task.is_batch() || (!is_cpu && at_best >= cycles) {
        1
    } else {
        whole.steps_per_group() / least_steps
    };
    let groups = (whole.groups() as f64 * tile_share).ceil() as usize;
    let places = call.device().compute_units * resident_groups(call, whole);
    let fill = |waves: usize, parts: usize| places * waves / (groups * parts);
    let counts = if is_cpu {
        [fill(1, 1), 0, 0, 0, 0]
    } else {
        [fill(1, 4), fill(1, 2), fill(1, 1), fill(2, 1), fill(3, 1)]
    };
    counts.into_iter().map(move |splits| splits.min(most)).filter(|splits| *splits > 1)
}

pub fn cycles(call: &Call, task: &Task, plan: &Plan) -> f64 {
    let (precision, shape, units) = (call.precision(), plan.shape, call.device().compute_units as f64);
    if plan.kernel.style_in(call.style()) == Style::Cpu {
        // Any split that gives an idle core work is worth making.
        return f64::MAX / plan.splits as f64;
    }
    let (tile_share, depth_share) = shares(task, plan);
    let steps = plan.steps_per_group() as f64;
    let groups_per_unit = (plan.groups() as f64 * tile_share / units).ceil();
    let waves = (groups_per_unit / resident_groups(call, plan) as f64).ceil();

    let step = step_cycles(call, plan);
    let lone_step = match plan.kernel.engine() {
        Some(Engine::Tensor) => step,
        // Fewer than four warps cannot keep a compute unit busy.
        _ => STEP_LATENCY + step * (128.0 / shape.group_size() as f64).max(1.0),
    };
    let writing = (plan.tile_rows * plan.tile_columns * precision.element_bytes()) as f64 / WRITE_RATE;
    let when_busy = groups_per_unit * (steps * depth_share * step + writing) + GROUP_ENDS;
    let when_waiting = (waves * depth_share).max(1.0) * steps * lone_step + waves * (GROUP_ENDS + writing);
    let multiplying = when_waiting.max(BUSY_WEIGHT * when_busy + (1.0 - BUSY_WEIGHT) * when_waiting);

    let extra_launch =
        |bytes: usize, rate: f64| if bytes == 0 { 0.0 } else { LAUNCH + bytes as f64 / (rate * units) };
    multiplying
        + extra_launch(plan.panel_bytes(), PACK_RATE)
        + extra_launch(plan.partial_bytes(), COMBINE_RATE)
}
