//! The tensor cores of NVIDIA's Hopper GPUs, and local memory beyond the usual. Floats are split into thirds, and doubles and
//! halves are multiplied as they are.

pub mod doubles;
pub mod halves;

use crate::engines::engine::Engine;
use crate::engines::plan::Plan;
use crate::engines::shared::hopper::{self, Size};
use crate::engines::shared::nvidia::{self, is_hopper};
use crate::engines::shared::{planes, stages};
use crate::engines::task::Task;
use crate::kernel::{Description, Kernel, Shape, Target};
use crate::model::Precision;
use crate::runtime::Call;
use crate::settings::Settings;

pub static LARGE: Kernel = Kernel::new("tensor", |on| describe(on, Size::Large));
static SMALL: Kernel = Kernel::new("tensor_small", |on| describe(on, Size::Small));
static KERNELS: [&Kernel; 4] = [&LARGE, &SMALL, &halves::REALIGN, &doubles::STRUCTURED];

fn describe(on: Target, size: Size) -> Description {
    match on.precision {
        Precision::Half => {
            let only = halves::describe(on);
            Description { is_used: only.is_used && size == Size::Large, ..only }
        }
        precision if precision.is_double() => doubles::describe(on, size == Size::Large, false),
        _ => planes::describe(on, size, planes::THIRDS),
    }
}

pub struct Tensor;

impl Engine for Tensor {
    fn name(&self) -> &'static str {
        "tensor"
    }

    fn kernels(&self) -> &'static [&'static Kernel] {
        &KERNELS
    }

    fn obstacle(&self, on: Target, settings: &Settings) -> Option<&'static str> {
        nvidia::obstacle(
            settings,
            is_hopper(on) || planes::has_tile(on),
            "it needs an NVIDIA GPU of compute capability 9.0",
        )
    }

    fn supersedes(&self) -> Option<&'static str> {
        Some("portable")
    }

    fn candidates(&self, call: &Call, task: &Task) -> &'static [&'static Kernel] {
        match call.precision() {
            Precision::Half if halves::can_take(task) => &KERNELS[..1],
            Precision::Half => &[],
            precision if precision.is_double() => doubles::candidates(call, task),
            _ => &KERNELS[..2],
        }
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let size = if *kernel == LARGE { Size::Large } else { Size::Small };
        let layout = match call.precision() {
            Precision::Half => return halves::plan(call, task, (kernel, shape)),
            precision if precision.is_double() => return doubles::plan(call, task, (kernel, shape)),
            _ => planes::LAYOUT,
        };
        hopper::plan(
            call,
            task,
            (kernel, shape),
            (size, layout),
            &[planes::PACK, stages::MULTIPLY, stages::COMBINE],
        )
    }

    fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        let cycles = match call.precision() {
            Precision::Half => halves::cycles,
            precision if precision.is_double() => doubles::cycles,
            _ => return planes::THIRDS.cycles(call, task, plan),
        };
        cycles(call, task, plan)
    }
}
