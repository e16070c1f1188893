//! Packed panels and vector registers, for CPUs.

use crate::engines::engine::Engine;
use crate::engines::plan::{Panel, Plan};
use crate::engines::shared::{cpu, cpu_plan, packing};
use crate::engines::task::Task;
use crate::kernel::{Description, Entry, Kernel, Shape, Target, files};
use crate::model::Style;
use crate::runtime::Call;
use crate::settings::Settings;

/// Elements of depth that one work-item packs.
const PACK_DEPTH: usize = 256;

static KERNELS: [&Kernel; 1] = [&Kernel::new("vector", |on| {
    let usual = cpu::describe(Target { style: Style::Cpu, ..on }, Some(files!("gemm/cpu/pack")));
    Description {
        is_used: on.style == Style::Cpu,
        // One program has both, because a CPU driver's compiler is slow to start.
        preparations: vec![Entry::new(c"pack", &usual.main.sources)],
        options: [&usual.options[..], &[("PACK_DEPTH", PACK_DEPTH)]].concat(),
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
        let plan = cpu_plan::plan(call, task, kernel, shape, true);
        packing::with_panels(
            call,
            task,
            plan,
            [plan.tile_rows, plan.tile_columns].map(|lines| Panel { bytes: lines * bytes, items }),
        )
    }

    fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        cpu_plan::cycles(call, task, plan)
    }
}
