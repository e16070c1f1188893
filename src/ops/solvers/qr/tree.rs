//! Which rows of a panel each group factors.
//!
//! The rows are cut into square blocks. Those below the top block are factored in tiles, each of which leaves an R in
//! its first block. These triangles are the blocks of the next level, and stay where they are. The root is the top block
//! with the triangles of the last level.

use crate::error::Result;
use crate::runtime::{Bind, Binder};

/// `Level` in `kernels/solvers/qr/tile.cl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    origin: i64,
    spacing: usize,
    pub blocks: usize,
    blocks_in_tile: usize,
}

impl Level {
    pub fn tiles(&self) -> usize {
        self.blocks.div_ceil(self.blocks_in_tile)
    }
}

impl Bind for Level {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        let [spacing, blocks, blocks_in_tile, tiles] =
            [self.spacing, self.blocks, self.blocks_in_tile, self.tiles()].map(|size| size as i64);
        const SPARE_FIELD: i64 = 0;
        binder.words(&[SPARE_FIELD, self.origin, spacing, blocks, blocks_in_tile, tiles])
    }
}

pub struct Tree {
    /// The leaves come first. A short panel has none.
    pub branches: Vec<Level>,
    pub root: Level,
}

impl Tree {
    /// A block has `side` rows, and a tile has room for `most_blocks`, which is at least 2.
    pub fn new(rows: usize, side: usize, most_blocks: usize) -> Self {
        let (mut branches, mut spacing, mut blocks) = (Vec::new(), side, rows.div_ceil(side) - 1);
        while blocks >= most_blocks {
            let blocks_in_tile = blocks.div_ceil(blocks.div_ceil(most_blocks));
            let level = Level { origin: side as i64, spacing, blocks, blocks_in_tile };
            (spacing, blocks) = (spacing * blocks_in_tile, level.tiles());
            branches.push(level);
        }
        let (origin, blocks) = (side as i64 - spacing as i64, blocks + 1);
        Self { branches, root: Level { origin, spacing, blocks, blocks_in_tile: blocks } }
    }
}
