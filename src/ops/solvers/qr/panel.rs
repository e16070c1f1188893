//! Factors a panel of a few columns and any height, with a few launches in which no group waits for another.
//!
//! Let the rows below the top block be U S, where U is unitary and S is the triangles that the root gets. The panel has the
//! same R and the same tau as the root, and its reflectors are the root's with U applied to their lower part. So the
//! tiles are factored up the tree and expanded down it, and the result is that of plain Householder QR.

use super::tree::{Level, Tree};
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Stack, Style};
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Compiled, Grid};

pub static TILE: Kernel = Kernel::new("qr_tile", |on| {
    const SHARED: &str = files!("solvers/reflector", "solvers/qr/tile");
    match on.style {
        Style::Cpu => Description {
            shape: [on.by_size([32, 16, 16]), 1, 1, 1, 32, on.width()],
            choices: [&[2, 4, 8, 16, 32, 64], FIXED, FIXED, FIXED, &[16, 32, 64], FEW],
            memory: |shape, parts| (shape.group_rows * shape.depth * parts + shape.width) * (shape.depth + 4),
            shrunk: |shape| {
                (shape.group_rows > 2).then_some(Shape { group_rows: shape.group_rows / 2, ..shape })
            },
            ..Description::new(on, c"factor", &[WIDE, STACK, SHARED, files!("solvers/qr/tile_cpu")])
        },
        Style::Gpu => Description {
            // A work-item holds 256 bytes.
            shape: [
                on.by_size([8, 8, 16]),
                on.by_size([32, 32, 16]),
                1,
                1,
                on.by_size([64, 32, 16]),
                on.precision.parts(),
            ],
            choices: [SIDE, &[1, 2, 4, 8, 16, 32], FIXED, FIXED, &[4, 8, 16, 32, 64], FIXED],
            rule: Some((
                |shape| shape.group_rows * shape.depth >= 2 * shape.group_columns,
                "group_rows * depth must be at least twice group_columns",
            )),
            memory: |shape, parts| {
                (shape.group_rows * (2 * shape.depth + 10) + shape.group_size() + shape.group_columns + 6)
                    * parts
            },
            ..Description::new(on, c"factor", &[STACK, SHARED, files!("solvers/qr/tile_gpu")])
        }
        .with_register_limit(128),
    }
    .without_half(on)
    .with_entries(&[c"expand"])
});

/// The kernels for tiles, in the one shape that a whole routine has to keep to.
#[derive(Clone, Copy)]
pub struct Panels<'a> {
    factor: &'a Compiled,
    expand: &'a Compiled,
    /// The most columns of a panel.
    pub side: usize,
    blocks_in_tile: usize,
}

impl<'a> Panels<'a> {
    pub fn new(call: &Call<'a>) -> Result<Self> {
        let (factor, expand) = (call.program(&TILE)?, call.preparation(&TILE, c"expand")?);
        let Shape { group_rows, group_columns, depth, .. } = factor.shape;
        let (side, blocks_in_tile, turns_in_step) = match call.style() {
            Style::Cpu => (depth, group_rows, group_rows * depth * depth),
            Style::Gpu => (group_columns, group_rows * depth / group_columns, 6 * depth + 3 * group_rows),
        };
        call.device().admit_turns(side * turns_in_step)?;
        Ok(Self { factor, expand, side, blocks_in_tile })
    }

    pub fn fits_one_tile(&self, a: Stack) -> bool {
        a.columns() <= self.side && a.rows() <= self.side * self.blocks_in_tile
    }

    /// Each needs a column of `side` in the workspace. A shorter panel has no more.
    pub fn tiles_below_root(&self, rows: usize) -> usize {
        self.tree(rows).branches.iter().map(Level::tiles).sum()
    }

    fn tree(&self, rows: usize) -> Tree {
        Tree::new(rows, self.side, self.blocks_in_tile)
    }

    /// Also writes the strict lower triangle of `gram`, which is that of V^H V unless it is empty.
    pub fn factor(&self, call: &mut Call, a: Stack, tau: Stack, gram: Stack, tile_taus: Stack) -> Result<()> {
        let (Tree { branches, root }, no_gram) = (self.tree(a.rows()), gram.with_rows(0..0));
        let taus_of = |index: usize| {
            let first = branches[..index].iter().map(Level::tiles).sum();
            tile_taus.submatrix(0..a.columns(), first..first + branches[index].tiles())
        };
        for (index, level) in branches.iter().enumerate() {
            call.launch(self.factor, self.grid(a, level), &[&a, &taus_of(index), &no_gram, level])?;
        }
        call.launch(self.factor, self.grid(a, &root), &[&a, &tau, &gram, &root])?;
        for (index, level) in branches.iter().enumerate().rev() {
            call.launch(self.expand, self.grid(a, level), &[&a, &taus_of(index), level, &0usize])?;
        }
        Ok(())
    }

    /// Replaces the reflectors in a matrix that fits one tile with the leading columns of their Q.
    pub fn form_q(&self, call: &mut Call, a: Stack, tau: Stack) -> Result<()> {
        let root = self.tree(a.rows()).root;
        call.launch(self.expand, self.grid(a, &root), &[&a, &tau, &root, &1usize])
    }

    fn grid(&self, a: Stack, level: &Level) -> Grid {
        /// The wait for a reflector, as so many rows.
        const STEP: usize = 64;
        let rows = (level.blocks * self.side + level.tiles() * STEP) as f64 * a.count as f64;
        Grid::multiplying(level.tiles() * a.count, rows * (2 * self.side * a.columns()) as f64)
    }
}
