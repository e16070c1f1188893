//! Singular values and vectors. A wide matrix is transposed, and a tall one is replaced by the R of its QR.
//!
//! Within this folder, the *sides* of A = U S VT are U and the transpose of VT. Transposing A exchanges them.

pub mod bidiagonal;
pub mod bisection;
pub mod golub_kahan;
pub mod jacobi;
pub mod least_norm;
mod square;

use self::square::Square;
use super::qr::Applying;
use super::workspace::Needs;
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
    let mut needs = Needs::default();
    let square = Square::new(call, &mut needs, a, sides.map(|side| side.is_some()))?;
    let applying =
        sides[0].filter(|_| m > n).map(|left| Applying::new(call, n, left.columns())).transpose()?;
    let applying = applying.map(|applying| (needs.add(applying.parts), applying));
    needs.lend(call, a.count, |call, items, lent| {
        let own = |stack| Stack::items(stack, items.clone());
        let ([a, values, info], [left, right]) =
            ([a, values, info].map(own), sides.map(|side| side.map(own)));
        square.decompose(
            call,
            lent,
            a,
            values,
            [left.map(|side| side.submatrix(0..n, 0..n)), right],
            info,
        )?;
        if let (Some(left), Some((claim, applying))) = (left, &applying) {
            fill(call, Scalar::ZERO, Scalar::ZERO, left.submatrix(n..m, 0..n))?;
            fill(call, Scalar::ZERO, Scalar::ZERO, left.submatrix(0..n, n..left.columns()))?;
            fill(call, Scalar::ZERO, Scalar::ONE, left.submatrix(n..m, n..left.columns()))?;
            applying.run(call, [a, square.tau(lent)], false, left, lent.get(*claim))?;
        }
        square.scale_back(call, lent, values)
    })
}
