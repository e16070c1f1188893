//! What only NVIDIA's Hopper GPUs have: a copy engine that feeds the tensor cores, and `wgmma`.
//! `docs/internals/gemm.md` has the methods.

mod mapped;
mod packed;
mod scaled;
#[cfg(test)]
mod tests;

pub use scaled::Scaled;

use super::shared::nvidia::{self, is_hopper};
use super::shared::packing;
use super::{Engine, Plan, Task};
use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, Target};
use crate::model::Precision;
use crate::runtime::Call;
use crate::settings::Settings;

static LARGE: Kernel = Kernel::new("tensor", |on| describe(on, &LARGE));
static MEDIUM: Kernel = Kernel::new("tensor_medium", |on| describe(on, &MEDIUM));
static SMALL: Kernel = Kernel::new("tensor_small", |on| describe(on, &SMALL));
static KERNELS: [&Kernel; 4] = [&LARGE, &MEDIUM, &SMALL, &mapped::REALIGN];

fn is_mapped(precision: Precision) -> bool {
    precision == Precision::Half
}

fn describe(on: Target, kernel: &'static Kernel) -> Description {
    if is_mapped(on.precision) { mapped::describe(on, kernel) } else { packed::describe(on, kernel) }
}

pub struct Hopper;

impl Engine for Hopper {
    fn name(&self) -> &'static str {
        "tensor"
    }

    fn kernels(&self) -> &'static [&'static Kernel] {
        &KERNELS
    }

    fn obstacle(&self, on: Target, settings: &Settings) -> Option<&'static str> {
        nvidia::obstacle(settings, is_hopper(on), "it needs an NVIDIA GPU of compute capability 9.0")
    }

    fn supersedes(&self) -> Option<&'static str> {
        Some("portable")
    }

    fn candidates(&self, call: &Call, task: &Task) -> &'static [&'static Kernel] {
        if is_mapped(call.precision()) { mapped::candidates(task) } else { &packed::CANDIDATES }
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let plan = if is_mapped(call.precision()) { mapped::plan } else { packed::plan };
        plan(call, task, kernel, shape)
    }

    fn prepare<'a>(
        &self,
        call: &mut Call,
        task: &Task<'a>,
        plan: &Plan,
        workspace: Mem<'a>,
    ) -> Result<Task<'a>> {
        match is_mapped(call.precision()) {
            true if plan.panel_bytes() == 0 => Ok(*task),
            true => mapped::realign(call, task, plan, workspace),
            false => packing::pack(call, task, plan, workspace),
        }
    }
}
