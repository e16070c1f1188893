//! The GPU kernel that multiplies out of local memory with ordinary arithmetic, whatever feeds it.

use crate::engines::plan::Pace;
use crate::kernel::choices::*;
use crate::kernel::{Description, Shape, Target};
use crate::model::Style;
use crate::runtime::Call;

/// `shapes` are for single and for double precision.
pub fn describe(on: Target, sources: &[&'static str], shapes: [[usize; 6]; 2]) -> Description {
    Description {
        is_used: on.is_gpu_style(),
        shape: shapes[usize::from(on.precision.is_double())],
        choices: [SIDE, SIDE, FEW, FEW, &[8, 16, 32, 64], WIDTHS],
        ..Description::new(Target { style: Style::Gpu, ..on }, c"multiply", sources)
    }
}

pub fn pace(call: &Call, shape: Shape, checks_bounds: bool) -> Pace {
    let (precision, costs) = (call.precision(), &call.device().architecture.costs);
    // A work-item also spends instructions on local memory, and perhaps on its bounds.
    let (rows, columns) = ((shape.item_rows * shape.width) as f64, shape.item_columns as f64);
    let feeding = (shape.tile_rows() + shape.tile_columns()) as f64 / shape.group_size() as f64;
    let other = (rows + columns) * 3.6 + if checks_bounds { feeding * 15.0 } else { 0.0 };
    let held = shape.held_reals() * precision.real_bytes() / 4;
    let rate =
        costs.fma_rates[usize::from(precision.is_double())] * rows * columns / (rows * columns + other);
    let resident_groups = (costs.registers / (shape.group_size() * (64 + held * 3 / 2))).max(1);
    Pace {
        // Fewer than four warps cannot keep a compute unit busy.
        lone_slowdown: (128.0 / shape.group_size() as f64).max(1.0),
        lone_latency: costs.step_latency,
        ..Pace::steady(call, rate, resident_groups)
    }
}
