//! LU factorisation with partial pivoting, and solves with its factors.

mod panel;
mod steps;
mod swaps;

use std::ops::Range;

pub use panel::PANEL;
pub use steps::STEP;
pub use swaps::{SWAP_ROWS, Swaps, swap_rows};

use self::steps::Offers;
use super::workspace::with_parts;
use super::{build, half_way};
use crate::error::Result;
use crate::kernel::files;
use crate::model::Triangle::{Lower, Upper};
use crate::model::{Scalar, Stack};
use crate::ops::stacks::{self, Exchanges, Substitution};
use crate::runtime::Call;

const PIVOT: &str = files!("common/divide", "solvers/failure", "solvers/lu/pivot");

/// All that a factorisation writes, apart from the matrices.
#[derive(Clone, Copy)]
struct Records<'a> {
    pivots: Stack<'a>,
    info: Stack<'a>,
    /// Only where some panel is too tall for one group.
    offers: Option<Offers<'a>>,
}

/// Replaces `a` with the L and U of `a = P L U`.
pub fn lu(call: &mut Call, a: Stack, pivots: Stack, info: Stack) -> Result<()> {
    let widest = panel::widest(call, call.program(&PANEL)?, a.rows());
    if a.columns() <= widest {
        return factor(call, a, 0, Records { pivots, info, offers: None });
    }
    build(call, &[&SWAP_ROWS])?;
    stacks::prepare_to_solve(call, a)?;
    if widest >= panel::NARROWEST {
        return factor(call, a, 0, Records { pivots, info, offers: None });
    }
    with_parts(call, a.count, Offers::parts(call, a.rows())?, |call, items, [rows, places]| {
        let (pivots, info) = (pivots.items(items.clone()), info.items(items.clone()));
        factor(call, a.items(items), 0, Records { pivots, info, offers: Some(Offers { rows, places }) })
    })
}

/// Factors the rows from `origin` on. `a` has all the rows of the caller's matrices, and the columns from `origin` on.
fn factor(call: &mut Call, a: Stack, origin: usize, records: Records) -> Result<()> {
    call.with_entry(&PANEL, c"panel", |call, program| {
        let (rows, columns) = (a.rows(), a.columns());
        let (below, widest) = (a.with_rows(origin..rows), panel::widest(call, program, rows - origin));
        if columns <= widest {
            return panel::factor(call, program, below, origin, records);
        }
        let unit = match records.offers.filter(|_| widest < panel::NARROWEST) {
            Some(offers) if columns <= offers.width() => {
                return steps::factor(call, below, origin, records, offers);
            }
            Some(offers) => offers.width(),
            None => panel::at_least_one_column(widest)?,
        };
        let cut = half_way(columns, unit).min(rows - origin);
        let (left, right, middle) = (a.with_columns(0..cut), a.with_columns(cut..columns), origin + cut);
        let swaps_of = |rows: Range<usize>| Swaps {
            first_row: rows.start,
            pivots: records.pivots.with_rows(rows),
            is_backwards: false,
        };
        factor(call, left, origin, records)?;
        swap_rows(call, swaps_of(origin..middle), right)?;
        let u = right.with_rows(origin..middle);
        stacks::solve(call, Scalar::ONE, left.with_rows(origin..middle).unit_triangle(Lower), u)?;
        if middle == rows {
            return Ok(());
        }
        stacks::gemm(
            call,
            Scalar::MINUS_ONE,
            left.with_rows(middle..rows),
            u,
            Scalar::ONE,
            right.with_rows(middle..rows),
        )?;
        factor(call, right, middle, records)?;
        swap_rows(call, swaps_of(middle..rows.min(origin + columns)), left)
    })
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
