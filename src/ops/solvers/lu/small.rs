//! A GPU's batches of small matrices.

use super::PIVOT;
use crate::error::Result;
use crate::kernel::choices::FIXED;
use crate::kernel::{Description, Kernel, Target, files};
use crate::model::Stack;
use crate::ops::stacks::{STACK, grid_in_place};
use crate::runtime::Call;

/// As in the kernel.
const SMALLEST_TEAM: usize = 4;

pub static SMALL: Kernel = Kernel::new("lu_small", |on| Description {
    choices: [FIXED, FIXED, FIXED, FIXED, &[8, 16, 32], FIXED],
    ..describe(on, on.by_size([32, 32, 16]))
});
/// With fewer registers, more matrices are under way at once.
pub static TINY: Kernel = Kernel::new("lu_tiny", |on| describe(on, 8));
/// Only NVIDIA's work-items have the registers for it.
pub static MEDIUM: Kernel = Kernel::new("lu_medium", |on| {
    let usual = describe(on, on.by_size([64, 64, 32]));
    Description { is_used: usual.is_used && on.device.ptx_level.is_some(), ..usual }
});

fn describe(on: Target, columns: usize) -> Description {
    let usual = Description::new(on, c"factor", &[STACK, PIVOT, files!("solvers/lu/small_gpu")]);
    Description {
        is_used: on.is_gpu_style(),
        shape: [128, 1, 1, 1, columns, on.precision.parts()],
        memory: |shape, parts| {
            shape.group_size() + shape.group_size().div_ceil(SMALLEST_TEAM) * (shape.depth + 4) * parts
        },
        ..usual
    }
    .without_half(on)
}

/// Factors `a` in one launch if it is such a batch, and says whether it was.
pub fn factor(call: &mut Call, a: Stack, pivots: Stack, info: Stack) -> Result<bool> {
    let longer_side = a.rows().max(a.columns());
    let suits = |kernel: &&'static Kernel| {
        let form = call.form(kernel);
        a.count > 1 && form.description.is_used && longer_side <= form.shape.depth
    };
    let Some(kernel) = [&TINY, &SMALL, &MEDIUM].into_iter().find(suits) else { return Ok(false) };
    call.retrying(|call| {
        // The general panels can take over from a kernel that the driver refuses.
        let Ok(program) = call.program(kernel) else { return Ok(false) };
        if a.rows() > program.group_size || a.columns() > program.shape.depth {
            return Ok(false);
        }
        let team = a.rows().max(SMALLEST_TEAM).min(program.group_size);
        let grid = grid_in_place(a.count.div_ceil(program.group_size / team), a, longer_side);
        call.launch(program, grid, &[&a, &pivots, &info, &a.count, &team]).map(|()| true)
    })
}
