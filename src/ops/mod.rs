//! The routines as launches: which kernels, in what order. Each kernel is described where it is launched.
//!
//! Operands are views that have been checked against their buffers. Any of them may be transposed.
//! A zero alpha reads no input, and a zero beta no output.

mod convolution;
mod gemm;
mod givens;
mod map;
mod matvec;
mod rank2k;
mod rank_update;
mod rearrange;
mod reduce;
mod scratch;
pub mod solvers;
pub mod stacks;
mod triangular;
mod write_only;

pub use convolution::columns::{fold, unfold};
pub use convolution::convolve;
pub use gemm::{gemm, gemm_batched, gemm_strided};
pub use givens::{givens, modified_givens};
pub use map::{axpby, axpy_batched, copy, hadamard, rotate, rotate_modified, scale, swap};
pub use matvec::{matvec, triangular_matvec};
pub use rank_update::{rank1_update, rank2_update};
pub use rank2k::rank2k_update;
pub use rearrange::{copy_matrix, kronecker};
pub use reduce::{Destination, Extreme, dot, index_of, norm, sum, sum_of_magnitudes};
pub use triangular::{TRSV, triangular_multiply, triangular_solve, triangular_solve_vector};

use once_cell::sync::Lazy;

use crate::combine;
use crate::engines::ENGINES;
pub use crate::engines::{BatchEntry, Product};
use crate::kernel::Kernel;

/// Every kernel: those that are launched from here, and then the engines'.
pub fn kernels() -> &'static [&'static Kernel] {
    static OWN: &[&Kernel] = &[
        &map::MAP,
        &map::ROTM,
        &map::AXPY_BATCH,
        &map::HADAMARD,
        &reduce::DOT,
        &reduce::SUM,
        &reduce::NORM,
        &reduce::LARGEST,
        &givens::GIVENS,
        &combine::COMBINE,
        &matvec::walk::PLAIN,
        &matvec::walk::SHORT,
        &matvec::walk::TRANSPOSED,
        &matvec::SHORT_TRANSPOSED,
        &matvec::walk::SYMMETRIC,
        &matvec::thin::THIN,
        &rank_update::USUAL,
        &rank_update::SHORT,
        &triangular::TRSV,
        &triangular::TRSM,
        &triangular::NARROW_TRSM,
        &rearrange::COPY_MATRIX,
        &rearrange::KRONECKER,
        &convolution::columns::UNFOLD,
        &convolution::columns::FOLD,
        &convolution::CONVOLVE,
    ];
    static ALL: Lazy<Vec<&Kernel>> = Lazy::new(|| {
        let engines = ENGINES.iter().map(|engine| engine.kernels());
        [OWN, stacks::KERNELS, solvers::KERNELS].into_iter().chain(engines).flatten().copied().collect()
    });
    &ALL
}

#[cfg(test)]
mod cpu_shape_tests;
