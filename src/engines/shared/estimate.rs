//! How long a plan will take on a GPU, closely enough to rank plans. The architecture gives the figures.

use super::plan::Plan;
use super::task::Task;
use crate::model::{Mirror, Style};
use crate::runtime::Call;

/// Other groups never hide a group's waiting completely.
const BUSY_WEIGHT: f64 = 0.85;

/// How a kernel keeps a compute unit busy.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// Multiply-adds of reals in a cycle, with enough groups.
    pub rate: f64,
    /// Groups that run at one time.
    pub resident_groups: usize,
    /// Whether a group by itself never waits for memory.
    pub fetches_far_ahead: bool,
}

pub fn least_when_split(call: &Call) -> f64 {
    let costs = &call.device().architecture.costs;
    costs.launch + costs.group_ends
}

fn step_cycles(plan: &Plan) -> f64 {
    (plan.shape.tile_rows() * plan.shape.tile_columns() * plan.shape.stint) as f64 / plan.pace.rate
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
    let is_cpu = whole.style == Style::Cpu;
    let least_steps = if is_cpu { 8 } else { LEAST_SPAN.div_ceil(whole.shape.stint) };
    let (tile_share, depth_share) = shares(task, whole);
    let steps = (whole.groups() * whole.steps_per_group()) as f64 * tile_share * depth_share;
    let at_best = least_when_split(call)
        + steps * step_cycles(whole) / call.device().compute_units as f64 * BUSY_WEIGHT;
    let most = if task.is_batch() || (!is_cpu && at_best >= cycles) {
        1
    } else {
        whole.steps_per_group() / least_steps
    };
    let groups = (whole.groups() as f64 * tile_share).ceil() as usize;
    let places = call.device().compute_units * whole.pace.resident_groups;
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
    let costs = &call.device().architecture.costs;
    let (tile_share, depth_share) = shares(task, plan);
    let steps = plan.steps_per_group() as f64;
    let groups_per_unit = (plan.groups() as f64 * tile_share / units).ceil();
    let waves = (groups_per_unit / plan.pace.resident_groups as f64).ceil();

    let step = step_cycles(plan);
    let lone_step = match plan.pace.fetches_far_ahead {
        true => step,
        // Fewer than four warps cannot keep a compute unit busy.
        false => costs.step_latency + step * (128.0 / shape.group_size() as f64).max(1.0),
    };
    let writing = (plan.tile_rows * plan.tile_columns * precision.element_bytes()) as f64 / costs.write_rate;
    let when_busy = groups_per_unit * (steps * depth_share * step + writing) + costs.group_ends;
    let when_waiting =
        (waves * depth_share).max(1.0) * steps * lone_step + waves * (costs.group_ends + writing);
    let multiplying = when_waiting.max(BUSY_WEIGHT * when_busy + (1.0 - BUSY_WEIGHT) * when_waiting);

    let extra_launch =
        |bytes: usize, rate: f64| if bytes == 0 { 0.0 } else { costs.launch + bytes as f64 / (rate * units) };
    multiplying
        + extra_launch(plan.panel_bytes(), costs.pack_rate)
        + extra_launch(plan.partial_bytes(), costs.combine_rate)
}
