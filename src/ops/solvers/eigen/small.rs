//! Matrices that one group, or one work-item, solves in a single launch.

use super::{COMMON, Problem, REFLECT};
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, Target, WIDE, files};
use crate::model::Style;
use crate::ops::solvers::scaling::EXPONENT;
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Grid};

pub const QL: &str = files!("solvers/eigen/ql");
pub const SMALL_ORDER: usize = 32;
const TINY_ORDER: usize = 8;
/// The most that the QL iteration may take. It needs fewer than two as a rule.
pub const SWEEPS_FOR_A_ROW: usize = 12;

/// A group for each matrix.
pub static SMALL: Kernel = Kernel::new("eigen_small", |on| Description {
    shape: team_shape(on, SMALL_ORDER),
    memory: |shape, parts| reals_of_team(shape, parts) + 4 * (shape.depth + 1) * parts,
    shrunk: Shape::with_half_the_items,
    ..described(on, false)
});

/// A work-item for each, where a group would leave most of its work-items idle.
pub static TINY: Kernel = Kernel::new("eigen_tiny", |on| {
    let own = described(on, true);
    let shape = [if on.is_gpu_style() { 64 } else { 1 }, 1, 1, 1, TINY_ORDER, on.precision.parts()];
    Description {
        is_used: own.is_used && on.is_gpu_style(),
        shape,
        shrunk: Shape::with_half_the_items,
        ..own
    }
});

fn described(on: Target, works_alone: bool) -> Description {
    let sources = [WIDE, STACK, EXPONENT, COMMON, REFLECT, QL, files!("solvers/eigen/small")];
    Description {
        options: vec![("WORKS_ALONE", works_alone.into()), ("SWEEPS_FOR_A_ROW", SWEEPS_FOR_A_ROW)],
        ..Description::new(on, c"small", &sources).without_half(on)
    }
}

/// For a group that holds a matrix of [`SMALL_ORDER`], with so many work-items in the GPU style.
pub fn team_shape(on: Target, items: usize) -> [usize; 6] {
    match on.style {
        Style::Gpu => [items, 1, 1, 1, SMALL_ORDER, on.precision.parts()],
        Style::Cpu => [1, 1, 1, 1, SMALL_ORDER, on.width()],
    }
}

/// The size of `Small` in `ql.cl`.
pub fn reals_of_team(shape: Shape, parts: usize) -> usize {
    (shape.depth + 1) * ((shape.depth + 1) * parts + 6)
}

/// Of the loops of a work-item that solves a matrix of this order with the help of the others in its `team`.
pub fn loop_turns(order: usize, team: usize) -> usize {
    (SWEEPS_FOR_A_ROW + 2) * order * order * (2 + order.div_ceil(team))
}

/// Of groups that solve matrices of this order.
pub fn grid(groups: usize, order: usize) -> Grid {
    /// Two rotations, each of which waits for a square root and a division.
    const CYCLES_FOR_AN_ELEMENT: f64 = 200.0;
    Grid::taking(groups, (order * order * groups) as f64 * CYCLES_FOR_AN_ELEMENT)
}

pub fn kernel_for(call: &Call, order: usize) -> Result<Option<&'static Kernel>> {
    let kernel = if order <= TINY_ORDER && call.style() == Style::Gpu { &TINY } else { &SMALL };
    Ok((order <= SMALL_ORDER && order <= call.program(kernel)?.shape.depth).then_some(kernel))
}

pub fn solve(call: &mut Call, kernel: &'static Kernel, problem: Problem) -> Result<()> {
    let Problem { lower, vectors, values, info } = problem;
    let program = call.program(kernel)?;
    let team = if *kernel == TINY { 1 } else { program.group_size };
    call.device().admit_turns(loop_turns(lower.rows(), team))?;
    let groups = lower.count.div_ceil(program.group_size / team);
    let vectors = vectors.unwrap_or(lower.with_columns(0..0));
    call.launch(program, grid(groups, lower.rows()), &[&lower, &values, &vectors, &info, &lower.count])
}
