//! How the triangle that is left of a matrix is cut into square tiles, a group for each.

use crate::model::Style;
use crate::runtime::Call;

/// Tiles start at a multiple of this, which every strip and slab of the kernels divides.
pub fn grain(style: Style) -> usize {
    if style == Style::Gpu { 64 } else { 32 }
}

pub struct Tiling {
    pub grain: usize,
    /// The tiles that fill the device.
    groups: usize,
    least_side: usize,
    most_side: usize,
    /// From so many matrices on, and up to so many rows, a core is quickest with a matrix to itself.
    enough_matrices: usize,
    few_rows: usize,
}

impl Tiling {
    pub fn new(call: &Call) -> Self {
        let (units, grain) = (call.device().compute_units, grain(call.style()));
        let (groups, least_side, most_side, enough_matrices, few_rows) = match call.style() {
            Style::Gpu => (8 * units, 64, 512, usize::MAX, 0),
            Style::Cpu => (4 * units, 128, 2048, units, call.target().by_size([640, 512, 320])),
        };
        Self { grain, groups, least_side, most_side, enough_matrices, few_rows }
    }

    /// For `count` triangles of so many rows.
    pub fn side(&self, rows: usize, count: usize) -> usize {
        let is_whole = count >= self.enough_matrices || rows <= self.few_rows;
        let side = if is_whole { rows } else { rows.div_ceil(self.tiles_down(count)) };
        side.next_multiple_of(self.grain).clamp(self.least_side, self.most_side)
    }

    /// Of any step on any number of matrices of this order.
    pub fn longest_side(&self, order: usize) -> usize {
        self.side(order, usize::MAX)
    }

    /// The same for the rows of tiles.
    pub fn most_tiles(&self, order: usize) -> usize {
        self.tiles_down(1).max(order.div_ceil(self.most_side)).min(order.div_ceil(self.least_side))
    }

    fn tiles_down(&self, count: usize) -> usize {
        /// Every group of the next launch adds up a part from each tile.
        const MOST: usize = 32;
        (2 * self.groups / count).isqrt().clamp(1, MOST)
    }
}
