//! The QL iteration on a matrix that one team of work-items holds, for small matrices and for the leaves of large ones.

use crate::kernel::{Description, Shape, Target, files};
use crate::model::Style;
use crate::runtime::Grid;

pub const TEAM: &str = files!("solvers/eigen/team");
pub const QL: &str = files!("solvers/eigen/ql");
const MOST_ORDER: usize = 32;
/// The most that the iteration may take. It needs fewer than two as a rule.
const SWEEPS_FOR_A_ROW: usize = 12;

/// For a kernel whose groups are teams, each of which holds so many `MATRICES`. Its depth is their order. The two numbers
/// are the work-items and the most rows in the GPU style.
///
/// The depth stays as the shape shrinks, because a call may have counted on it by the time that it needs a simpler form.
pub fn in_teams<const MATRICES: usize>(
    on: Target,
    [items, most_order]: [usize; 2],
    description: Description,
) -> Description {
    /// The most that any of their kernels needs for each work-item to share a sum.
    const SHARED_REALS: usize = 5;
    let (parts, room) = (on.precision.parts(), on.device.local_bytes / on.precision.real_bytes());
    let fits = |order: &usize| MATRICES * held_reals(*order, parts) <= room;
    let order = (1..=most_order.ilog2()).map(|bits| 1 << bits).rfind(fits).unwrap_or(1);
    Description {
        options: vec![("SWEEPS_FOR_A_ROW", SWEEPS_FOR_A_ROW)],
        shape: match on.style {
            Style::Gpu => [items, 1, 1, 1, order, parts],
            Style::Cpu => [1, 1, 1, 1, MOST_ORDER, on.width()],
        },
        memory: |shape, parts| {
            (MATRICES * held_reals(shape.depth, parts)).max(SHARED_REALS * shape.group_size())
        },
        shrunk: Shape::with_half_the_items,
        ..description
    }
}

/// The size of `Small` in `team.cl`, and of `Reflection` in `small.cl`.
fn held_reals(order: usize, parts: usize) -> usize {
    (order + 1) * ((order + 4) * parts + 6)
}

/// Of the loops of a work-item in a team of this size.
pub fn loop_turns(order: usize, team: usize) -> usize {
    (SWEEPS_FOR_A_ROW + 2) * order * order * (2 + order.div_ceil(team))
}

/// Of groups that solve matrices of this order.
pub fn grid(groups: usize, order: usize) -> Grid {
    /// Two rotations, each of which waits for a square root and a division.
    const CYCLES_FOR_AN_ELEMENT: f64 = 200.0;
    Grid::taking(groups, (order * order * groups) as f64 * CYCLES_FOR_AN_ELEMENT)
}
