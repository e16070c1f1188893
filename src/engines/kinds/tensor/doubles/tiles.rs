//! The sizes that a tile can have. `kernels/gemm/hopper/doubles/steps.cl` deals one out to the multiplying warps, in
//! blocks of 8 real rows and 16 columns.

use crate::engines::plan::{Plan, Teams};

/// Of local memory, for the tile of C and the ring.
pub const ROOM_BYTES: usize = 224 << 10;
/// Of one warp.
pub const MOST_BLOCKS: usize = 10;
const MOST_STAGES: usize = 12;
/// Of a line in a stage.
const STEP_BYTES: usize = 128;

#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub real_rows: usize,
    pub columns: usize,
    log_warps_down: usize,
    pub in_halves: bool,
}

const fn whole(down: usize, across: usize, log_warps_down: usize) -> Tile {
    Tile::new(down, across, log_warps_down, false)
}

const fn in_halves(down: usize, across: usize, log_warps_down: usize) -> Tile {
    Tile::new(down, across, log_warps_down, true)
}

/// Each gives the four sets of tensor cores in a compute unit the same work.
#[rustfmt::skip]
pub static TILES: &[Tile] = &[
    whole(6, 4, 1), whole(6, 8, 1), whole(6, 12, 1), whole(7, 4, 1), whole(7, 8, 1), whole(8, 4, 1),
    whole(8, 8, 1), whole(9, 4, 1), whole(9, 8, 1), whole(10, 8, 1), whole(11, 4, 1), whole(12, 4, 2),
    whole(12, 5, 2), whole(12, 6, 2), whole(14, 4, 2), whole(16, 2, 2), whole(16, 4, 2), whole(18, 4, 2),
    whole(20, 4, 2), whole(22, 2, 2), whole(24, 3, 3), whole(32, 2, 3),
    in_halves(3, 4, 0), in_halves(3, 8, 0), in_halves(4, 2, 1), in_halves(4, 4, 0), in_halves(4, 6, 1),
    in_halves(4, 8, 0), in_halves(5, 4, 0), in_halves(5, 8, 0), in_halves(6, 2, 1), in_halves(6, 4, 1),
    in_halves(6, 6, 1), in_halves(8, 2, 1), in_halves(8, 3, 2), in_halves(8, 4, 1), in_halves(10, 2, 1),
    in_halves(10, 4, 1), in_halves(12, 2, 2), in_halves(12, 3, 2), in_halves(16, 1, 2), in_halves(20, 2, 2),
];

impl Tile {
    pub const fn new(down: usize, across: usize, log_warps_down: usize, in_halves: bool) -> Self {
        Self { real_rows: 8 * down, columns: 16 * across, log_warps_down, in_halves }
    }

    pub fn of(plan: &Plan) -> Self {
        let ([real_rows, columns], teams) = (plan.real_lines(), plan.teams.unwrap_or_default());
        Self { real_rows, columns, log_warps_down: teams.log_warps_down, in_halves: teams.in_halves }
    }

    pub fn bytes(&self) -> usize {
        self.real_rows * self.columns * size_of::<f64>()
    }

    /// Those that share one step: down the tile, and across it.
    fn warps(&self) -> [usize; 2] {
        [1 << self.log_warps_down, if self.in_halves { 4 } else { 8 } >> self.log_warps_down]
    }

    pub fn has_uneven_columns(&self) -> bool {
        !self.columns.is_multiple_of(16 * self.warps()[1])
    }

    /// The lines of reals that those warps read from local memory between them.
    pub fn lines_read(&self) -> usize {
        let [down, across] = self.warps();
        self.real_rows * across + self.columns * down
    }

    pub fn teams(&self, parts: usize) -> Teams {
        let stage_bytes = (self.real_rows.next_multiple_of(16) / parts + self.columns) * STEP_BYTES;
        let ring_bytes = ROOM_BYTES - self.bytes() * (1 + usize::from(self.in_halves));
        let stages = (ring_bytes / stage_bytes).min(MOST_STAGES) / 2 * 2;
        Teams { log_warps_down: self.log_warps_down, in_halves: self.in_halves, stages }
    }
}

/// A warp whose blocks had no loop would never release its stages.
#[test]
fn the_kernel_has_a_loop_for_every_share_and_room_for_a_ring() {
    let source = crate::kernel::files!("gemm/hopper/doubles/steps");
    for tile in TILES {
        let ([down, across], blocks) = (tile.warps(), [tile.real_rows / 8, tile.columns / 16]);
        for rows in [blocks[0] / down, blocks[0].div_ceil(down)] {
            for columns in [blocks[1] / across, blocks[1].div_ceil(across)] {
                assert!(source.contains(&format!("CASE({rows}, {columns});")), "{tile:?}");
                assert!(rows * columns <= MOST_BLOCKS, "{tile:?}");
            }
        }
        assert!(tile.teams(1).stages >= 4, "{tile:?}");
    }
}
