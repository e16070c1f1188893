//! Divide and conquer on real tridiagonal matrices. Each level takes four launches and a gemm, for a whole batch.

use std::ffi::CStr;

use super::COMMON;
use super::team::{self, QL, in_teams};
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::{Description, Kernel, WIDE, files};
use crate::model::{Matrix, Scalar, Stack};
use crate::ops::scratch::pieces;
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::{STACK, gemm};
use crate::runtime::{Bind, Binder, Call, Grid};

/// The most steps for a root of the secular equation, of which bisection alone would need 64.
const MOST_STEPS: usize = 80;
/// As in `merge.cl`.
const LISTS: usize = 15;
/// No vector has more lanes.
const PITCH_UNIT: usize = 16;

pub static DIVIDE: Kernel = Kernel::new("eigen_divide", |on| {
    let own = files!(
        "solvers/eigen/divide/tree",
        "solvers/eigen/divide/leaves",
        "solvers/eigen/divide/merge",
        "solvers/eigen/divide/deflate",
        "solvers/eigen/divide/secular",
        "solvers/eigen/divide/vectors"
    );
    let sources = [WIDE, STACK, COMMON, QL, own];
    let mut description = in_teams(on, 64, Description::new(on, c"leaves", &sources).without_half(on));
    description.is_used &= !on.precision.is_complex();
    description.options.push(("MOST_STEPS", MOST_STEPS));
    description.with_entries(&[c"deflate", c"find_roots", c"refit", c"form_vectors"])
});

/// A matrix that is padded to `leaf << levels` rows, and of which so many eigenvectors are `wanted`.
pub struct Tree {
    order: usize,
    wanted: usize,
    leaf: usize,
    levels: usize,
}

/// `Level` in `merge.cl`.
#[derive(Clone, Copy)]
struct Level {
    half: usize,
    pitch: usize,
    merges: usize,
}

impl Bind for Level {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        binder.words(&[self.half, self.pitch, self.merges].map(|word| word as i64))
    }
}

impl Tree {
    /// Builds all that [`Self::solve`] needs.
    pub fn new(call: &Call, order: usize, wanted: usize) -> Result<Self> {
        let program = call.program(&DIVIDE)?;
        let levels = order.div_ceil(program.shape.depth).next_power_of_two().ilog2().max(1) as usize;
        let tree = Self { order, wanted, leaf: order.div_ceil(1 << levels), levels };
        let (padded, items) = (tree.padded(), program.group_size);
        let turns =
            team::loop_turns(tree.leaf, items).max(2 * padded).max(MOST_STEPS * (padded / items + 32));
        call.device().admit_turns(turns)?;
        if wanted > 0 {
            prove_last_resort(call)?;
        }
        Ok(tree)
    }

    fn padded(&self) -> usize {
        self.leaf << self.levels
    }

    fn levels(&self) -> impl Iterator<Item = Level> {
        (0..self.levels).map(|level| {
            let half = self.leaf << level;
            Level { half, pitch: half.next_multiple_of(PITCH_UNIT), merges: self.padded() / half / 2 }
        })
    }

    /// The columns of a level's mixtures. A mixture turns the eigenvectors of one block into its rows of the merged ones.
    fn columns_at(&self, level: Level) -> usize {
        if level.merges == 1 || self.wanted == 0 { self.wanted } else { 2 * level.half }
    }

    /// The pairs, the lists of the merges, the mixtures, and the eigenvectors of the blocks at the top and one level
    /// down. Each is only room: the blocks of a whole batch lie side by side in it.
    pub fn parts(&self) -> [Part; 5] {
        let most = |size: &dyn Fn(Level) -> usize| self.levels().map(size).max().unwrap_or(0);
        let lists = most(&|level| level.merges * LISTS * 2 * level.pitch);
        let mixtures = most(&|level| level.merges * 2 * level.pitch * self.columns_at(level));
        let blocks = if self.wanted > 0 { self.padded().pow(2) / 2 } else { 0 };
        [3 * self.padded(), lists, mixtures, blocks, blocks / 2].map(|reals| Part::reals(reals, 1))
    }

