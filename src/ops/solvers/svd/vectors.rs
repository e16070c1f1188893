//! The singular vectors of a bidiagonal matrix, by divide and conquer.

use super::Sides;
use crate::error::Result;
use crate::model::Stack;
use crate::ops::solvers::eigen::copies::{part_for, real_form, widen};
use crate::ops::solvers::eigen::{BIDIAGONAL, Tree};
use crate::ops::solvers::workspace::{Claim, Lent, Needs};
use crate::runtime::Call;

pub struct Vectors {
    tree: Tree,
    for_tree: Claim<7>,
    real_sides: Claim<2>,
}

impl Vectors {
    pub fn new(call: &mut Call, needs: &mut Needs, n: usize, [left, right]: [bool; 2]) -> Result<Self> {
        let tree = call.in_reals(|call| Tree::new(call, &BIDIAGONAL, n, [right, left]))?;
        let real_sides = needs.add([part_for(call, n, left)?, part_for(call, n, right)?]);
        Ok(Self { for_tree: needs.add(tree.parts()), tree, real_sides })
    }

    /// The rows of `bands` are the diagonal and the superdiagonal. `info` changes only if this fails.
    pub fn find(&self, call: &mut Call, lent: Lent, bands: Stack, sides: Sides, info: Stack) -> Result<()> {
        let (n, rooms) = (bands.columns(), lent.get(self.real_sides));
        let [diagonal, beside] = [0, 1].map(|row| bands.submatrix(row..row + 1, 0..n - row).transposed());
        let vectors = [1, 0].map(|side| sides[side].map(|vectors| real_form(vectors, rooms[side])));
        let no_values = diagonal.with_rows(0..0);
        call.in_reals(|call| {
            self.tree.solve(call, [diagonal, beside], no_values, vectors, info, lent.get(self.for_tree))
        })?;
        sides
            .into_iter()
            .zip(rooms)
            .try_for_each(|(side, room)| side.map_or(Ok(()), |side| widen(call, room, side)))
    }
}
