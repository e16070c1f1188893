//! Factorisations and solvers: short recursions over stacks, with a kernel for the smallest pieces.
//!
//! `info` has one integer for each matrix, and is always written. A routine builds its kernels and gets its workspace
//! before it writes anything that is the caller's.

mod cholesky;
mod diagonal;
mod eigen;
mod inverse;
mod lu;
mod meetings;
mod qr;
mod scaling;
mod sparing;
mod svd;
mod workspace;

pub use cholesky::{cholesky, cholesky_solve};
pub use eigen::eigen;
pub use inverse::{cholesky_inverse, lu_inverse, triangular_inverse};
pub use lu::{Swaps, lu, lu_and_solve, lu_solve, swap_rows};
pub use qr::{apply_q, form_q, least_squares, qr};
pub use sparing::factor_and_solve;
pub use svd::{least_norm::least_norm, svd};
pub use workspace::Needs;

use crate::error::Result;
use crate::kernel::{Kernel, files};
use crate::model::Stack;
use crate::runtime::{Call, Staples};

const FAILURE: &str = files!("solvers/failure");
const HELD: &str = files!("solvers/held");
const NUMBERS: &str = files!("solvers/numbers");
/// Both ways to make a reflector. They follow [`NUMBERS`].
const REFLECTOR: &str = files!("solvers/reflector", "solvers/safe_reflector");

#[rustfmt::skip]
pub static KERNELS: &[&Kernel] = &[
    &cholesky::CHOLESKY,
    &cholesky::TILES,
    &diagonal::FIRST_ZERO,
    &eigen::BIDIAGONAL,
    &eigen::copies::COPIES,
    &eigen::TRIDIAGONAL,
    &eigen::LITTLE,
    &eigen::REDUCTION,
    &eigen::RESIDENT,
    &eigen::SMALL,
    &eigen::TINY,
    &lu::MEDIUM,
    &lu::PANEL,
    &lu::SHARED_PANEL,
    &lu::SMALL,
    &lu::STEP,
    &lu::SWAP_ROWS,
    &lu::TALL_PANEL,
    &lu::TINY,
    &qr::GRAM,
    &qr::TILE,
    &qr::SMALL_TILE,
    &qr::TINY,
    &qr::WEIGHTS,
    &qr::SHIFTS,
    &scaling::SCALING,
    &sparing::SPARE,
    &svd::bidiagonal::REDUCTION,
    &svd::bisection::BISECT,
    &svd::jacobi::JACOBI,
    &svd::least_norm::DIVIDE,
];

fn build(call: &Call, kernels: &[&'static Kernel]) -> Result<()> {
    kernels.iter().try_for_each(|kernel| call.program(kernel).map(drop))
}

/// A matrix of a larger order is worth the builds of all of gemm's kernels.
const LARGEST_SPARING: usize = 10_000;

/// For a routine that has many kernels of its own to build.
fn spare_builds<'a>(call: &mut Call, operands: impl IntoIterator<Item = Stack<'a>>) {
    /// With the order of the largest real square that they serve.
    const LIMITS: [(Staples, f64); 2] =
        [(Staples::ForSmall, 5000.0), (Staples::ForLarge, LARGEST_SPARING as f64)];
    let Some(a) = operands.into_iter().max_by_key(|operand| operand.elements()) else { return };
    let products = (a.elements() as f64).powf(1.5) * call.precision().parts().pow(2) as f64;
    if let Some(&(staples, _)) = LIMITS.iter().find(|(_, order)| a.count == 1 && products <= order.powi(3)) {
        call.keep_to(staples);
    }
}

/// Where to cut a length that is more than `unit`, so that the first half is whole units.
fn half_way(length: usize, unit: usize) -> usize {
    length.div_ceil(unit).div_ceil(2) * unit
}

/// How many of these matrices are worth a CPU's group.
fn portion_for_a_core(a: Stack) -> usize {
    const ELEMENTS: usize = 4096;
    ELEMENTS.div_ceil(a.rows() * a.columns())
}
