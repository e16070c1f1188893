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
pub const RING: &str = files!("gemm/nvidia/warp", "gemm/hopper/ring", "gemm/hopper/bulk_copy");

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
    /// How many times as long a C takes that cannot be written in pairs.
    const RAGGED_WRITING: f64 = 2.5;
    let (share, resident_groups) = match (size, call.precision().is_double()) {
        (Size::Large, _) => (1.0, 1),
        (_, true) => (0.91, 2),
        (_, false) => (0.74, 1),
    };
    // The plain tile is never weighed against another, but a rate of zero would rule out any split.
    let rate = Costs::rate_for(call.device().architecture.costs.tensor_rates, call.precision()).max(1.0);
    let mut pace = Pace::steady(call, rate * share, resident_groups);
    if !call.precision().is_complex() && !task.is_c_aligned_to(2) {
        pace.write_rate /= RAGGED_WRITING;
    }
    let mut plan = Plan::new(call, task, kernel, pace, stages);
    plan.counters =
        (!call.precision().is_double() && !call.device().emulates_tensor_cores).then(|| call.counters());
    layout.plan(call, task, plan)
}
