//! LU factorisation with partial pivoting, and solves with its factors.

mod factor;
mod panel;
mod plan;
mod shared;
mod small;
mod steps;
mod swaps;

pub use panel::PANEL;
pub use shared::{SHARED_PANEL, TALL_PANEL};
pub use small::{MEDIUM, SMALL, TINY};
pub use steps::STEP;
pub use swaps::{SWAP_ROWS, Swaps, swap_rows};

use self::factor::factor;
use self::plan::{Plan, Records};
use super::workspace::Needs;
use super::{build, factor_and_solve, spare_builds};
use crate::error::Result;
use crate::kernel::files;
use crate::model::Triangle::{Lower, Upper};
use crate::model::{Scalar, Stack};
use crate::ops::stacks::{self, Exchanges, Substitution};
use crate::runtime::Call;

const PIVOT: &str = files!("common/divide", "solvers/failure", "solvers/lu/pivot");

/// Replaces `a` with the L and U of `a = P L U`.
pub fn lu(call: &mut Call, a: Stack, pivots: Stack, info: Stack) -> Result<()> {
    if small::factor(call, a, pivots, info)? {
        return Ok(());
    }
    spare_builds(call, [a]);
    let mut needs = Needs::default();
    let plan = Plan::new(call, a, &mut needs)?;
    needs.lend(call, a.count, |call, items, lent| {
        let records = Records { pivots: pivots.items(items.clone()), info: info.items(items.clone()) };
        factor(call, &plan.panels(lent, records), a.items(items))
    })
}

/// Factors one matrix, and solves with it unless it is singular.
pub fn lu_and_solve(call: &mut Call, a: Stack, pivots: Stack, info: Stack, b: Stack) -> Result<()> {
    spare_builds(call, [a, b]);
    Substitution::prepare(call, b)?;
    let mut needs = Needs::default();
    let plan = Plan::new(call, a, &mut needs)?;
    factor_and_solve(
        call,
        needs,
        (b.first, info),
        |call, lent| factor(call, &plan.panels(lent, Records { pivots, info }), a),
        |call, _, b| lu_solve(call, a, pivots, false, b),
    )
}

/// `b = inverse(P L U) b`, or the same with the transpose of `P L U`.
pub fn lu_solve(call: &mut Call, factors: Stack, pivots: Stack, is_transposed: bool, b: Stack) -> Result<()> {
    let (lower, upper) = (factors.unit_triangle(Lower), factors.triangle(Upper));
    let (triangles, exchanges) = match is_transposed {
        false => (&[lower, upper], Exchanges::First(pivots)),
        true => (&[upper.transposed(), lower.transposed()], Exchanges::UndoneLast(pivots)),
    };
    if Substitution::takes(call, b) {
        return Substitution { alpha: Scalar::ONE, triangles, exchanges }.run(call, b);
    }
    build(call, &[&SWAP_ROWS])?;
    stacks::prepare_to_solve(call, b)?;
    let swaps = Swaps { pivots, first_row: 0, is_backwards: is_transposed };
    if !is_transposed {
        swap_rows(call, swaps, b)?;
    }
    triangles.iter().try_for_each(|&triangle| stacks::solve(call, Scalar::ONE, triangle, b))?;
    if is_transposed { swap_rows(call, swaps, b) } else { Ok(()) }
}
