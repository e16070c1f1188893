//! The copies into the work of a tridiagonalisation, and from real vectors to the caller's precision.

use super::COMMON;
use super::reduction::{PANEL, WORK};
use crate::error::Result;
use crate::kernel::{Kernel, WIDE, files};
use crate::model::Stack;
use crate::ops::solvers::scaling::EXPONENT;
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::{STACK, element_by_element};
use crate::runtime::{Call, Grid};

pub static COPIES: Kernel = Kernel::new("eigen_copies", |on| {
    let sources = [WIDE, STACK, EXPONENT, COMMON, WORK, files!("solvers/eigen/copies")];
    let mut description = element_by_element(on, c"load_triangle", &sources);
    description.options.push(("PANEL", PANEL));
    description.with_entries(&[c"widen"])
});

/// Puts `lower / 2^exponents` into the work, and starts its first column.
pub fn load_triangle(
    call: &mut Call,
    lower: Stack,
    exponents: Stack,
    work: Stack,
    diagonal: Stack,
) -> Result<()> {
    call.with_entry(&COPIES, c"load_triangle", |call, program| {
        let grid = Grid::moving(work.rows() * work.count, 2 * lower.elements());
        call.launch_before_more(program, grid, &[&lower, &exponents, &work, &diagonal])
    })
}

/// The room for the real vectors of this order, if they are wanted. Those of a real call go straight to their place.
pub fn part_for(call: &Call, order: usize, is_wanted: bool) -> Result<Part> {
    let is_needed = is_wanted && call.precision().is_complex();
    is_needed.then(|| call.program(&COPIES)).transpose()?;
    Ok(Part::reals(order, if is_needed { order } else { 0 }))
}

/// Where the real form of `vectors` goes.
pub fn real_form<'a>(vectors: Stack<'a>, room: Stack<'a>) -> Stack<'a> {
    match (room.columns(), vectors.first.transposed) {
        (0, _) => vectors,
        (_, false) => room,
        (_, true) => room.transposed(),
    }
}

/// Makes `vectors` of their [`real_form`].
pub fn widen(call: &mut Call, room: Stack, vectors: Stack) -> Result<()> {
    if room.columns() == 0 {
        return Ok(());
    }
    let to = if vectors.first.transposed { vectors.transposed() } else { vectors };
    call.with_entry(&COPIES, c"widen", |call, program| {
        call.launch(program, Grid::moving(to.columns() * to.count, 2 * to.elements()), &[&room, &to])
    })
}
