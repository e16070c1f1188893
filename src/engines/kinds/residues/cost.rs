//! How long the engine takes on dense data, which needs the fewest moduli.

use super::{moduli, stages};
use crate::engines::plan::Plan;
use crate::engines::shared::estimate;
use crate::engines::task::Task;
use crate::runtime::Call;

/// A job's ends take as long as so much more depth.
const ENDS: usize = 192;
/// Of the rate for floats, in products of a residue and a limb.
const REBUILDING_SHARE: f64 = 0.24;
/// The engine costs a program of its own, so it has to gain a little.
const HANDICAP: f64 = 1.05;

fn moving(call: &Call, bytes: usize) -> f64 {
    bytes as f64 / (call.device().architecture.costs.memory_rate * call.device().compute_units as f64)
}

/// What the survey and the judge take, and the other launches if they have nothing to do.
pub fn guard_cycles(call: &Call, task: &Task, plan: &Plan) -> f64 {
    const LAUNCHES: f64 = 5.0;
    let lines = task.columns() + if stages::shares_lines(task, plan) { 0 } else { task.rows() };
    LAUNCHES * call.device().architecture.costs.launch
        + moving(call, lines * task.depth() * call.precision().element_bytes())
}

/// The lines that are packed, and the number of parts. Each part packs its own.
fn packed_lines(call: &Call, task: &Task, plan: &Plan) -> (usize, usize) {
    let (mut part, mut down, mut across) = (*plan, 1, 1);
    while part.workspace_bytes() > call.workspace_room() && part.tiles_down * part.tiles_across > 1 {
        let is_taller = part.tiles_down * part.tile_rows > part.tiles_across * part.tile_columns;
        if part.tiles_across == 1 || (is_taller && part.tiles_down > 1) {
            (part.tiles_down, down) = (part.tiles_down.div_ceil(2), 2 * down);
        } else {
            (part.tiles_across, across) = (part.tiles_across.div_ceil(2), 2 * across);
        }
    }
    let lines = task.rows() * across + task.columns() * down;
    (if stages::shares_lines(task, plan) { lines / 2 } else { lines }, down * across)
}

pub fn cycles(call: &Call, task: &Task, plan: &Plan) -> f64 {
    let (precision, costs, units) =
        (call.precision(), &call.device().architecture.costs, call.device().compute_units as f64);
    let (planes, (share, _)) =
        (moduli::counts(precision).start() * precision.parts(), estimate::shares(task, plan));
    let (depth, element_bytes) =
        (task.depth().next_multiple_of(stages::BLOCK_DEPTH), precision.element_bytes());

    let (lines, parts) = packed_lines(call, task, plan);
    let packing = moving(call, lines * depth * (element_bytes + planes));

    let jobs = (planes * plan.tiles_down * plan.tiles_across) as f64 * share;
    let multiplying =
        (jobs / units).ceil() * (plan.tile_rows * plan.tile_columns * (depth + ENDS)) as f64 / plan.pace.rate;

    let elements = task.rows() * task.columns();
    let products = elements as f64 * (planes * moduli::limb_count(precision) as usize) as f64;
    // The planes of C are written and read, and so is C.
    let rebuilding = moving(call, 2 * elements * (element_bytes + planes))
        .max(products / (costs.fma_rates[0] * REBUILDING_SHARE * units));

    let launches = 2.0 * parts as f64 * costs.launch + costs.workspace;
    HANDICAP * (guard_cycles(call, task, plan) + packing + multiplying + rebuilding * share + launches)
}
