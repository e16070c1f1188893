//! Singular values and vectors. A wide matrix is transposed, and a tall one is replaced by the R of its QR.
//!
//! Within this folder, the *sides* of A = U S VT are U and the transpose of VT. Transposing A exchanges them.

pub mod bidiagonal;
pub mod bisection;
pub mod jacobi;
pub mod least_norm;
mod square;
mod vectors;

use self::square::Square;
use super::qr::Reflecting;
use super::spare_builds;
use super::workspace::Needs;
use crate::error::Result;
use crate::model::{Scalar, Stack};
use crate::ops::stacks::fill;
use crate::runtime::Call;

/// Those that are wanted.
type Sides<'a> = [Option<Stack<'a>>; 2];

/// The shapes of `u` and `vt` say whether they are thin. `values` is a column of reals.
pub fn svd(call: &mut Call, a: Stack, values: Stack, [u, vt]: [Option<Stack>; 2], info: Stack) -> Result<()> {
    let right = vt.map(Stack::transposed);
    let (a, sides) = if a.rows() < a.columns() { (a.transposed(), [right, u]) } else { (a, [u, right]) };
    let (m, n) = (a.rows(), a.columns());
    if jacobi::fits(call, [m, n], sides.map(|side| side.map_or(0, |side| side.columns()))) {
        return jacobi::decompose(call, a, values, sides, info, jacobi::Info::Written);
    }
    spare_builds(call, sides[0].into_iter().chain([a]));
    let mut needs = Needs::default();
    let square = Square::new(call, &mut needs, a, sides.map(|side| side.is_some()))?;
    let tall_side = sides[0].filter(|_| m > n);
    let reflecting =
        tall_side.map(|side| Reflecting::new(call, &mut needs, n, side.columns())).transpose()?;
    needs.lend(call, a.count, |call, items, lent| {
        let own = |stack| Stack::items(stack, items.clone());
        let [a, values, info] = [a, values, info].map(own);
        let [left, right] = sides.map(|side| side.map(own));
        let corner = left.map(|side| side.submatrix(0..n, 0..n));
        square.decompose(call, lent, a, values, [corner, right], info)?;
        if let (Some(left), Some(reflecting)) = (left, &reflecting) {
            complete_with_identity(call, left, n)?;
            reflecting.run(call, lent, [a, square.tau(lent)], false, left)?;
        }
        square.scale_back(call, lent, values)
    })
}

/// Sets all but the leading square of order `n`.
fn complete_with_identity(call: &mut Call, side: Stack, n: usize) -> Result<()> {
    let (below, beside) = (n..side.rows(), n..side.columns());
    fill(call, Scalar::ZERO, Scalar::ZERO, side.submatrix(below.clone(), 0..n))?;
    fill(call, Scalar::ZERO, Scalar::ZERO, side.submatrix(0..n, beside.clone()))?;
    fill(call, Scalar::ZERO, Scalar::ONE, side.submatrix(below, beside))
}
