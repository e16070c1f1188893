//! Large products from exact products of bytes, which the Chinese remainder theorem joins. A guard on the device leaves
//! operands that do not suit this to a stand-in.

mod moduli;
mod stages;
pub mod tiles;

use crate::engines::engine::Engine;
use crate::engines::plan::{Pace, Plan};
use crate::engines::shared::packing;
use crate::engines::task::Task;
use crate::kernel::{Kernel, Shape, Target};
use crate::model::{Matrix, Mirror};
use crate::runtime::Call;
use crate::settings::Settings;

/// From here on, in reals, the guard's bound on the error is within that of an FMA loop.
const LEAST_DEPTH: usize = 32;
/// A sum of so many products of bytes fits 31 bits, and the guard allows for the rounding of its own sums.
const MOST_DEPTH: usize = 1 << 15;
const _: () = assert!(crate::combine::LONGEST_SUM <= MOST_DEPTH && 255 * 255 * MOST_DEPTH < 1 << 31);
/// Smaller products save less time than it takes to weigh them.
const LEAST_TERMS: usize = 1 << 26;

/// What the survey and the judge take, and the other three launches if they have nothing to do.
fn guard_cycles(call: &Call, task: &Task, plan: &Plan) -> f64 {
    const LAUNCHES: f64 = 4.0;
    let lines = task.columns() + if stages::shares_lines(task, plan) { 0 } else { task.rows() };
    LAUNCHES * call.device().architecture.costs.launch
        + moving(call, lines * task.depth() * call.precision().element_bytes())
}

fn moving(call: &Call, bytes: usize) -> f64 {
    bytes as f64 / (call.device().architecture.costs.memory_rate * call.device().compute_units as f64)
}

pub struct Residues;

impl Engine for Residues {
    fn name(&self) -> &'static str {
        "residues"
    }

    fn kernels(&self) -> &'static [&'static Kernel] {
        &tiles::KERNELS
    }

    fn obstacle(&self, on: Target, settings: &Settings) -> Option<&'static str> {
        match tiles::fits(on) {
            true => (!settings.tensor_cores).then_some("CLBLAS_TENSOR_CORES is 0"),
            false => {
                Some("it needs work-groups of 256, 32 KB of local memory, and single or double precision")
            }
        }
    }

    fn candidates(&self, call: &Call, task: &Task) -> &'static [&'static Kernel] {
        let terms = task.rows().saturating_mul(task.columns()).saturating_mul(task.depth());
        let is_large = terms >= LEAST_TERMS || call.settings().engine.is_some();
        // The guard would turn away the short lines of a triangle.
        let is_full = |lines: Matrix| lines.is_general() || lines.mirror != Mirror::Zeros;
        let is_apt = is_large
            && task.depth() * call.precision().parts() >= LEAST_DEPTH
            && is_full(task.a_lines)
            && is_full(task.b_lines);
        if is_apt && !task.is_batch() && !task.in_place { tiles::available(call.target()) } else { &[] }
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let pace = Pace::steady(call, tiles::rate(call.target(), kernel), 1);
        let plan = Plan::new(call, task, (kernel, shape), pace, stages::STAGES);
        let plan =
            stages::with_regions(call, task, plan.with_tile(task, (shape.tile_rows(), shape.tile_columns())));
        let has_room = plan.findings_bytes.max(plan.tile_bytes) <= call.workspace_room() / 4;
        packing::with_panels(call, task, plan, plan.panels).filter(|_| has_room)
    }

    fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        /// A job's ends take as long as so much more depth.
        const ENDS: usize = 128;
        let (precision, costs) = (call.precision(), &call.device().architecture.costs);
        let planes = moduli::counts(precision).start() * precision.parts();
        let share =
            if task.c.is_general() { 1.0 } else { 0.5 + 0.5 / plan.tiles_down.min(plan.tiles_across) as f64 };
        let jobs = (planes * plan.tiles_down * plan.tiles_across) as f64 * share;
        let job = (plan.tile_rows * plan.tile_columns * (task.depth() + ENDS)) as f64 / plan.pace.rate;
        let multiplying = (jobs / call.device().compute_units as f64).ceil() * job;

        // Each part packs its own lines.
        let parts = plan.workspace_bytes().div_ceil(call.workspace_room()).next_power_of_two() as f64;
        let lines = task.columns() + if stages::shares_lines(task, plan) { 0 } else { task.rows() };
        let element = precision.element_bytes() + planes;
        let packing = moving(call, lines * task.depth() * element) * parts;
        let rebuilding = moving(call, task.rows() * task.columns() * (element + planes)) * share;
        guard_cycles(call, task, plan)
            + packing
            + multiplying
            + rebuilding
            + 2.0 * parts * costs.launch
            + costs.workspace
    }

    fn cycles_if_turned_away(&self, call: &Call, task: &Task, plan: &Plan) -> Option<f64> {
        Some(guard_cycles(call, task, plan))
    }

    fn needs_stand_in(&self) -> bool {
        true
    }
}
