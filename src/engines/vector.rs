//! Packed panels and vector registers, for CPUs.

use super::shared::plan::Panel;
use super::shared::{cpu, packing};
use super::{Engine, Plan, Task};
use crate::kernel::{Description, Entry, Kernel, Shape, Target, files};
use crate::model::Style;
use crate::runtime::Call;
use crate::settings::Settings;

/// Elements of depth that one work-item packs.
const PACK_DEPTH: usize = 256;

static KERNELS: [&Kernel; 1] = [&Kernel::new("vector", |on| {
    let depth = if on.precision.is_double() { 256 } else { 384 };
    let usual = cpu::describe(Target { style: Style::Cpu, ..on }, Some(files!("gemm/cpu/pack")), 64, depth);
    Description {
        is_used: on.style == Style::Cpu,
        // One program has both, because a CPU driver's compiler is slow to start.
        preparations: vec![Entry::new(c"pack", &usual.main.sources)],
        options: [&usual.options[..], &[("PACK_DEPTH", PACK_DEPTH)]].concat(),
        memory: |shape, _| shape.tile_rows() * shape.tile_columns(),
        ..usual
    }
})];

pub struct Vector;

impl Engine for Vector {
    fn name(&self) -> &'static str {
        "vector"
    }

    fn kernels(&self) -> &'static [&'static Kernel] {
        &KERNELS
    }

    fn obstacle(&self, on: Target, _: &Settings) -> Option<&'static str> {
        on.device.emulates_gpu.then_some("the driver cannot run kernels of the cpu style")
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let (bytes, items) =
            (task.depth() * call.precision().value_bytes(), task.depth().div_ceil(PACK_DEPTH));
        let plan = cpu::plan(call, task, kernel, shape);
        packing::with_panels(
            call,
            task,
            plan,
            plan.real_lines().map(|lines| Panel { bytes: lines * bytes, items }),
        )
    }

    fn cycles(&self, _: &Call, _: &Task, plan: &Plan) -> f64 {
        cpu::cycles(plan, 1)
    }
}
