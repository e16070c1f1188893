//! How long a plan will take on a GPU, closely enough to rank plans. The architecture gives the figures.

use crate::engines::plan::{Plan, Region};
use crate::engines::task::Task;
use crate::model::{Mirror, Style};
use crate::runtime::Call;

/// Other groups never hide a group's waiting completely.
const BUSY_WEIGHT: f64 = 0.85;
/// The same for the host's time and the memory's, and the multiplying.
const HIDDEN_SHARE: f64 = 0.75;
/// For a group to learn that it is the last at its tile.
const ARRIVING: f64 = 1800.0;

pub fn least_when_split(call: &Call) -> f64 {
    let costs = &call.device().architecture.costs;
    (costs.launch + costs.group_ends).max(costs.host + costs.workspace)
}

/// The time for multiplying, and for something else that goes on meanwhile.
pub fn beside(multiplying: f64, other: f64) -> f64 {
    multiplying + (other - multiplying).max(0.0) * HIDDEN_SHARE
}

/// The share of the tiles, and of each tile's depth, that triangles leave to be done.
pub fn shares(task: &Task, plan: &Plan) -> (f64, f64) {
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
    let least_steps = if is_cpu { 8 } else { LEAST_SPAN.div_ceil(whole.shape.depth) };
    let (tile_share, depth_share) = shares(task, whole);
    let steps = (whole.jobs() * whole.steps_per_group()) as f64 * tile_share * depth_share;
    let costs = &call.device().architecture.costs;
    let launches = usize::from(whole.counters.is_none()) + usize::from(whole.panel_bytes() > 0);
    let multiplying =
        whole.pace.ends + steps * whole.step_cycles() / call.device().compute_units as f64 * BUSY_WEIGHT;
    let at_best = beside(multiplying, costs.host) + costs.workspace + launches as f64 * costs.launch;
    let most = if task.is_batch() || (!is_cpu && at_best >= cycles) {
        1
    } else {
        whole.steps_per_group() / least_steps
    };
    let groups = (whole.jobs() as f64 * tile_share).ceil() as usize;
    let places = call.device().compute_units * whole.pace.resident_groups;
    let fill = |waves: usize, parts: usize| if most > 1 { places * waves / (groups * parts) } else { 0 };
    let counts = if is_cpu {
        [fill(1, 1), 0, 0, 0, 0, 0]
    } else {
        [
            fill(1, 4),
            fill(1, 2),
            if whole.counters.is_some() { fill(3, 4) } else { 0 },
            fill(1, 1),
            fill(2, 1),
            fill(3, 1),
        ]
    };
    let mut last = 1;
    counts.into_iter().map(move |splits| splits.min(most)).filter(move |&splits| {
        let is_new = splits > last;
        last = last.max(splits);
        is_new
    })
}

pub fn cycles(call: &Call, task: &Task, plan: &Plan) -> f64 {
    let (precision, pace, units) = (call.precision(), plan.pace, call.device().compute_units as f64);
    let costs = &call.device().architecture.costs;
    let (tile_share, depth_share) = shares(task, plan);
    let resident = pace.resident_groups as f64;
    // Of the busiest compute unit: its groups and their steps, with so many side by side.
    let load = |side_by_side: f64| {
        let [whole, parts] = [plan.tiles() - plan.tail_tiles(), plan.tail_tiles() * plan.splits]
            .map(|jobs| (jobs as f64 * tile_share / (units * side_by_side)).ceil());
        (whole + parts, whole * plan.steps() as f64 + parts * plan.steps_per_part() as f64)
    };
    let ((groups, all_steps), (waves, chained_steps)) = (load(1.0), load(resident));

    let (step, tile) = (plan.step_cycles(), plan.tile_rows * plan.tile_columns);
    let lone_step = step * pace.lone_slowdown + pace.lone_latency;
    let writing = (tile * precision.element_bytes()) as f64 / pace.write_rate;
    let when_busy = all_steps * depth_share * step + groups * writing + pace.ends;
    let longest_chain = (chained_steps * depth_share).max(plan.steps_per_group() as f64);
    let when_waiting = longest_chain * lone_step + waves * (pace.ends + writing);
    let multiplying = when_waiting.max(BUSY_WEIGHT * when_busy + (1.0 - BUSY_WEIGHT) * when_waiting);

    let [rows, columns, depth, count] =
        [task.rows(), task.columns(), task.depth(), task.count].map(|size| size as f64);
    let elements =
        ((rows + columns) * depth + 2.0 * rows * columns) * if task.c.is_general() { count } else { 0.5 };
    let streaming = elements * precision.element_bytes() as f64 / (costs.stream_rate * units);

    let extra_launch =
        |bytes: usize, rate: f64| if bytes == 0 { 0.0 } else { costs.launch + bytes as f64 / (rate * units) };
    let (finishing, combining) = match plan.finishes_itself() {
        true => (ARRIVING + (plan.splits * tile * precision.value_bytes()) as f64 / costs.finish_rate, 0.0),
        false => (0.0, extra_launch(plan.bytes_of(Region::Partials), costs.combine_rate)),
    };
    let workspace = if plan.workspace_bytes() > 0 { costs.workspace } else { 0.0 };
    beside(multiplying + finishing, streaming.max(costs.host))
        + extra_launch(plan.panel_bytes(), costs.pack_rate)
        + combining
        + workspace
}
