//! Factors a panel of a few columns and any height, with a few launches in which no group waits for another.
//!
//! Let the rows below the top block be U S, where U is unitary and S is the triangles that the root gets. The panel has the
//! same R and the same tau as the root, and its reflectors are the root's with U applied to their lower part. So the
//! tiles are factored up the tree and expanded down it, and the result is that of plain Householder QR.

use super::tile::{SMALL_TILE, TILE, extent};
use super::tree::{Level, Tree};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Stack, Style};
use crate::ops::solvers::workspace::Part;
use crate::runtime::{Call, Compiled, Grid};

/// The kernels for tiles, in the one shape that a whole routine has to keep to.
#[derive(Clone, Copy)]
pub struct Tiles<'a> {
    factor: &'a Compiled,
    expand: &'a Compiled,
    /// The most columns of a panel.
    pub side: usize,
    blocks_in_tile: usize,
}

impl<'a> Tiles<'a> {
    /// Whether each matrix will fit one tile, unless the kernel has to shrink.
    pub fn expect_one(call: &Call, a: Stack) -> bool {
        is_within(call, &TILE, a)
    }

    pub fn new(call: &Call<'a>, a: Stack) -> Result<Self> {
        let is_crowd = call.style() == Style::Gpu
            && a.count > call.device().compute_units
            && is_within(call, &SMALL_TILE, a);
        let kernel = if is_crowd { &SMALL_TILE } else { &TILE };
        let (factor, expand) = (call.program(kernel)?, call.preparation(kernel, c"expand")?);
        let [height, side] = extent(call.style(), factor.shape);
        call.device()
            .admit_turns(side * (8 * height * side / factor.group_size + 3 * factor.shape.group_rows))?;
        Ok(Self { factor, expand, side, blocks_in_tile: height / side })
    }

    pub fn fits_one_tile(&self, a: Stack) -> bool {
        a.columns() <= self.side && a.rows() <= self.side * self.blocks_in_tile
    }

    /// The taus of each tile below the root. A shorter panel has no more.
    pub fn part(&self, rows: usize) -> Part {
        Part::values(self.side, self.tree(rows).branches.iter().map(Level::tiles).sum())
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

    /// Launches both kernels on nothing.
    pub fn rehearse(&self, call: &mut Call, nothing: Stack) -> Result<()> {
        let (root, grid) = (self.tree(1).root, Grid::in_one_piece(1));
        call.launch_before_more(self.factor, grid, &[&nothing, &nothing, &nothing, &root])?;
        call.launch_before_more(self.expand, grid, &[&nothing, &nothing, &root, &0usize])
    }

    fn grid(&self, a: Stack, level: &Level) -> Grid {
        /// The wait for a reflector, as so many rows.
        const STEP: usize = 64;
        let rows = (level.blocks * self.side + level.tiles() * STEP) as f64 * a.count as f64;
        Grid::multiplying(level.tiles() * a.count, rows * (2 * self.side * a.columns()) as f64)
    }
}

fn is_within(call: &Call, kernel: &'static Kernel, a: Stack) -> bool {
    let [rows, columns] = extent(call.style(), call.expected_shape(kernel));
    a.rows() <= rows && a.columns() <= columns
}
