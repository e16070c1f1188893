//! Copies and constants.

use super::{STACK, element_by_element, groups_for};
use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::{Kernel, files};
use crate::model::{Matrix, Scalar, Stack};
use crate::ops::copy_matrix;
use crate::runtime::{Call, Grid};

pub static ELEMENTS: Kernel = Kernel::new("stack_elements", |on| {
    element_by_element(on, c"copy", &[STACK, files!("stacks/elements")]).with_entries(&[c"fill"])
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

/// Has the driver find the memory for a buffer of working memory now, which some put off until its first use.
pub fn touch(call: &mut Call, buffer: Mem) -> Result<()> {
    let first = Stack::from(Matrix::dense(buffer, 0, 1, 1, 1));
    call.with_entry(&ELEMENTS, c"fill", |call, program| {
        call.launch_before_more(program, Grid::moving(1, 1), &[&first, &first.count, &[Scalar::ZERO; 2]])
    })
}
