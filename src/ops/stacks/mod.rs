//! BLAS on every matrix of a stack, which is what the solvers are written in. A stack of one takes the usual kernels.

mod elements;
mod matvec;
mod solve;

pub use elements::{ELEMENTS, copy, fill};
pub use matvec::matvec;
pub use solve::{Exchanges, Substitution, prepare_to_solve, solve};

use super::{Product, gemm_strided};
use crate::error::Result;
use crate::kernel::{Kernel, files};
use crate::model::{Scalar, Stack};
use crate::runtime::{Call, Compiled};

/// What a program that takes stacks starts with.
pub const STACK: &str = files!("stacks/stack");

pub static KERNELS: &[&Kernel] = &[&ELEMENTS, &matvec::MATVEC, &solve::SUBSTITUTE];

/// `c = alpha * a * b + beta * c`, on the stored elements of `c`, which is not conjugated.
pub fn gemm(call: &mut Call, alpha: Scalar, a: Stack, b: Stack, beta: Scalar, c: Stack) -> Result<()> {
    if c.elements() == 0 {
        return Ok(());
    }
    let first = Product { alpha, a: a.first, b: b.first, beta, c: c.first };
    call.retrying(|call| gemm_strided(call, first, [a.stride, b.stride, c.stride], c.count))
}

/// The groups of a kernel whose work-items each take `item_rows` of these pieces.
pub fn groups_for(program: &Compiled, pieces: usize) -> usize {
    pieces.div_ceil(program.group_size * program.shape.item_rows)
}

/// The elements in one of the program's vectors.
fn lanes(call: &Call, program: &Compiled) -> usize {
    program.shape.width / call.precision().parts()
}
