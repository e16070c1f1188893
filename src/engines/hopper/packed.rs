//! Single and double precision, from packed panels.

use super::{LARGE, SMALL};
use crate::device::Costs;
use crate::engines::shared::estimate::Pace;
use crate::engines::shared::nvidia::{self, is_hopper};
use crate::engines::shared::packing::Layout;
use crate::engines::{Plan, Task};
use crate::kernel::{Description, Entry, Kernel, Shape, Target, files};
use crate::model::Precision;
use crate::runtime::Call;

pub const TRAITS: &str = files!("gemm/hopper/single_traits");

pub static CANDIDATES: [&Kernel; 2] = [&LARGE, &SMALL];

pub fn layout(precision: Precision) -> Layout {
    match precision.is_double() {
        true => Layout { source: files!("gemm/hopper/double_layout"), real_bytes: 8, trailer_bytes: 0 },
        false => Layout { source: files!("gemm/hopper/single_layout"), real_bytes: 6, trailer_bytes: 128 },
    }
}

pub fn describe(on: Target, kernel: &'static Kernel) -> Description {
    let multiply = match on.precision.is_double() {
        true => files!("gemm/hopper/double"),
        false => files!("gemm/hopper/single_multiply"),
    };
    let description = describe_around(on, *kernel == LARGE, &[multiply]);
    Description { is_used: description.is_used && CANDIDATES.contains(&kernel), ..description }
}

/// A program whose kernel is in the last of its `own` files.
pub fn describe_around(on: Target, is_large: bool, own: &[&'static str]) -> Description {
    let (layout, is_double) = (layout(on.precision), on.precision.is_double());
    let shape = match (is_double, is_large) {
        (true, true) => [8, 32, 4, 4, 16, 4],
        (true, false) => [16, 16, 2, 4, 16, 4],
        (false, true) => [4, 64, 16, 2, 32, 2],
        (false, false) => [4, 32, 16, 2, 32, 2],
    };
    let shared = files!(
        "gemm/gpu/put_sums",
        "gemm/gpu/blocks",
        "gemm/gpu/mend",
        "gemm/hopper/ring",
        "gemm/hopper/bulk_copy"
    );
    let thirds = files!("gemm/hopper/wgmma", "gemm/hopper/packed_wgmma", "gemm/hopper/single");
    let sources = [&[layout.source, nvidia::WARP, shared, if is_double { "" } else { thirds }], own].concat();
    let pack = match is_double {
        true => layout.pack_entry(),
        false => layout.pack_entry_with(&[TRAITS, files!("gemm/hopper/single_pack")]),
    };
    let usual = nvidia::describe(on, is_hopper(on), shape, &sources);
    Description {
        main: match is_double {
            true => Entry { register_limit: (!is_large).then_some(128), ..usual.main },
            // A whole warpgroup fills the ring, because only such can hand its registers to the other two.
            false if is_large => Entry {
                group_size: |shape| shape.group_size() + 128,
                register_limit: Some(168),
                ..nvidia::with_wgmma(usual.main)
            },
            false => nvidia::with_wgmma(usual.main),
        },
        preparations: vec![Entry { group_size: |_| 256, ..pack }],
        options: layout.options(on.precision).into(),
        ..usual
    }
}

pub fn plan(call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
    /// How many times as long a C takes that cannot be written in pairs.
    const RAGGED_WRITING: f64 = 2.5;
    let (share, resident_groups) = match (*kernel == LARGE, call.precision().is_double()) {
        (true, _) => (1.0, 1),
        (false, true) => (0.91, 2),
        (false, false) => (0.74, 1),
    };
    let rate = Costs::rate_for(call.device().architecture.costs.tensor_rates, call.precision()) * share;
    let mut pace = Pace::steady(call, rate, resident_groups);
    if !call.precision().is_complex() && !task.is_c_aligned_to(2) {
        pace.write_rate /= RAGGED_WRITING;
    }
    let plan = Plan::new(call, task, kernel, shape, pace);
    layout(call.precision()).plan(call, task, plan)
}
