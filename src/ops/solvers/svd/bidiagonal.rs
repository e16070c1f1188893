//! Reduces a square matrix to a real upper bidiagonal one, by reflectors from the left and the right in turn.
//! A column and a row take two stages, which read the matrix from memory once, and a border of them takes one gemm.

use super::Sides;
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, Target, WIDE, files};
use crate::model::{Scalar, Stack, Style};
use crate::ops::scratch::pieces;
use crate::ops::solvers::REFLECTOR;
use crate::ops::solvers::eigen::COMMON;
use crate::ops::solvers::eigen::tasks::{self, GRAIN, Stages, TASKS, Words, team_for};
use crate::ops::solvers::qr::Reflecting;
use crate::ops::solvers::workspace::{Claim, Lent, Needs, Part};
use crate::ops::stacks::{STACK, gemm};
use crate::runtime::{Call, Grid};

const BORDER: usize = 32;
/// The columns of the work after the matrix's own, as in `reduction/work.cl`.
const LEFT: usize = 1;
const TAUS: usize = LEFT + BORDER;
const SUMS: usize = TAUS + 6;

pub static REDUCTION: Kernel = Kernel::new("svd_reduction", |on| {
    let own = files!(
        "solvers/svd/reduction/work",
        "solvers/svd/reduction/columns",
        "solvers/svd/reduction/row",
        "solvers/svd/reduction/reduce"
    );
    let description = Description {
        shape: match on.style {
            Style::Gpu => [512 / groups_in_a_unit(on), 1, 4, 1, 2, on.width()],
            Style::Cpu => [1, 1, 1, 4, 1, on.width()],
        },
        memory: |shape, parts| {
            (2 * shape.width + 4) * shape.group_size()
                + (4 * BORDER + shape.group_size().min(64) + 4) * parts
                + 1
        },
        options: [tasks::options(on), vec![("BORDER", BORDER)]].concat(),
        // NVIDIA's driver allows a large group only to a kernel that has no other shape.
        shrunk: if on.is_gpu_style() && groups_in_a_unit(on) == 1 {
            |_| None
        } else {
            Shape::with_half_the_items
        },
        ..Description::new(on, c"reduce", &[WIDE, STACK, COMMON, REFLECTOR, TASKS, own]).without_half(on)
    };
    description.with_entries(&[c"start"])
});

/// Fewer groups leave fewer sums, but not every GPU has large ones.
fn groups_in_a_unit(on: Target) -> usize {
    if on.is_gpu_style() && on.device.ptx_level.is_none() { 2 } else { 1 }
}

/// The most tasks that share the columns of each of `count` matrices of this order. Each leaves a column of sums.
fn tasks_for(call: &Call, order: usize, count: usize) -> usize {
    /// Fewer are not worth their sums.
    const LEAST_COLUMNS: usize = 8;
    /// More might keep a slow GPU's group for too long.
    const MOST_COLUMNS: usize = 256;
    match call.style() {
        Style::Gpu => team_for(call, groups_in_a_unit(call.target()), count)
            .min(order.div_ceil(LEAST_COLUMNS))
            .max(order.div_ceil(MOST_COLUMNS)),
        // So small a matrix is not worth the launches that cores would need to share it.
        Style::Cpu if order <= call.target().by_size([448, 352, 224]) => 1,
        Style::Cpu => team_for(call, 1, count).min(order / LEAST_COLUMNS),
    }
}

/// How many of a task's columns stay in the cache together, if they have so many rows. It is a power of two.
fn chunk_for(call: &Call, rows: usize, columns: usize) -> usize {
    /// What a compute unit's cache is sure to hold beside the vectors.
    const BYTES: usize = 128 << 10;
    let cached = BYTES / groups_in_a_unit(call.target()) / (rows * call.precision().value_bytes());
    columns.next_power_of_two().min(1 << cached.max(2).ilog2())
}

