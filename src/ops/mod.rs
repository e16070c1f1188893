//! The routines as launches: which kernels, in what order.
//!
//! Operands are views that have been checked against their buffers. Any of them may be transposed.
//! A zero alpha reads no input, and a zero beta no output.

mod combine;
mod gemm;
mod givens;
mod map;
mod matvec;
mod rank_update;
mod rearrange;
mod reduce;
mod triangular;

pub use gemm::{BatchEntry, Product, gemm, gemm_batched, gemm_strided, rank2k_update};
pub use givens::{givens, modified_givens};
pub use map::{axpby, copy, rotate, rotate_modified, scale, swap};
pub use matvec::{matvec, triangular_matvec};
pub use rank_update::{rank1_update, rank2_update};
pub use rearrange::{copy_matrix, kronecker};
pub use reduce::{dot, index_of_largest, norm, sum_of_magnitudes};
pub use triangular::{triangular_multiply, triangular_solve, triangular_solve_vector};

use crate::runtime::{Call, Compiled};

/// The elements in the strip that a group's rows of work-items hold.
fn strip(call: &Call, program: &Compiled) -> usize {
    program.shape.tile_rows() / call.precision().parts()
}
