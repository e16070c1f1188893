//! Divide and conquer on real tridiagonal or bidiagonal matrices. Each level takes three launches, and a launch and a
//! gemm for each side's vectors, for a whole batch.

use std::ffi::CStr;

use super::team::{self, QL, TEAM, in_teams};
use super::{COMMON, SUMS, has_ptx};
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Target, WIDE, files};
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

pub static TRIDIAGONAL: Kernel =
    Kernel::new("eigen_divide", |on| describe::<1>(on, &[QL, files!("solvers/eigen/divide/tridiagonal")]));
pub static BIDIAGONAL: Kernel =
    Kernel::new("svd_divide", |on| describe::<2>(on, &[files!("solvers/svd/bidiagonal")]));

/// Singular vectors have two sides.
fn describe<const SIDES: usize>(on: Target, leaves: &[&'static str]) -> Description {
    let tree = files!("solvers/eigen/divide/tree");
    let merges = files!(
        "solvers/eigen/divide/merge",
        "solvers/eigen/divide/deflate",
        "solvers/eigen/divide/secular",
        "solvers/eigen/divide/vectors"
    );
    let sources = [&[WIDE, STACK, COMMON, SUMS, TEAM, tree], leaves, &[merges]].concat();
    // A leaf's rotations come one after another, so a GPU is quicker with one more level.
    let mut description =
        in_teams::<SIDES>(on, [64, 16], Description::new(on, c"leaves", &sources).without_half(on));
    description.is_used &= !on.precision.is_complex();
    description.options.extend([("MOST_STEPS", MOST_STEPS), ("SINGULAR", SIDES - 1), has_ptx(on)]);
    description.with_entries(&[c"deflate", c"find_roots", c"refit", c"form_vectors"])
}

/// A matrix that is padded to `leaf << levels` rows.
pub struct Tree {
    kernel: &'static Kernel,
    order: usize,
    /// Whether the right vectors are, and the left ones. Eigenvectors are right ones.
    wanted: [bool; 2],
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
    pub fn new(call: &Call, kernel: &'static Kernel, order: usize, wanted: [bool; 2]) -> Result<Self> {
        let program = call.program(kernel)?;
        let levels = order.div_ceil(program.shape.depth).next_power_of_two().ilog2().max(1) as usize;
        let tree = Self { kernel, order, wanted, leaf: order.div_ceil(1 << levels), levels };
        let (padded, items) = (tree.padded(), program.group_size);
        let turns =
            (2 * team::loop_turns(tree.leaf, items)).max(2 * padded).max(MOST_STEPS * (padded / items + 32));
        call.device().admit_turns(turns)?;
        if wanted.contains(&true) {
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
        if level.merges == 1 { self.order } else { 2 * level.half }
    }

    /// The pairs, the lists of the merges, the mixtures, and for each side the vectors of the blocks at the top and one
    /// level down. Each is only room: the blocks of a whole batch lie side by side in it.
    pub fn parts(&self) -> [Part; 7] {
        let most = |size: &dyn Fn(Level) -> usize| self.levels().map(size).max().unwrap_or(0);
        let lists = most(&|level| level.merges * LISTS * 2 * level.pitch);
        let mixtures = most(&|level| level.merges * 2 * level.pitch * self.columns_at(level));
        let mixtures = if self.wanted.contains(&true) { mixtures } else { 0 };
        let [right, left] = self.wanted.map(|is_wanted| usize::from(is_wanted) * self.padded().pow(2) / 2);
        [3 * self.padded(), lists, mixtures, right, right / 2, left, left / 2]
            .map(|reals| Part::reals(reals, 1))
    }

    /// Finds the eigenvalues in ascending order or the singular values in descending order, unless `values` has no rows,
    /// and the vectors that are wanted. The call must be a real one, and no norm below 1 unless it is zero. A failure
    /// raises `info` to 1.
    ///
    /// The first two operands are columns: the diagonal, and the elements beside it. The last are [`Self::parts`].
    pub fn solve(
        &self,
        call: &mut Call,
        [diagonal, beside]: [Stack; 2],
        values: Stack,
        vectors: [Option<Stack>; 2],
        info: Stack,
        [pairs, lists, mixtures, rooms @ ..]: [Stack; 7],
    ) -> Result<()> {
        let (count, rows) = (values.count, self.padded() * values.count);
        let launch = |call: &mut Call, entry: &CStr, grid: Grid, arguments: &[&dyn Bind]| {
            call.with_entry(self.kernel, entry, |call, program| call.launch(program, grid, arguments))
        };
        // A side's vectors of all blocks of a size, in pieces of so many rows. Being stored by rows, those are evenly spaced.
        let blocks = |side: usize, size: usize, piece: usize| {
            let room = rooms[2 * side + usize::from((self.padded() / size).ilog2().is_multiple_of(2))];
            side_by_side(room, size, piece, size, rows / piece).transposed()
        };
        let [right, left] = [0, 1].map(|side| blocks(side, self.leaf, self.leaf));
        let [wants_right, wants_left] = self.wanted.map(usize::from);
        let arguments: &[&dyn Bind] = &[
            &diagonal,
            &beside,
            &pairs,
            &right,
            &wants_right,
            &left,
            &wants_left,
            &info,
            &(1usize << self.levels),
        ];
        launch(call, c"leaves", team::grid(right.count, self.leaf), arguments)?;

        for level @ Level { half, pitch, merges } in self.levels() {
            let values = if merges == 1 { values } else { values.with_rows(0..0) };
            // A division counts for several products, and a row of the deflation waits for memory.
            let terms = |each: f64| Grid::multiplying(rows, each * rows as f64 * (2 * half) as f64);
            let scans = Grid::taking(merges * count, 200.0 * rows as f64);
            launch(call, c"deflate", scans, &[&lists, &level, &pairs, &diagonal, &beside])?;
            launch(call, c"find_roots", terms(8.0), &[&lists, &level, &info])?;
            launch(call, c"refit", terms(1.0), &[&lists, &level])?;
            // The next level needs the ends of the right vectors.
            for side in (0..2).filter(|&side| side == 0 || self.wanted[side]) {
                let columns = if self.wanted[side] { self.columns_at(level) } else { 0 };
                let mixtures = side_by_side(mixtures, half, columns, pitch, 2 * merges * count);
                launch(
                    call,
                    c"form_vectors",
                    terms(3.0),
                    &[&lists, &level, &pairs, &mixtures, &values, &side, &info],
                )?;
                let halves = blocks(side, half, half);
                match vectors[side] {
                    Some(vectors) if merges == 1 => mix_at_top(call, halves, mixtures, vectors)?,
                    Some(_) => multiply(call, halves, mixtures, blocks(side, 2 * half, half))?,
                    None => {}
                }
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

fn side_by_side(room: Stack, rows: usize, columns: usize, step: usize, count: usize) -> Stack {
    let first = Matrix::dense(room.first.buffer, room.first.offset as usize, rows, columns, step);
    Stack { first, stride: step * columns, count }
}
