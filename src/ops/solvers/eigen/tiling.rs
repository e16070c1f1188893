//! How the triangle that is left of a matrix is cut into bands of rows, and those into tiles.

use super::tasks::{GRAIN, team_for};
use crate::model::Style;
use crate::runtime::Call;

const MOST_SIDE: usize = 2048;
/// Of a core's square tiles.
const LEAST_SIDE: usize = 128;
/// A GPU's tiles are a multiple of this wide.
const WIDTH_UNIT: usize = 8;
const LEAST_WIDTH: usize = 32;
/// The next stage adds up a part from each tile of a band.
const MOST_ACROSS: usize = 64;

/// For a triangle of so many `rows`.
pub struct Tiling {
    rows: usize,
    pub height: usize,
    pub width: usize,
    /// The groups that share it.
    pub team: usize,
}

impl Tiling {
    pub fn new(call: &Call, rows: usize, count: usize) -> Self {
        if call.style() == Style::Gpu {
            return Self::for_gpu(call, rows, team_for(call, 2, count));
        }
        // From so many matrices on, and up to so many rows, a core is quickest with a matrix to itself.
        let is_whole = count >= call.device().compute_units || rows <= call.target().by_size([640, 512, 320]);
        let team = if is_whole && rows <= MOST_SIDE { 1 } else { team_for(call, 4, count).max(2) };
        let side = rows.div_ceil((2 * team).isqrt().min(MOST_ACROSS / 2));
        let side = side.next_multiple_of(GRAIN).clamp(LEAST_SIDE, MOST_SIDE);
        Self { rows, height: side, width: side, team }
    }

    /// The narrowest tiles that the team can take all at once.
    fn for_gpu(call: &Call, rows: usize, team: usize) -> Self {
        let height = call.target().by_size([256, 256, 128]);
        let least =
            (rows * rows / 2 / height / team).max(rows.div_ceil(MOST_ACROSS)).clamp(LEAST_WIDTH, MOST_SIDE);
        let with = |width| Self { rows, height, width, team };
        let widths = (least.next_multiple_of(WIDTH_UNIT)..rows.min(MOST_SIDE)).step_by(WIDTH_UNIT);
        widths.map(with).find(|tiling| tiling.tiles() <= team).unwrap_or(with(rows.min(MOST_SIDE)))
    }

    pub fn bands(&self) -> usize {
        self.rows.div_ceil(self.height)
    }

    /// With one more in each band, for the panel.
    pub fn tiles(&self) -> usize {
        (1..=self.bands()).map(|band| (band * self.height).min(self.rows).div_ceil(self.width) + 1).sum()
    }

    /// The most columns of sums that any triangle of up to so many rows needs.
    pub fn most_sums(call: &Call, rows: usize) -> usize {
        let narrowest = if call.style() == Style::Gpu { LEAST_WIDTH } else { LEAST_SIDE };
        rows.div_ceil(LEAST_SIDE) + rows.div_ceil(narrowest).min(MOST_ACROSS.max(rows.div_ceil(MOST_SIDE)))
    }
}