pub struct Reduction {
    order: usize,
    /// The work, and the bidiagonal matrix.
    parts: Claim<2>,
    reflecting: Option<Reflecting>,
}

impl Reduction {
    pub fn new(call: &Call, needs: &mut Needs, n: usize, wants_vectors: bool) -> Result<Self> {
        let (program, padded) = (call.program(&REDUCTION)?, n.next_multiple_of(GRAIN));
        let columns = n.div_ceil(tasks_for(call, n, usize::MAX));
        call.device().admit_turns(columns * (2 * padded / program.strip() + 8))?;
        prove_last_resort(call)?;
        let parts = [Part::values(padded + BORDER, n + SUMS + tasks_for(call, n, 1)), Part::reals(2, n)];
        let reflecting = wants_vectors.then(|| Reflecting::new(call, needs, n, n)).transpose()?;
        Ok(Self { order: n, parts: needs.add(parts), reflecting })
    }

    /// What [`Self::reduce`] replaces with its reflectors. It has to be scaled to elements near 1.
    pub fn matrix<'a>(&self, lent: Lent<'a>) -> Stack<'a> {
        lent.get(self.parts)[0].submatrix(0..self.order, 0..self.order)
    }

    /// Returns a matrix whose rows are the result's diagonal and superdiagonal.
    pub fn reduce<'a>(&self, call: &mut Call, lent: Lent<'a>) -> Result<Stack<'a>> {
        let (n, [work, bands]) = (self.order, lent.get(self.parts));
        let (padded, count) = (n.next_multiple_of(GRAIN), work.count);
        let span = padded.div_ceil(tasks_for(call, n, count)).next_multiple_of(GRAIN);
        let spans = padded.div_ceil(span);
        // `Panel` in `reduction/work.cl`.
        let panel = |first, tasks, chunk| Words([n, padded, first, tasks, chunk, span]);
        call.with_entry(&REDUCTION, c"start", |call, program| {
            let grid = Grid::moving(spans * count, GRAIN * n * count);
            call.launch_before_more(program, grid, &[&work, &panel(0, 0, 0), &spans])
        })?;
        for steps in pieces(n, BORDER / 2) {
            let (live, origin) = (n - steps.start, steps.start / GRAIN * GRAIN);
            let team = tasks_for(call, live, count);
            let chunk = chunk_for(call, live, live.div_ceil(team));
            let stages = Stages {
                stages: 2 * steps.len() - usize::from(steps.end == n),
                tasks: [team, spans - origin / span],
                elements: live * live,
                count,
                team,
            };
            stages.run(call, &REDUCTION, &[&work, &panel(steps.start, team, chunk), &bands])?;
            // The next column is up to date already.
            let (rows, columns) = (steps.end..n, (steps.end + 1).min(n)..n);
            let right = work.submatrix(rows.clone(), n + LEFT..n + LEFT + BORDER);
            let under = work.submatrix(padded..padded + BORDER, columns.clone());
            gemm(call, Scalar::MINUS_ONE, right, under, Scalar::ONE, work.submatrix(rows, columns))?;
        }
        Ok(bands)
    }

    /// Turns the sides of the bidiagonal matrix into those of the original.
    pub fn transform_back(&self, call: &mut Call, lent: Lent, sides: Sides) -> Result<()> {
        let (n, matrix) = (self.order, self.matrix(lent));
        let taus = lent.get(self.parts)[0].with_columns(n + TAUS..n + TAUS + 2);
        // The right side's reflectors start one place further on.
        [(0, matrix), (1, matrix.transposed())].into_iter().try_for_each(|(first, holder)| {
            let (Some(side), Some(reflecting)) = (sides[first], &self.reflecting) else { return Ok(()) };
            let reflectors =
                [holder.submatrix(first..n, 0..n - first), taus.submatrix(0..n - first, first..first + 1)];
            reflecting.run(call, lent, reflectors, false, side.with_rows(first..n))
        })
    }
}
