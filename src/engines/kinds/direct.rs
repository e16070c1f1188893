//! One launch straight from the operands: on a GPU for small and skinny products, on a CPU for all but large ones,
//! and for any when there is no workspace.

use crate::engines::engine::Engine;
use crate::engines::plan::{Pace, Plan};
use crate::engines::shared::{cpu, cpu_plan, estimate, fma, small_batches, stages};
use crate::engines::task::{JOB, Task};
use crate::kernel::{Description, Kernel, Shape, Target, WIDE, files};
use crate::model::{Precision, Style};
use crate::runtime::Call;

/// Takes symmetric and triangular operands too, and is the only one on a CPU.
pub static ANY: Kernel = Kernel::new("direct", |on| describe(on, true, [[16, 16, 1, 2, 16, 2]; 2]));
static SMALL: Kernel = Kernel::new("direct_small", |on| describe(on, false, [[8, 8, 1, 2, 32, 2]; 2]));
static MEDIUM: Kernel =
    Kernel::new("direct_medium", |on| describe(on, false, [[8, 8, 1, 4, 16, 4], [8, 8, 2, 4, 16, 2]]));
static LARGE: Kernel =
    Kernel::new("direct_large", |on| describe(on, false, [[8, 16, 2, 4, 16, 4], [8, 16, 4, 4, 8, 2]]));
/// For a C of few columns.
static TALL: Kernel =
    Kernel::new("direct_tall", |on| describe(on, false, [[32, 4, 1, 4, 16, 4], [32, 4, 2, 4, 8, 2]]));
/// For a C of few rows.
static FLAT: Kernel =
    Kernel::new("direct_wide", |on| describe(on, false, [[4, 32, 1, 4, 16, 4], [4, 32, 2, 4, 8, 2]]));
static BATCH: Kernel = Kernel::new("direct_batch", small_batches::describe_teams);
static KERNELS: [&Kernel; 7] = [&ANY, &SMALL, &MEDIUM, &LARGE, &TALL, &FLAT, &BATCH];
static FOR_PLAIN_PRODUCTS: [&Kernel; 5] = [&SMALL, &MEDIUM, &LARGE, &TALL, &FLAT];
static FOR_PLAIN_BATCHES: [&Kernel; 6] = [&SMALL, &MEDIUM, &LARGE, &TALL, &FLAT, &BATCH];

/// `gpu_shapes` are for single and for double precision.
fn describe(on: Target, is_structured: bool, gpu_shapes: [[usize; 6]; 2]) -> Description {
    if on.style == Style::Cpu {
        return Description { is_used: is_structured, ..cpu::describe(on, None) };
    }
    let multiply = files!(
        "gemm/gpu/layout",
        "gemm/gpu/put_sums",
        "gemm/gpu/from_operands",
        "gemm/gpu/mend",
        "gemm/gpu/multiply"
    );
    Description {
        options: vec![("STRUCTURED", is_structured.into())],
        memory: |shape, _| 2 * shape.depth * (shape.tile_rows() + shape.tile_columns() + 2 * shape.width),
        ..fma::describe(on, &[WIDE, JOB, multiply], gpu_shapes)
    }
}

fn has_cores_for_halves(call: &Call) -> bool {
    call.precision() == Precision::Half && call.device().architecture.costs.mma_rates[0] > 0.0
}

fn gpu_pace(call: &Call, shape: Shape) -> Pace {
    /// NVIDIA's GPUs take so many times as long for a step of halves.
    const HALVES_SLOWDOWN: f64 = 3.0;
    let pace = fma::pace(call, shape, true);
    let slowdown = if has_cores_for_halves(call) { HALVES_SLOWDOWN } else { 1.0 };
    Pace { rate: pace.rate / slowdown, lone_latency: pace.lone_latency * slowdown, ..pace }
}

pub struct Direct;

impl Engine for Direct {
    fn name(&self) -> &'static str {
        "direct"
    }

    fn kernels(&self) -> &'static [&'static Kernel] {
        &KERNELS
    }

    fn candidates(&self, call: &Call, task: &Task) -> &'static [&'static Kernel] {
        match call.style() == Style::Gpu && task.is_plain() {
            true if task.is_batch() => &FOR_PLAIN_BATCHES,
            true => &FOR_PLAIN_PRODUCTS,
            false => &KERNELS[..1],
        }
    }

    fn outright(&self, call: &Call, task: &Task) -> Option<&'static Kernel> {
        // Here the smallest tile always wins.
        const SMALL_SIDE: usize = 256;
        // But tensor cores are so much quicker at halves that they win from a quarter of that.
        let side =
            if has_cores_for_halves(call) { SMALL_SIDE / 4 } else { SMALL_SIDE / call.precision().parts() };
        let is_small = task.rows().max(task.columns()).max(task.depth()) <= side;
        (call.style() == Style::Gpu && is_small && !task.is_batch() && !task.in_place)
            .then(|| self.candidates(call, task)[0])
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let plan = match call.style() {
            _ if *kernel == BATCH => small_batches::plan_teams(call, task, (kernel, shape))?,
            Style::Cpu => cpu_plan::plan(call, task, kernel, shape, false),
            Style::Gpu => {
                Plan::new(call, task, (kernel, shape), gpu_pace(call, shape), stages::FROM_OPERANDS)
            }
        };
        plan.is_safe_in_place(task).then_some(plan)
    }

    fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        match call.style() {
            Style::Gpu => estimate::cycles(call, task, plan),
            Style::Cpu => cpu_plan::cycles(call, task, plan),
        }
    }
}
