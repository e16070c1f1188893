//! Packed panels and local memory, for any GPU.

use crate::engines::engine::Engine;
use crate::engines::plan::Plan;
use crate::engines::shared::packing::{Layout, PACK_RUNS};
use crate::engines::shared::{fma, stages};
use crate::engines::task::{JOB, Task};
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::Precision;
use crate::runtime::Call;

static KERNELS: [&Kernel; 1] = [&Kernel::new("portable", |on| {
    let layout = layout(on.precision);
    let multiply = files!(
        "gemm/gpu/put_sums",
        "gemm/gpu/blocks",
        "gemm/gpu/from_panels",
        "gemm/gpu/mend",
        "gemm/gpu/multiply"
    );
    Description {
        preparations: vec![layout.pack_entry(PACK_RUNS)],
        options: [&layout.options(on.precision)[..], &[("STRUCTURED", 0)]].concat(),
        rule: Some((
            |shape| shape.tile_rows().min(shape.tile_columns()) >= 8,
            "a tile must be at least 8 by 8",
        )),
        memory: |shape, _| 2 * shape.depth * (shape.tile_rows() + shape.tile_columns()),
        ..fma::describe(
            on,
            &[WIDE, JOB, layout.source, multiply],
            [[16, 8, 2, 8, 16, 4], [16, 8, 4, 8, 8, 2]],
        )
    }
})];

fn layout(precision: Precision) -> Layout {
    Layout { source: files!("gemm/gpu/layout"), real_bytes: precision.real_bytes(), trailer_bytes: 0 }
}

pub struct Portable;

impl Engine for Portable {
    fn name(&self) -> &'static str {
        "portable"
    }

    fn kernels(&self) -> &'static [&'static Kernel] {
        &KERNELS
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let plan = Plan::new(call, task, (kernel, shape), fma::pace(call, shape, false), stages::FROM_PANELS);
        layout(call.precision()).plan(call, task, plan)
    }
}
