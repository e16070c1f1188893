//! The substitution that does the work of LAPACK's triangular factor T, which is never formed.

use crate::error::{Cause, Error, Result};
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Stack, Style};
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Grid};

/// As in `kernels/solvers/qr/weights.cl`.
const AT_ONCE: usize = 8;

pub static WEIGHTS: Kernel = Kernel::new("qr_weights", |on| {
    let (items, width, item_choices) = match on.style {
        Style::Cpu => (1, on.width(), FIXED),
        Style::Gpu => (64, 2 * on.width(), SIDE),
    };
    Description {
        shape: [items, 1, 1, 1, 256, width],
        choices: [item_choices, FIXED, FIXED, FIXED, &[8, 16, 32, 64, 128, 256], FEW],
        memory: |shape, _| (AT_ONCE + shape.depth) * shape.width,
        shrunk: Shape::halved,
        ..Description::new(on, c"weights", &[WIDE, STACK, files!("solvers/qr/weights")]).without_half(on)
    }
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
