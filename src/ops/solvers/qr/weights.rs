//! The substitution that does the work of LAPACK's triangular factor T, which is never formed.

use crate::error::{Cause, Error, Result};
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Stack, Style};
use crate::ops::solvers::NUMBERS;
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Grid};

/// At most, in `kernels/solvers/qr/weights.cl`.
const AT_ONCE: usize = 8;

const SYSTEM: &str = files!("solvers/qr/weights");

pub static WEIGHTS: Kernel = Kernel::new("qr_weights", |on| {
    const DEPTHS: &[usize] = &[8, 16, 32, 64, 128, 256];
    match on.style {
        Style::Cpu => Description {
            shape: [1, 1, 1, 1, 256, on.width()],
            choices: [FIXED, FIXED, FIXED, FIXED, DEPTHS, FEW],
            memory: |shape, _| (AT_ONCE + shape.depth) * shape.width,
            ..Description::new(on, c"weights", &[WIDE, STACK, SYSTEM, files!("solvers/qr/weights_cpu")])
        },
        Style::Gpu => Description {
            shape: [256, 1, 1, 1, 256, on.by_size([16, 16, 8])],
            choices: [SIDE, FIXED, FIXED, FIXED, DEPTHS, FEW],
            memory: |shape, parts| AT_ONCE * (2 * shape.width + (AT_ONCE + 1) * parts),
            ..Description::new(
                on,
                c"weights",
                &[STACK, NUMBERS, SYSTEM, files!("common/phase", "solvers/qr/weights_gpu")],
            )
        },
    }
    .without_half(on)
});

/// Builds the kernel, and says how large a block it takes.
pub fn most_reflectors(call: &Call) -> Result<usize> {
    let program = call.program(&WEIGHTS)?;
    let Shape { depth, width, .. } = program.shape;
    let is_allowed =
        |most: &usize| call.device().allows_turns(most * (most / program.group_size + 2 * width + AT_ONCE));
    Ok(std::iter::successors(Some(depth), |most| Some(most / 2)).find(is_allowed).unwrap_or(1))
}

/// Finds Z from `products`, which are V^H C and may lie where the `weights` do.
pub fn find_weights(
    call: &mut Call,
    [gram, tau]: [Stack; 2],
    is_adjoint: bool,
    products: Stack,
    weights: Stack,
) -> Result<()> {
    call.with_entry(&WEIGHTS, c"weights", |call, program| {
        let Shape { depth, width, .. } = program.shape;
        if weights.rows() > depth {
            let what = format!("the driver refused every form of {} that is deep enough", program.name);
            return Err(Error::new(Cause::BeyondDriver, what));
        }
        let groups = weights.columns().div_ceil(width / call.precision().parts()) * weights.count;
        let terms = (weights.rows() + AT_ONCE * program.group_size) / 2;
        let grid = Grid::multiplying(groups, weights.elements() as f64 * terms as f64);
        call.launch(program, grid, &[&gram, &tau, &products, &weights, &usize::from(is_adjoint)])
    })
}