    /// Finds the largest eigenvalues in ascending order, as many as `values` has rows, and their vectors. The call must
    /// be a real one, and no norm far below 1 unless it is zero. A failure raises `info` to 1.
    ///
    /// The first two operands are columns: the diagonal, and the elements beside it. The last are [`Self::parts`].
    pub fn solve(
        &self,
        call: &mut Call,
        [diagonal, beside]: [Stack; 2],
        values: Stack,
        vectors: Option<Stack>,
        info: Stack,
        [pairs, lists, mixtures, top_blocks, lower_blocks]: [Stack; 5],
    ) -> Result<()> {
        let (count, rows) = (values.count, self.padded() * values.count);
        // The eigenvectors of all blocks of a size, in pieces of so many rows. Being stored by rows, those are evenly spaced.
        let blocks = |size: usize, piece: usize| {
            let room = if (self.padded() / size).ilog2() % 2 == 1 { top_blocks } else { lower_blocks };
            side_by_side(room, size, piece, size, rows / piece).transposed()
        };
        let (leaves, wants_vectors) = (blocks(self.leaf, self.leaf), self.wanted.min(1));
        let arguments: &[&dyn Bind] =
            &[&diagonal, &beside, &pairs, &leaves, &wants_vectors, &info, &(1usize << self.levels)];
        launch(call, c"leaves", team::grid(leaves.count, self.leaf), arguments)?;

        for level @ Level { half, pitch, merges } in self.levels() {
            let (skipped, values) =
                if merges == 1 { (self.order - values.rows(), values) } else { (0, values.with_rows(0..0)) };
            let mixtures = side_by_side(mixtures, half, self.columns_at(level), pitch, 2 * merges * count);
            // A division counts for several products, and a row of the deflation waits for memory.
            let terms = |each: f64| Grid::multiplying(rows, each * rows as f64 * (2 * half) as f64);
            let scans = Grid::taking(merges * count, 200.0 * rows as f64);
            launch(call, c"deflate", scans, &[&lists, &level, &pairs, &beside])?;
            launch(call, c"find_roots", terms(8.0), &[&lists, &level, &beside, &info])?;
            launch(call, c"refit", terms(1.0), &[&lists, &level])?;
            let arguments: &[&dyn Bind] = &[&lists, &level, &pairs, &mixtures, &values, &skipped, &info];
            launch(call, c"form_vectors", terms(3.0), arguments)?;
            match vectors {
                Some(vectors) if merges == 1 => mix_at_top(call, blocks(half, half), mixtures, vectors)?,
                Some(_) => multiply(call, blocks(half, half), mixtures, blocks(2 * half, half))?,
                None => {}
            }
        }
        Ok(())
    }
}

/// The padding's own eigenvectors come last in the second block, and are left out.
fn mix_at_top(call: &mut Call, blocks: Stack, mixtures: Stack, vectors: Stack) -> Result<()> {
    pieces(vectors.rows(), blocks.rows()).enumerate().try_for_each(|(side, rows)| {
        let (own, count) = (0..rows.len(), vectors.count);
        let [blocks, mixtures] = [blocks, mixtures].map(|both| {
            Stack { first: both.item(side), stride: 2 * both.stride, count }.with_rows(own.clone())
        });
        multiply(call, blocks.with_columns(own), mixtures, vectors.with_rows(rows))
    })
}

fn multiply(call: &mut Call, left: Stack, right: Stack, to: Stack) -> Result<()> {
    gemm(call, Scalar::ONE, left, right, Scalar::ZERO, to)
}

fn launch(call: &mut Call, entry: &CStr, grid: Grid, arguments: &[&dyn Bind]) -> Result<()> {
    call.with_entry(&DIVIDE, entry, |call, program| call.launch(program, grid, arguments))
}

fn side_by_side(room: Stack, rows: usize, columns: usize, step: usize, count: usize) -> Stack {
    let first = Matrix::dense(room.first.buffer, room.first.offset as usize, rows, columns, step);
    Stack { first, stride: step * columns, count }
}
