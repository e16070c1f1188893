//! Large products of floats, from two scaled halves each. A guard on the device has operands that do not suit this
//! split into thirds, in the same launches.

use crate::combine::LONGEST_SUM;
use crate::engines::engine::Engine;
use crate::engines::plan::{Part, Plan, Stage};
use crate::engines::shared::hopper::{self, Size};
use crate::engines::shared::planes::{self, Split};
use crate::engines::shared::{estimate, nvidia, stages, verdict};
use crate::engines::task::{JOB, Task};
use crate::error::Result;
use crate::kernel::{Description, Entry, Kernel, Shape, Target, WIDE, files};
use crate::model::{Matrix, Mirror, Scalar};
use crate::runtime::{Call, Grid, OrBlank};
use crate::settings::Settings;

/// Shallower products gain too little to be worth three more builds, and few pass the guard.
const LEAST_DEPTH: usize = 384;
/// The guard allows for the rounding of its own sums up to this depth.
const _: () = assert!(LONGEST_SUM <= 1 << 16);
/// Of the multiplying alone, over the tensor engine's.
const GAIN: f64 = 1.7;

const SURVEYED_LINES: usize = 16;
/// Sums that the survey follows, a group each.
const SAMPLES: usize = 8;
/// Of a `Line` in `findings.cl`, and of the `Findings`.
const LINE_BYTES: usize = 16;

const HALVES: Split = Split {
    pack: files!(
        "gemm/split/thirds/traits",
        "gemm/split/halves/findings",
        "gemm/split/halves/parts",
        "gemm/split/halves/write",
        "gemm/split/halves/pack"
    ),
    multiply: files!(
        "gemm/split/thirds/sum",
        "gemm/split/halves/findings",
        "gemm/split/halves/parts",
        "gemm/split/halves/unscale",
        "gemm/split/halves/split"
    ),
};
const STAGES: &[Stage] =
    &[Stage::ForTheWhole(survey), Stage::ForTheWhole(judge), stages::PACK, stages::MULTIPLY];

pub static SCALED: Kernel = Kernel::new("scaled", describe);
static KERNELS: [&Kernel; 1] = [&SCALED];

fn describe(on: Target) -> Description {
    let mut kernel = planes::describe(on, Size::Large, HALVES);
    let guard = |name, own| Entry {
        group_size: |_| 512,
        register_limit: Some(64),
        ..Entry::new(name, &[WIDE, JOB, files!("gemm/split/halves/findings"), own])
    };
    let survey = files!(
        "gemm/planes/layout",
        "gemm/gpu/piece",
        "gemm/split/halves/parts",
        "gemm/split/halves/write",
        "gemm/split/halves/reader",
        "gemm/split/halves/sample",
        "gemm/split/halves/survey"
    );
    kernel.preparations.push(guard(c"survey", survey));
    kernel.preparations.push(guard(c"judge", files!("gemm/split/halves/judge")));
    kernel.options.extend([("LINES", SURVEYED_LINES), ("SAMPLES", SAMPLES)]);
    kernel
}

fn survey(call: &mut Call, part: &Part) -> Result<()> {
    let Part { task, plan, workspace } = part;
    let is_one = task.has_one_operand() && task.strides[0] == task.strides[1];
    let a_groups = if is_one { 0 } else { plan.tiles_down * plan.tile_rows / SURVEYED_LINES };
    let groups = SAMPLES + a_groups + plan.tiles_across * plan.tile_columns / SURVEYED_LINES;
    let grid = Grid::moving(task.count * groups, task.count * (task.rows() + task.columns()) * task.depth());
    let program = call.preparation(plan.kernel, c"survey")?;
    let packs = usize::from(plan.workspace_bytes() <= workspace.bytes);
    let (entries, buffer) = (OrBlank(task.entries), workspace.buffer);
    call.launch_before_more(
        program,
        grid,
        &[&task.a_lines, &task.b_lines, &entries, &buffer, part, &a_groups, &groups, &packs],
    )
}

fn judge(call: &mut Call, part: &Part) -> Result<()> {
    let (program, findings) = (call.preparation(part.plan.kernel, c"judge")?, part.workspace.buffer);
    call.launch_before_more(
        program,
        Grid::in_one_piece(part.task.count),
        &[&part.task.depth(), &findings, part],
    )?;
    // A stand-in's would hide that of the engine before it.
    if part.plan.gate == 0 { verdict::note(call, findings) } else { Ok(()) }
}

fn survey_cycles(call: &Call, task: &Task) -> f64 {
    /// What the survey, the judge and a pack that finds nothing to do take with nothing to read.
    const LAUNCHES: f64 = 3.6;
    let costs = &call.device().architecture.costs;
    let lines = task.columns() + if task.has_one_operand() { 0 } else { task.rows() };
    let bytes = task.count * lines * task.depth() * call.precision().element_bytes();
    LAUNCHES * costs.launch + bytes as f64 / (costs.survey_rate * call.device().compute_units as f64)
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
        let is_deep = task.depth() >= LEAST_DEPTH || call.settings().engine.is_some();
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
        plan.findings_bytes = (1 + 2 * lines) * LINE_BYTES;
        (task.count * plan.findings_bytes <= call.workspace_room() / 8).then_some(plan)
    }

    fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        let mut quicker = *plan;
        quicker.pace.rate *= GAIN;
        // The survey has packed them, if they fit.
        if plan.workspace_bytes() <= call.workspace_room() {
            quicker.panels = Default::default();
        }
        survey_cycles(call, task) + estimate::cycles(call, task, &quicker)
    }

    fn cycles_if_turned_away(&self, call: &Call, task: &Task, plan: &Plan) -> Option<f64> {
        Some(survey_cycles(call, task) + estimate::cycles(call, task, plan))
    }
}
