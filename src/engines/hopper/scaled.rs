//! Large products of floats, from two scaled halves each. A guard on the device sends operands that do not suit
//! this through the tensor engine's code, in the same launches.

use super::{LARGE, packed};
use crate::cl::Mem;
use crate::engines::combine::LONGEST_SUM;
use crate::engines::shared::nvidia::{self, is_hopper};
use crate::engines::shared::{JOB, estimate, packing};
use crate::engines::{Engine, Plan, Task, forced};
use crate::error::Result;
use crate::kernel::{Description, Entry, Kernel, Shape, Target, WIDE, files};
use crate::model::{Matrix, Mirror, Precision};
use crate::runtime::{Call, Grid};
use crate::settings::Settings;

/// Shallower products gain too little to be worth three more builds, and few pass the guard.
const LEAST_DEPTH: usize = 384;
/// The guard allows for the rounding of its own sums up to this depth.
const _: () = assert!(LONGEST_SUM <= 1 << 16);
/// Of the multiplying alone, over the tensor engine's.
const GAIN: f64 = 1.8;

const SURVEYED_LINES: usize = 32;
/// Sums that the survey follows, a group each.
const SAMPLES: usize = 8;
/// Of a `Line` in `findings.cl`, and of the `Findings`.
const LINE_BYTES: usize = 16;
/// Places among the kernel's preparations, after its pack.
const SURVEY: usize = 1;
const JUDGE: usize = 2;

pub static SCALED: Kernel = Kernel::new("scaled", describe);
static KERNELS: [&Kernel; 1] = [&SCALED];

fn is_fit(on: Target) -> bool {
    is_hopper(on) && matches!(on.precision, Precision::Single | Precision::ComplexSingle)
}

fn describe(on: Target) -> Description {
    const FINDINGS: &str = files!("gemm/scaled/findings");
    let own = files!("gemm/scaled/layout", "gemm/scaled/unscale", "gemm/scaled/multiply");
    let mut kernel = packed::describe_around(on, true, &[FINDINGS, own]);
    let halves = files!("gemm/scaled/layout", "gemm/scaled/pack");
    kernel.preparations[0].sources =
        packed::layout(on.precision).pack_entry_with(&[packed::TRAITS, FINDINGS, halves]).sources;
    let guard = |name, own| Entry {
        group_size: |_| 512,
        register_limit: Some(64),
        ..Entry::new(name, &[WIDE, JOB, FINDINGS, own])
    };
    kernel.preparations.push(guard(c"survey", files!("gemm/scaled/sample", "gemm/scaled/survey")));
    kernel.preparations.push(guard(c"judge", files!("gemm/scaled/judge")));
    kernel.options.extend([("LINES", SURVEYED_LINES), ("SAMPLES", SAMPLES)]);
    Description { is_used: kernel.is_used && is_fit(on), ..kernel }
}

fn survey_cycles(call: &Call, task: &Task) -> f64 {
    /// What the two kernels take with nothing to read.
    const LAUNCHES: f64 = 3.0;
    let costs = &call.device().architecture.costs;
    let lines = task.columns() + if task.has_one_operand() { 0 } else { task.rows() };
    let bytes = lines * task.depth() * call.precision().element_bytes();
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
        nvidia::obstacle(settings, is_fit(on), lack)
    }

    fn candidates(&self, call: &Call, task: &Task) -> &'static [&'static Kernel] {
        let is_deep = task.depth() >= LEAST_DEPTH || forced(call.settings()).is_some();
        // The guard would turn away the short lines of a triangle.
        let is_full = |lines: Matrix| lines.is_general() || lines.mirror != Mirror::Zeros;
        let is_apt = is_deep && is_full(task.a_lines) && is_full(task.b_lines);
        if is_apt && !task.is_batch() && !task.in_place { &KERNELS } else { &[] }
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let mut plan = packed::plan(call, task, &LARGE, shape)?;
        let lines = (plan.tiles_down * plan.tile_rows).max(plan.tiles_across * plan.tile_columns);
        (plan.kernel, plan.findings_bytes) = (kernel, (1 + 2 * lines) * LINE_BYTES);
        (plan.findings_bytes <= call.workspace_room() / 8).then_some(plan)
    }

    fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        let mut quicker = *plan;
        quicker.pace.rate *= GAIN;
        survey_cycles(call, task) + estimate::cycles(call, task, &quicker)
    }

    fn is_guarded(&self) -> bool {
        true
    }

    fn cycles_at_worst(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        survey_cycles(call, task) + estimate::cycles(call, task, plan)
    }

    fn survey(&self, call: &mut Call, task: &Task, plan: &Plan, workspace: Mem) -> Result<()> {
        let a_groups =
            if task.has_one_operand() { 0 } else { plan.tiles_down * plan.tile_rows / SURVEYED_LINES };
        let groups = SAMPLES + a_groups + plan.tiles_across * plan.tile_columns / SURVEYED_LINES;
        let (survey, judge) = (call.preparation(plan.kernel, SURVEY)?, call.preparation(plan.kernel, JUDGE)?);
        let grid = call.moving(groups, (task.rows() + task.columns()) * task.depth());
        call.launch_before_more(survey, grid, &[&task.a_lines, &task.b_lines, &workspace, &a_groups])?;
        call.launch_before_more(judge, Grid::in_one_piece(1), &[&task.depth(), &workspace, plan])
    }

    /// The strays are read from the operands themselves.
    fn prepare<'a>(
        &self,
        call: &mut Call,
        task: &Task<'a>,
        plan: &Plan,
        workspace: Mem<'a>,
    ) -> Result<Task<'a>> {
        packing::pack(call, task, plan, workspace).map(|_| *task)
    }
}
