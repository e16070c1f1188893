//! What Hopper's kernels that read panels share.

use super::packing::Layout;
use crate::device::Costs;
use crate::engines::plan::{Pace, Plan, Stage};
use crate::engines::task::Task;
use crate::kernel::{Kernel, Shape, files};
use crate::runtime::Call;

/// What finds a job's blocks, and writes its sums.
pub const AROUND_THE_LOOP: &str =
    files!("gemm/nvidia/fragments", "gemm/gpu/put_sums", "gemm/gpu/blocks", "gemm/gpu/mend");

/// Of a kernel's tile.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Large,
    Small,
}

pub fn plan(
    call: &Call,
    task: &Task,
    kernel: (&'static Kernel, Shape),
    (size, layout): (Size, Layout),
    stages: &'static [Stage],
) -> Option<Plan> {
    /// The ends of the large tile and of the small one, which mostly overlap other jobs, and the share of the rate
    /// for writing C, which stands for the rest of a job's.
    const ENDS: [f64; 2] = [1300.0, 3800.0];
    const WRITING_SHARE: f64 = 0.76;
    let share = if size == Size::Large { 1.0 } else { 0.72 };
    // The plain tile is never weighed against another, but a rate of zero would rule out any split.
    let rate = Costs::rate_for(call.device().architecture.costs.tensor_rates, call.precision()).max(1.0);
    let mut pace = Pace::steady(call, rate * share, 1);
    let ragged = if task.is_c_aligned_to(4 / call.precision().parts()) { 1.0 } else { 1.3 };
    (pace.ends, pace.write_rate) =
        (ENDS[usize::from(size != Size::Large)], pace.write_rate * WRITING_SHARE / ragged);
    let mut plan = Plan::new(call, task, kernel, pace, stages);
    plan.counters = (!call.device().emulates_tensor_cores).then(|| call.counters());
    plan.draws_jobs = plan.counters > Some(0);
    plan.resident_limit = plan.draws_jobs.then_some(call.device().compute_units);
    layout.plan(call, task, plan)
}
