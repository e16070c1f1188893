//! The order in which a matrix's columns are factored and updated.

use std::collections::VecDeque;
use std::ops::Range;

use super::plan::Panels;
use super::{SHARED_PANEL, Swaps, swap_rows};
use crate::error::Result;
use crate::model::Triangle::Lower;
use crate::model::{Scalar, Stack};
use crate::ops::scratch::pieces;
use crate::ops::solvers::half_way;
use crate::ops::stacks;
use crate::runtime::Call;

/// Steps of the elimination, or columns of the matrices.
type Span = Range<usize>;

/// The sides of what is left of a matrix from which a block has 2, 4 and 8 panels. A deep update is the most
/// efficient, but a narrow block leaves the least work between its panels, which counts once they take the longer.
const BLOCKS_DOUBLE_AT: [usize; 3] = [12, 32, 96];

pub fn factor(call: &mut Call, panels: &Panels, a: Stack) -> Result<()> {
    let mut work = Factoring { a, panels, backlog: VecDeque::new() };
    match panels.are_shared() && a.count == 1 && call.overlaps_launches() {
        true => work.look_ahead(call),
        false => work.halve(call, 0..a.columns()),
    }
}

fn panel_width(call: &Call) -> usize {
    call.expected_shape(&SHARED_PANEL).tile_columns()
}

/// That of a square of the same size, in panels.
fn side(call: &Call, rows: usize, columns: usize) -> usize {
    rows.saturating_mul(columns).isqrt() / panel_width(call)
}

struct Factoring<'a, 'p> {
    a: Stack<'a>,
    panels: &'a Panels<'p>,
    /// Work that the columns in hand do not need. One share of it runs beside each panel.
    backlog: VecDeque<Vec<Chore>>,
}

/// What some steps do to some columns.
enum Chore {
    Exchange(Span, Span),
    Solve(Span, Span),
    Subtract(Span, Span),
}

impl Factoring<'_, '_> {
    /// Factors columns that have had all the earlier steps.
    fn halve(&mut self, call: &mut Call, columns: Span) -> Result<()> {
        let (rows, Range { start, end }) = (self.a.rows(), columns.clone());
        if !self.backlog.is_empty()
            && columns.len() <= self.panels.widest(call, rows - start, columns.len())?
        {
            let share = self.backlog.pop_front().unwrap_or_default();
            call.aside(|call| self.run(call, share))?;
        }
        // A kernel that takes over from a refused one may hold fewer columns.
        let widest = call.retrying(|call| {
            let widest = self.panels.widest(call, rows - start, columns.len())?;
            if columns.len() <= widest {
                self.panels.factor(call, self.a.submatrix(start..rows, columns.clone()), start)?;
            }
            Ok(widest)
        })?;
        if columns.len() <= widest {
            return Ok(());
        }
        let middle = rows.min(start + half_way(columns.len(), widest));
        self.halve(call, start..middle)?;
        self.run(call, update(start..middle, middle..end))?;
        if middle == rows {
            return Ok(());
        }
        self.halve(call, middle..end)?;
        self.run(call, [Chore::Exchange(middle..rows.min(end), start..middle)])
    }

    /// Goes from block to block. Each updates the next one first, and the others while that is factored.
    fn look_ahead(&mut self, call: &mut Call) -> Result<()> {
        let (rows, columns) = (self.a.rows(), self.a.columns());
        let steps = rows.min(columns);
        let block_at = |call: &Call, start: usize| {
            let side = side(call, rows - start, columns - start);
            start
                ..steps.min(
                    start + (panel_width(call) << BLOCKS_DOUBLE_AT.partition_point(|&least| least <= side)),
                )
        };
        let mut block = block_at(call, 0);
        while !block.is_empty() {
            self.halve(call, block.clone())?;
            call.rejoin()?;
            while let Some(share) = self.backlog.pop_front() {
                self.run(call, share)?;
            }
            let next = block_at(call, block.end);
            self.run(call, update(block.clone(), next.clone()))?;
            let shares =
                next.len().div_ceil(self.panels.widest(call, (rows - block.end).max(1), next.len())?);
            self.backlog = share_out(block, next.end..columns, shares);
            block = next;
        }
        std::mem::take(&mut self.backlog).into_iter().try_for_each(|share| self.run(call, share))
    }

    fn run(&self, call: &mut Call, chores: impl IntoIterator<Item = Chore>) -> Result<()> {
        let (a, rows) = (self.a, self.a.rows());
        chores.into_iter().try_for_each(|chore| match chore {
            Chore::Exchange(_, columns) | Chore::Solve(_, columns) | Chore::Subtract(_, columns)
                if columns.is_empty() =>
            {
                Ok(())
            }
            Chore::Exchange(steps, columns) => {
                let (first_row, pivots) = (steps.start, self.panels.records.pivots.with_rows(steps));
                swap_rows(call, Swaps { first_row, pivots, is_backwards: false }, a.with_columns(columns))
            }
            Chore::Solve(steps, columns) => {
                let l = a.submatrix(steps.clone(), steps.clone()).unit_triangle(Lower);
                stacks::solve(call, Scalar::ONE, l, a.submatrix(steps, columns))
            }
            Chore::Subtract(steps, columns) => {
                let (l, u) = (
                    a.submatrix(steps.end..rows, steps.clone()),
                    a.submatrix(steps.clone(), columns.clone()),
                );
                stacks::gemm(
                    call,
                    Scalar::MINUS_ONE,
                    l,
                    u,
                    Scalar::ONE,
                    a.submatrix(steps.end..rows, columns),
                )
            }
        })
    }
}

fn update(steps: Span, columns: Span) -> [Chore; 3] {
    [Chore::Exchange, Chore::Solve, Chore::Subtract].map(|chore| chore(steps.clone(), columns.clone()))
}

/// The rest of a block's work, for the panels of the next. A GPU starts all the groups of one launch before any of a
/// later one, so in one piece it would hold up all the panels but the first.
fn share_out(block: Span, rest: Span, shares: usize) -> VecDeque<Vec<Chore>> {
    const WHOLE_TILES: usize = 256;
    let [exchange, solve, _] = update(block.clone(), rest.clone());
    let mut backlog = VecDeque::from([vec![exchange, solve]]);
    let width = rest.len().div_ceil(shares.max(2) - 1).next_multiple_of(WHOLE_TILES).max(WHOLE_TILES);
    let moved = |piece: Span| rest.start + piece.start..rest.start + piece.end;
    backlog.extend(pieces(rest.len(), width).map(|piece| vec![Chore::Subtract(block.clone(), moved(piece))]));
    let last = backlog.len() - 1;
    backlog[last].push(Chore::Exchange(block.clone(), 0..block.start));
    backlog
}
