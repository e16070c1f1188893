//! Matrices that one group, or one work-item, solves in a single launch.

use super::team::{self, QL, in_teams};
use super::{COMMON, Problem};
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, Target, WIDE, files};
use crate::model::Style;
use crate::ops::solvers::REFLECTOR;
use crate::ops::solvers::scaling::EXPONENT;
use crate::ops::stacks::STACK;
use crate::runtime::Call;

/// A group for each matrix.
pub static SMALL: Kernel = Kernel::new("eigen_small", |on| in_teams(on, 32, described(on)));

/// A work-item for each, where a group would leave most of its work-items idle. Each needs 1 KB of private memory.
pub static TINY: Kernel = Kernel::new("eigen_tiny", |on| {
    let own = described(on);
    Description {
        is_used: own.is_used && on.is_gpu_style(),
        options: team::options(true),
        shape: [if on.is_gpu_style() { 64 } else { 1 }, 1, 1, 1, on.by_size([8, 8, 6]), on.precision.parts()],
        shrunk: Shape::with_half_the_items,
        ..own
    }
});

fn described(on: Target) -> Description {
    let sources = [WIDE, STACK, EXPONENT, COMMON, REFLECTOR, QL, files!("solvers/eigen/small")];
    Description::new(on, c"small", &sources).without_half(on)
}

pub fn kernel_for(call: &Call, order: usize) -> Option<&'static Kernel> {
    let kernels: &[_] = if call.style() == Style::Gpu { &[&TINY, &SMALL] } else { &[&SMALL] };
    kernels.iter().copied().find(|kernel| order <= call.expected_shape(kernel).depth)
}

pub fn solve(call: &mut Call, kernel: &'static Kernel, problem: Problem) -> Result<()> {
    let Problem { lower, vectors, values, info } = problem;
    let program = call.program(kernel)?;
    let members = if *kernel == TINY { 1 } else { program.group_size };
    call.device().admit_turns(team::loop_turns(lower.rows(), members))?;
    let grid = team::grid(lower.count.div_ceil(program.group_size / members), lower.rows());
    let vectors = vectors.unwrap_or(lower.with_columns(0..0));
    call.launch(program, grid, &[&lower, &values, &vectors, &info, &lower.count])
}
