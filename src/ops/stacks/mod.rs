//! BLAS on every matrix of a stack, which is what the solvers are written in. A stack of one takes the usual kernels.

mod elements;
mod matvec;
mod solve;

pub use elements::{ELEMENTS, copy, fill, touch};
pub use matvec::matvec;
pub use solve::{Exchanges, Substitution, prepare_to_solve, solve, solve_by_halves};

use std::ffi::CStr;

use super::{Product, gemm_strided};
use crate::error::Result;
use crate::kernel::{Description, Kernel, Target, files};
use crate::model::{Scalar, Stack};
use crate::runtime::{Call, Compiled, Grid};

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

/// Of a kernel whose work-items each take `item_rows` neighbouring elements.
pub fn element_by_element(on: Target, entry: &'static CStr, sources: &[&'static str]) -> Description {
    let [items, each] = if on.is_gpu_style() { [256, 1] } else { [1, 4096] };
    Description {
        shape: [items, 1, each, 1, 1, on.precision.parts()],
        ..Description::new(on, entry, sources).without_half(on)
    }
}

/// Of groups that read each element of `a`, form so many products for it, and write it back.
pub fn grid_in_place(groups: usize, a: Stack, products_each: usize) -> Grid {
    /// The two moves, as products. They are most of the work on a small matrix.
    const MOVES: usize = 16;
    Grid::multiplying(groups, a.elements() as f64 * (products_each + MOVES) as f64)
}

/// The groups of a kernel whose work-items each take `item_rows` of these pieces.
pub fn groups_for(program: &Compiled, pieces: usize) -> usize {
    pieces.div_ceil(program.group_size * program.shape.item_rows)
}

/// The elements in one of the program's vectors.
fn lanes(call: &Call, program: &Compiled) -> usize {
    program.shape.width / call.precision().parts()
}
