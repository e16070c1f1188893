//! Copies and constants.

use super::{STACK, groups_for};
use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::{Scalar, Stack};
use crate::ops::copy_matrix;
use crate::runtime::{Call, Grid};

pub static ELEMENTS: Kernel = Kernel::new("stack_elements", |on| {
    let [items, each] = if on.is_gpu_style() { [256, 1] } else { [1, 4096] };
    Description {
        shape: [items, 1, each, 1, 1, on.precision.parts()],
        ..Description::new(on, c"copy", &[STACK, files!("stacks/elements")]).without_half(on)
    }
    .with_entries(&[c"fill"])
});

/// `to = alpha * from`, on the stored elements of `to`. `from` may be any view, such as a triangle with its zeros.
pub fn copy(call: &mut Call, alpha: Scalar, from: Stack, to: Stack) -> Result<()> {
    /// From here on the kernel with vectors and tiles is worth its build.
    const LARGE: usize = 1 << 16;
    if to.elements() == 0 {
        return Ok(());
    }
    if to.first.transposed {
        return copy(call, alpha, from.transposed(), to.transposed());
    }
    if to.first.conjugated {
        return copy(call, alpha.conjugated(), from.conjugated(), to.conjugated());
    }
    if to.count == 1 && to.elements() >= LARGE && from.first.is_general() && to.first.is_general() {
        return copy_matrix(call, alpha, from.first, to.first);
    }
    call.with_entry(&ELEMENTS, c"copy", |call, program| {
        let grid = Grid::moving(groups_for(program, to.elements()), 2 * to.elements());
        call.launch(program, grid, &[&from, &to, &to.count, &[alpha, Scalar::ZERO]])
    })
}

/// Sets the stored elements of `to`: each (i, i) to `diagonal`, and all others to `others`. Both are real.
pub fn fill(call: &mut Call, others: Scalar, diagonal: Scalar, to: Stack) -> Result<()> {
    if to.elements() == 0 {
        return Ok(());
    }
    call.with_entry(&ELEMENTS, c"fill", |call, program| {
        let grid = Grid::moving(groups_for(program, to.elements()), to.elements());
        call.launch(program, grid, &[&to, &to.count, &[others, diagonal]])
    })
}
