//! Large products of floats, from two scaled halves each. A guard on the device has operands that do not suit this
//! split into thirds, in the same launches.

use crate::combine::LONGEST_SUM;
use crate::engines::engine::Engine;
use crate::engines::plan::{Part, Plan, Stage};
use crate::engines::shared::hopper::{self, Size};
use crate::engines::shared::planes::{self, Split};
use crate::engines::shared::{nvidia, stages, verdict};
use crate::engines::task::{JOB, Task};
use crate::error::Result;
use crate::kernel::{Description, Entry, Kernel, Shape, Target, WIDE, files};
use crate::model::{Matrix, Mirror, Scalar};
use crate::runtime::{Call, Grid, OrBlank};
use crate::settings::Settings;

/// In reals. Shallower products gain too little to be worth three more builds, and few pass the guard.
const LEAST_DEPTH: usize = 384;
/// The guard allows for the rounding of its own sums up to this depth.
const _: () = assert!(LONGEST_SUM <= 1 << 16);

const SURVEYED_LINES: usize = 16;
/// Sums that the survey follows, a group each.
const SAMPLES: usize = 8;
/// The groups that take a first look at each operand.
const SCOUTS: usize = 2;
/// Of a `Line` in `findings.cl`, and of the `Findings`.
const LINE_BYTES: usize = 16;
const FINDINGS_BYTES: usize = 16 * (3 + 2 * SCOUTS);

const HALVES: Split = Split {
    pack: files!(
        "gemm/split/thirds/traits",
        "gemm/split/halves/findings",
        "gemm/split/halves/judge",
        "gemm/split/halves/parts",
        "gemm/split/halves/pack"
    ),
    multiply: files!(
        "gemm/split/thirds/sum",
        "gemm/split/halves/findings",
        "gemm/split/halves/parts",
        "gemm/split/halves/unscale",
        "gemm/split/halves/split"
    ),
    packing: 0.72,
    gain: 1.66,
};
const STAGES: &[Stage] = &[
    Stage::ForTheWhole(scout),
    Stage::ForTheWhole(survey),
    planes::PACK,
    Stage::ForEachPart(note_verdict),
    stages::MULTIPLY,
];

pub static SCALED: Kernel = Kernel::new("scaled", describe);
static KERNELS: [&Kernel; 1] = [&SCALED];

fn describe(on: Target) -> Description {
    let mut kernel = planes::describe(on, Size::Large, HALVES);
    let shared = files!("gemm/split/halves/findings", "gemm/split/halves/judge", "gemm/split/halves/tally");
    let guard = |name, own| Entry {
        group_size: |_| 512,
        register_limit: Some(64),
        ..Entry::new(name, &[WIDE, JOB, planes::READING, shared, own])
    };
    let survey = files!("gemm/split/halves/sample", "gemm/split/halves/survey");
    kernel.preparations.push(guard(c"scout", files!("gemm/split/halves/scout")));
    kernel.preparations.push(guard(c"survey", survey));
    kernel.options.extend([("LINES", SURVEYED_LINES), ("SAMPLES", SAMPLES), ("SCOUTS", SCOUTS)]);
    kernel
}

fn scout(call: &mut Call, part: &Part) -> Result<()> {
    let Part { task, plan, workspace } = part;
    call.launch_before_more(
        call.preparation(plan.kernel, c"scout")?,
        Grid::in_one_piece(task.count * 2 * SCOUTS),
        &[&task.a_lines, &task.b_lines, &OrBlank(task.entries), &workspace.buffer, part],
    )
}

fn survey(call: &mut Call, part: &Part) -> Result<()> {
    let Part { task, plan, workspace } = part;
    let is_one = task.has_one_operand() && task.strides[0] == task.strides[1];
    let a_groups = if is_one { 0 } else { plan.tiles_down * plan.tile_rows / SURVEYED_LINES };
    let groups = SAMPLES + a_groups + plan.tiles_across * plan.tile_columns / SURVEYED_LINES;
    call.launch_before_more(
        call.preparation(plan.kernel, c"survey")?,
        Grid::moving(task.count * groups, task.count * (task.rows() + task.columns()) * task.depth()),
        &[&task.a_lines, &task.b_lines, &OrBlank(task.entries), &workspace.buffer, part, &a_groups, &groups],
    )
}

fn note_verdict(call: &mut Call, part: &mut Part) -> Result<()> {
    // A stand-in's would hide that of the engine before it.
    if part.plan.gate == 0 { verdict::note(call, part.workspace.buffer) } else { Ok(()) }
}

/// What the guard's launches take if they read next to nothing.
fn scouting_cycles(call: &Call) -> f64 {
    const LAUNCHES: f64 = 2.6;
    LAUNCHES * call.device().architecture.costs.launch
}

fn survey_cycles(call: &Call, task: &Task) -> f64 {
    let costs = &call.device().architecture.costs;
    let lines = task.columns() + if task.has_one_operand() { 0 } else { task.rows() };
    let bytes = task.count * lines * task.depth() * call.precision().element_bytes();
    costs.launch + bytes as f64 / (costs.survey_rate * call.device().compute_units as f64)
}

pub struct Scaled;

impl Engine for Scaled {
    fn name(&self) -> &'static str {
        "scaled"
    }

    fn kernels(&self) -> &'static [&'static Kernel] {
        &KERNELS
    }

    fn obstacle(&self, on: Target, settings: &Settings) -> Option<&'static str> {
        let lack = "it needs an NVIDIA GPU of compute capability 9.0, and single precision";
        nvidia::obstacle(settings, planes::has_tile(on), lack)
    }

    fn candidates(&self, call: &Call, task: &Task) -> &'static [&'static Kernel] {
        let is_deep =
            task.depth() * call.precision().parts() >= LEAST_DEPTH || call.settings().engine.is_some();
        // The guard would turn away the short lines of a triangle.
        let is_full = |lines: Matrix| lines.is_general() || lines.mirror != Mirror::Zeros;
        let is_apt = is_deep && is_full(task.a_lines) && is_full(task.b_lines);
        // With an alpha of zero the operands must not count, and entries have alphas of their own.
        let has_terms = task.entries.is_null() && task.scalars[0] != Scalar::ZERO;
        if is_apt && has_terms && !task.in_place { &KERNELS } else { &[] }
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let mut plan = hopper::plan(call, task, (kernel, shape), (Size::Large, planes::LAYOUT), STAGES)?;
        let lines = (plan.tiles_down * plan.tile_rows).max(plan.tiles_across * plan.tile_columns);
        // Three steps of thirds are as deep as two of halves.
        plan.step_multiple = 3;
        plan.findings_bytes = FINDINGS_BYTES + 2 * lines * LINE_BYTES;
        (task.count * plan.findings_bytes <= call.workspace_room() / 8).then_some(plan)
    }

    fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        scouting_cycles(call) + survey_cycles(call, task) + HALVES.cycles(call, task, plan)
    }

    fn cycles_if_turned_away(&self, call: &Call, task: &Task, plan: &Plan) -> Option<f64> {
        Some(scouting_cycles(call) + planes::THIRDS.cycles(call, task, plan))
    }
}
