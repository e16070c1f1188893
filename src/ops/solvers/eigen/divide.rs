//! Divide and conquer on real tridiagonal matrices. Each level takes four launches and a gemm, for a whole batch.

use std::ffi::CStr;

use super::COMMON;
use super::small::{self, QL, SWEEPS_FOR_A_ROW};
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Matrix, Scalar, Stack};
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
    let description = Description::new(on, c"leaves", &[WIDE, STACK, COMMON, QL, own]).without_half(on);
    Description {
        is_used: description.is_used && !on.precision.is_complex(),
        options: vec![("WORKS_ALONE", 0), ("SWEEPS_FOR_A_ROW", SWEEPS_FOR_A_ROW), ("MOST_STEPS", MOST_STEPS)],
        shape: small::team_shape(on, 64),
        memory: small::reals_of_team,
        shrunk: Shape::with_half_the_items,
        ..description
    }
    .with_entries(&[c"deflate", c"find_roots", c"refit", c"form_vectors"])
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
        let (padded, team) = (tree.padded(), program.group_size);
        let turns = small::loop_turns(tree.leaf, team).max(2 * padded).max(MOST_STEPS * (padded / team + 32));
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
        let (order, count, rows) = (self.order, values.count, self.padded() * values.count);
        // They are stored by rows, so that the two halves of a merged block follow each other too.
        let blocks_of = |half: usize, rows_each: usize, columns: usize| {
            let room = if (self.padded() / half).ilog2() % 2 == 1 { top_blocks } else { lower_blocks };
            side_by_side(room, columns, rows_each, columns, rows / rows_each).transposed()
        };
        let (leaves, wants_vectors) = (blocks_of(self.leaf, self.leaf, self.leaf), self.wanted.min(1));
        let arguments: &[&dyn Bind] =
            &[&diagonal, &beside, &pairs, &leaves, &wants_vectors, &info, &(1usize << self.levels)];
        self.launch(call, c"leaves", small::grid(leaves.count, self.leaf), arguments)?;

        self.levels().try_for_each(|level| {
            let (Level { half, pitch, merges }, columns) = (level, self.columns_at(level));
            let is_top = merges == 1;
            let (skipped, values) =
                if is_top { (order - values.rows(), values) } else { (0, values.with_rows(0..0)) };
            let mixtures = side_by_side(mixtures, half, columns, pitch, 2 * merges * count);
            // A division counts for several products, and a row of the deflation waits for memory.
            let terms = |each: f64| Grid::multiplying(rows, each * (rows * 2 * half) as f64);
            let scans = Grid::taking(merges * count, 200.0 * rows as f64);
            self.launch(call, c"deflate", scans, &[&lists, &level, &pairs, &beside])?;
            self.launch(call, c"find_roots", terms(8.0), &[&lists, &level, &beside, &info])?;
            self.launch(call, c"refit", terms(1.0), &[&lists, &level])?;
            let arguments: &[&dyn Bind] = &[&lists, &level, &pairs, &mixtures, &values, &skipped, &info];
            self.launch(call, c"form_vectors", terms(3.0), arguments)?;

            let (Some(vectors), blocks) = (vectors, blocks_of(half, half, half)) else { return Ok(()) };
            if !is_top {
                return gemm(
                    call,
                    Scalar::ONE,
                    blocks,
                    mixtures,
                    Scalar::ZERO,
                    blocks_of(2 * half, half, 2 * half),
                );
            }
            // The padding's own eigenvectors come last in the second block, and are left out.
            [0..half.min(order), half.min(order)..order].into_iter().enumerate().try_for_each(
                |(side, own)| {
                    let [blocks, mixtures] = [blocks, mixtures].map(|both| {
                        Stack { first: both.item(side), stride: 2 * both.stride, count }
                            .with_rows(0..own.len())
                    });
                    let blocks = blocks.with_columns(0..own.len());
                    gemm(call, Scalar::ONE, blocks, mixtures, Scalar::ZERO, vectors.with_rows(own))
                },
            )
        })
    }

    fn launch(&self, call: &mut Call, entry: &CStr, grid: Grid, arguments: &[&dyn Bind]) -> Result<()> {
        call.with_entry(&DIVIDE, entry, |call, program| call.launch(program, grid, arguments))
    }
}

fn side_by_side(room: Stack, rows: usize, columns: usize, step: usize, count: usize) -> Stack {
    let first = Matrix::dense(room.first.buffer, room.first.offset as usize, rows, columns, step);
    Stack { first, stride: step * columns, count }
}
