//! Matrices that one group, or one work-item, solves in a single launch.

use super::team::{self, QL, TEAM, in_teams};
use super::{COMMON, Problem};
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, Target, WIDE, files};
use crate::model::Style;
use crate::ops::solvers::REFLECTOR;
use crate::ops::solvers::scaling::EXPONENT;
use crate::ops::stacks::STACK;
use crate::runtime::Call;

/// A group for each matrix.
pub static SMALL: Kernel = Kernel::new("eigen_small", |on| {
    let sources = [WIDE, STACK, EXPONENT, COMMON, REFLECTOR, TEAM, QL, files!("solvers/eigen/small")];
    in_teams::<1>(on, [32, 32], Description::new(on, c"small", &sources).without_half(on))
});

/// A work-item for each, where a group would leave most of its work-items idle.
pub static TINY: Kernel = Kernel::new("eigen_tiny", |on| in_registers(on, 4));

/// The same for as many rows as the registers hold, which takes longer to build.
pub static LITTLE: Kernel = Kernel::new("eigen_little", |on| {
    in_registers(on, on.by_size(if on.device.ptx_level.is_some() { [8, 8, 5] } else { [8, 6, 5] }))
});

fn in_registers(on: Target, order: usize) -> Description {
    let sources = [WIDE, STACK, EXPONENT, COMMON, REFLECTOR, files!("solvers/eigen/tiny")];
    let usual = Description::new(on, c"tiny", &sources).without_half(on);
    Description {
        is_used: usual.is_used && on.is_gpu_style(),
        shape: [if on.is_gpu_style() { 64 } else { 1 }, 1, 1, 1, order, on.precision.parts()],
        shrunk: Shape::with_half_the_items,
        ..usual
    }
}

pub fn kernel_for(call: &Call, order: usize) -> Option<&'static Kernel> {
    let kernels: &[_] = if call.style() == Style::Gpu { &[&TINY, &LITTLE, &SMALL] } else { &[&SMALL] };
    kernels.iter().copied().find(|kernel| order <= call.expected_shape(kernel).depth)
}

pub fn solve(call: &mut Call, kernel: &'static Kernel, problem: Problem) -> Result<()> {
    let Problem { lower, vectors, values, info } = problem;
    let program = call.program(kernel)?;
    let members = if *kernel == SMALL { program.group_size } else { 1 };
    call.device().admit_turns(team::loop_turns(lower.rows(), members))?;
    let grid = team::grid(lower.count.div_ceil(program.group_size / members), lower.rows());
    let vectors = vectors.unwrap_or(lower.with_columns(0..0));
    call.launch(program, grid, &[&lower, &values, &vectors, &info, &lower.count])
}
