//! Scaling by powers of two, which keeps a solver's numbers away from the ends of the range.
//!
//! A matrix's exponent is an integer in working memory. `kernels/solvers/scaling/exponent.cl` defines it.

use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, files};
use crate::model::Stack;
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Compiled, Grid};

/// For programs that find or apply an exponent themselves.
pub const EXPONENT: &str = files!("solvers/scaling/exponent");

pub static SCALING: Kernel = Kernel::new("scaling", |on| {
    let [items, each] = if on.is_gpu_style() { [128, 32] } else { [1, 1 << 14] };
    Description {
        shape: [items, 1, 1, 1, each, on.precision.parts()],
        memory: |shape, _| shape.group_size(),
        shrunk: Shape::with_half_the_items,
        ..Description::new(on, c"measure", &[STACK, EXPONENT, files!("solvers/scaling/scaling")])
            .without_half(on)
    }
    .with_entries(&[c"clear", c"rescale"])
});

/// Finds the exponent of each matrix from its stored elements. Sets `info` to 1 if one is not finite, or else to 0.
pub fn measure(call: &mut Call, a: Stack, exponents: Stack, info: Option<Stack>) -> Result<()> {
    let (info, has_info) = (info.unwrap_or(exponents), usize::from(info.is_some()));
    call.with_entry(&SCALING, c"clear", |call, program| {
        let grid = Grid::moving(groups_of(program, a.count), a.count);
        call.launch(program, grid, &[&exponents, &info, &has_info, &a.count])
    })?;
    call.with_entry(&SCALING, c"measure", |call, program| {
        let shares = groups_of(program, a.rows() * a.columns());
        call.launch(
            program,
            Grid::moving(shares * a.count, a.elements()),
            &[&a, &exponents, &info, &has_info, &shares],
        )
    })
}

/// `to = from * 2^times / 2^over` on the stored elements of `to`, which may be `from`. With the exponent of a matrix
/// that is not finite, `over` gives zeros, which any method can take, and `times` gives NaN, which nobody can mistake.
pub fn rescale(
    call: &mut Call,
    from: Stack,
    to: Stack,
    times: Option<Stack>,
    over: Option<Stack>,
) -> Result<()> {
    if to.elements() == 0 {
        return Ok(());
    }
    if to.first.transposed {
        return rescale(call, from.transposed(), to.transposed(), times, over);
    }
    let (has_times, has_over) = (usize::from(times.is_some()), usize::from(over.is_some()));
    // What is read in place of an absent exponent counts for nothing.
    let unused = times.or(over).unwrap_or(from);
    let (times, over) = (times.unwrap_or(unused), over.unwrap_or(unused));
    call.with_entry(&SCALING, c"rescale", |call, program| {
        let shares = groups_of(program, to.rows() * to.columns());
        let grid = Grid::moving(shares * to.count, 2 * to.elements());
        call.launch(program, grid, &[&from, &to, &times, &has_times, &over, &has_over, &shares])
    })
}

fn groups_of(program: &Compiled, elements: usize) -> usize {
    elements.div_ceil(program.group_size * program.shape.depth)
}
