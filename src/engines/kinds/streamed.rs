//! Floats on Hopper's tensor cores, straight from the operands: the kernel splits them into thirds as they arrive.

use crate::device::Costs;
use crate::engines::engine::Engine;
use crate::engines::plan::{Pace, Plan, Region};
use crate::engines::shared::{nvidia, stages};
use crate::engines::task::Task;
use crate::kernel::{Description, Entry, Kernel, Shape, Target, files};
use crate::model::Precision;
use crate::runtime::Call;
use crate::settings::Settings;

/// Of the tensor engine's rate.
const SHARE: f64 = 0.66;
/// In multiply-adds of reals for each element of C. Shallower products gain too little to be worth its build, unless they are a batch.
const LEAST_DEPTH: usize = 288;
const ENDS: f64 = 7000.0;
/// How many times as long a step takes if an operand is off the bounds of 16 bytes.
const NARROWING: f64 = 1.13;

static STREAMED: Kernel = Kernel::new("streamed", describe);
static KERNELS: [&Kernel; 1] = [&STREAMED];

fn has_cores(on: Target) -> bool {
    nvidia::is_hopper(on) && matches!(on.precision, Precision::Single | Precision::ComplexSingle)
}

fn describe(on: Target) -> Description {
    let width = 2 * on.precision.parts();
    let sources = [
        nvidia::WARP,
        nvidia::STINTS,
        files!("gemm/nvidia/shelf", "gemm/mma/instructions", "gemm/streamed/layout"),
        files!(
            "gemm/hopper/signals",
            "gemm/hopper/ring",
            "gemm/hopper/wgmma",
            "gemm/hopper/widened",
            "gemm/streamed/instructions"
        ),
        files!("gemm/streamed/fetch", "gemm/streamed/octet", "gemm/streamed/check", "gemm/streamed/fmas"),
        files!("gemm/streamed/rows", "gemm/streamed/columns", "gemm/streamed/multiply"),
    ];
    let usual = nvidia::describe(on, has_cores(on), [4, 64, 32 / width, 2, 32, width], &sources);
    Description {
        // A third warpgroup splits A.
        main: Entry {
            group_size: |shape| shape.group_size() + 128,
            register_limit: Some(168),
            ..nvidia::with_wgmma(usual.main)
        },
        options: vec![("STAGES", 4), ("ON_HOPPER", 1)],
        ..usual
    }
}

pub struct Streamed;

impl Engine for Streamed {
    fn name(&self) -> &'static str {
        "streamed"
    }

    fn kernels(&self) -> &'static [&'static Kernel] {
        &KERNELS
    }

    fn obstacle(&self, on: Target, settings: &Settings) -> Option<&'static str> {
        let lack = "it needs an NVIDIA GPU of compute capability 9.0, and single precision";
        nvidia::obstacle(settings, has_cores(on), lack)
    }

    fn candidates(&self, call: &Call, task: &Task) -> &'static [&'static Kernel] {
        let is_apt = task.is_plain() && [task.a_lines, task.b_lines].iter().all(nvidia::is_within_32_bits);
        let is_deep =
            task.depth() * call.precision().parts().pow(2) >= LEAST_DEPTH || call.settings().engine.is_some();
        if is_apt && (is_deep || task.is_batch()) { &KERNELS } else { &[] }
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let precision = call.precision();
        let is_aligned = task.aligned_to(16 / precision.element_bytes()) == [true; 2];
        let rate = Costs::rate_for(call.device().architecture.costs.tensor_rates, precision) * SHARE;
        let pace =
            Pace { ends: ENDS, ..Pace::steady(call, if is_aligned { rate } else { rate / NARROWING }, 1) };
        let mut plan = Plan::new(call, task, (kernel, shape), pace, stages::FROM_OPERANDS);
        plan.counters = Some(call.counters());
        (plan.bytes_of(Region::Partials) <= call.workspace_room()).then_some(plan)
    }

    fn is_proved_on_dense_data(&self) -> bool {
        true
    }
}
