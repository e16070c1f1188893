//! Singular values and vectors. A wide matrix is transposed, and a tall one is replaced by the R of its QR.
//!
//! Within this folder, the *sides* of A = U S VT are U and the transpose of VT. Transposing A exchanges them.

pub mod bidiagonal;
pub mod bisection;
pub mod golub_kahan;
pub mod jacobi;
pub mod least_norm;
mod square;

use self::square::with_square;
use super::apply_q;
use super::scaling::{measure, rescale};
use super::workspace::{Part, with_parts};
use crate::error::Result;
use crate::kernel::files;
use crate::model::{Scalar, Stack};
use crate::ops::stacks::fill;
use crate::runtime::Call;

const REFLECTOR: &str = files!("solvers/reflector", "solvers/svd/safe_reflector");
const ROUNDOFF: &str = files!("solvers/svd/roundoff");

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
    with_parts(
        call,
        a.count,
        [Part::integers(1, 1), Part::values(n, 1)],
        |call, portion, [exponents, tau]| {
            with_square(call, portion.len(), n, sides.map(|side| side.is_some()), |call, items, square| {
                let [exponents, tau] = [exponents, tau].map(|part| part.items(items.clone()));
                let own = |stack| Stack::items(stack, portion.clone()).items(items.clone());
                let ([a, values, info], [left, right]) =
                    ([a, values, info].map(own), sides.map(|side| side.map(own)));

                measure(call, a, exponents, Some(info))?;
                square.take(call, a, exponents, tau)?;
                let tall_side = left.filter(|_| m > n);
                tall_side.map_or(Ok(()), |side| fill(call, Scalar::ZERO, Scalar::ONE, side))?;
                square.decompose(call, values, [left.map(|side| side.submatrix(0..n, 0..n)), right], info)?;
                tall_side.map_or(Ok(()), |side| apply_q(call, a, tau, false, side))?;
                call.in_reals(|call| rescale(call, values, values, Some(exponents), None))
            })
        },
    )
}
