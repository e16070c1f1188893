//! Finds out whether a triangle is singular.

use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::Stack;
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Grid};

pub static FIRST_ZERO: Kernel = Kernel::new("first_zero", |on| Description {
    shape: [if on.is_gpu_style() { 64 } else { 1 }, 1, 1, 1, 1, on.precision.parts()],
    memory: |shape, _| shape.group_size(),
    ..Description::new(on, c"first_zero", &[STACK, files!("solvers/first_zero")]).without_half(on)
});

/// Sets `info` to the place of the first zero on the diagonal, counted from 1, or to 0.
pub fn find_first_zero(call: &mut Call, a: Stack, info: Stack) -> Result<()> {
    call.with_entry(&FIRST_ZERO, c"first_zero", |call, program| {
        call.launch(program, Grid::moving(a.count, a.rows().min(a.columns()) * a.count), &[&a, &info])
    })
}
