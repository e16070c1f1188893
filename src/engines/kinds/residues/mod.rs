//! Large products from exact products of bytes, which the Chinese remainder theorem joins. A guard on the device leaves
//! operands that do not suit this to a stand-in.

mod cost;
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
/// Where the workspace would need shallower pieces than half of this, another engine does better.
const LEAST_HALVED_DEPTH: usize = 512;
/// Smaller products save too little time to be worth a build.
const LEAST_TERMS: usize = 1 << 28;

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
        let tiles = tiles::available(call.target());
        match is_apt && !task.is_batch() && !task.in_place {
            false => &[],
            // The slower tiles run only when they are asked for.
            true if call.settings().gemm_kernel.is_some() => tiles,
            true => &tiles[..1],
        }
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let pace = Pace::steady(call, tiles::rate(call.target(), kernel), 1);
        let plan = Plan::new(call, task, (kernel, shape), pace, stages::STAGES);
        let plan =
            stages::with_regions(call, task, plan.with_tile(task, (shape.tile_rows(), shape.tile_columns())));
        let has_room = plan.findings_bytes.max(plan.tile_bytes) <= call.workspace_room() / 4;
        packing::with_panels(call, task, plan, plan.panels).filter(|plan| {
            has_room && (task.depth() > LEAST_HALVED_DEPTH || !packing::is_too_deep(call, task, plan))
        })
    }

    fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        cost::cycles(call, task, plan)
    }

    fn cycles_if_turned_away(&self, call: &Call, task: &Task, plan: &Plan) -> Option<f64> {
        Some(cost::guard_cycles(call, task, plan))
    }

    fn needs_stand_in(&self) -> bool {
        true
    }
}
