//! An equation between matrices, and ways to test it that cost no more than reading them.

use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;
use num_complex::Complex64;

use super::sum::Sum;
use super::tolerance::{Comparison, Tolerance};
use super::view::View;
use crate::call::Operand;

/// Multiply-adds that are cheap enough to spend on any call.
const BUDGET: usize = 1 << 15;
/// Entries sampled from a call that is too large to test entry by entry.
const SAMPLES: usize = 64;
/// Multiply-adds for all samples together.
const SAMPLING_BUDGET: usize = 1 << 20;

/// How much of a large result is tested.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    /// Every entry, if need be through a probe vector.
    Whole,
    /// The corners and some random entries.
    Sample,
}

#[derive(Clone, Copy)]
pub enum Expression<'a> {
    Plain(View<'a>),
    Product(View<'a>, View<'a>),
    Kronecker(View<'a>, View<'a>),
}

impl Expression<'_> {
    pub fn entry(&self, row: usize, column: usize) -> Sum {
        match *self {
            Self::Plain(view) => view.at(row, column).into(),
            Self::Product(left, right) => {
                let (a, b) = (left.span(row), right.transposed().span(column));
                Sum::of(a.start.max(b.start)..a.end.min(b.end), &|p| {
                    Sum::from(left.at(row, p)) * right.at(p, column)
                })
            }
            Self::Kronecker(outer, inner) => {
                let (rows, columns) = (inner.rows(), inner.columns());
                Sum::from(outer.at(row / rows, column / columns)) * inner.at(row % rows, column % columns)
            }
        }
    }

    /// The most terms in an entry.
    fn depth(&self) -> usize {
        match self {
            Self::Product(left, _) => left.columns().min(2 * left.operand.below.max(left.operand.above) + 1),
            _ => 1,
        }
    }
}

/// `got` equals the sum of the scaled `wanted`, wherever `output` stores an element.
pub struct Equation<'a> {
    pub label: String,
    pub output: &'a Operand,
    pub got: Expression<'a>,
    pub wanted: Vec<(Complex64, Expression<'a>)>,
}

impl Equation<'_> {
    /// Tests the equation with one of `shares` equal parts of the usual effort.
    pub fn test(
        &self,
        tolerance: Tolerance,
        coverage: Coverage,
        shares: usize,
        random: &mut Rng,
    ) -> Result<()> {
        let Operand { rows, columns, .. } = *self.output;
        let depth = self.depth();
        let entry_by_entry = rows.saturating_mul(columns).saturating_mul(depth);
        let probing = rows * columns + depth * (rows + columns);
        if entry_by_entry <= BUDGET / shares || (coverage == Coverage::Whole && entry_by_entry <= 2 * probing)
        {
            return (0..rows).try_for_each(|row| {
                self.output.stored_columns(row).try_for_each(|column| self.test_entry(tolerance, row, column))
            });
        }
        let affordable = (SAMPLING_BUDGET / depth).min(SAMPLES).min(rows * columns);
        for sample in 0..(affordable / shares).max(1) {
            let pick = |range: Range<usize>, is_first: bool, random: &mut Rng| match sample {
                0..4 if is_first => range.start,
                0..4 => range.end - 1,
                _ => random.usize(range),
            };
            let row = pick(0..rows, sample % 2 == 1, random);
            self.test_entry(tolerance, row, pick(self.output.stored_columns(row), sample >= 2, random))?;
        }
        if coverage == Coverage::Whole { self.probe(tolerance, random) } else { Ok(()) }
    }

    fn depth(&self) -> usize {
        self.wanted.iter().map(|(_, term)| term.depth()).fold(self.got.depth(), usize::max).max(1)
    }

    fn test_entry(&self, tolerance: Tolerance, row: usize, column: usize) -> Result<()> {
        let (mut wanted, mut running) = (Sum::default(), 0.0);
        for (scale, expression) in &self.wanted {
            let term = expression.entry(row, column) * *scale;
            wanted = wanted + term;
            running += term.value.l1_norm();
        }
        let comparison =
            Comparison { running, ..Comparison::of_entry(self.got.entry(row, column), wanted, self.depth()) };
        tolerance.judge(comparison, || match self.output.columns {
            1 => format!("{}({row})", self.label),
            _ => format!("{}({row}, {column})", self.label),
        })
    }

    /// Multiplies both sides by a random vector. Small integers keep exact results exact, so that a
    /// single wrong entry shows.
    fn probe(&self, tolerance: Tolerance, random: &mut Rng) -> Result<()> {
        let Operand { rows, columns, below, .. } = *self.output;
        let weights: Vec<f64> =
            (0..columns).map(|_| [-3.0, -2.0, -1.0, 1.0, 2.0, 3.0][random.usize(..6)]).collect();
        let mut got = Probe::new(self.got, &weights);
        let mut wanted: Vec<_> =
            self.wanted.iter().map(|&(scale, term)| (scale, Probe::new(term, &weights))).collect();
        for step in 0..rows {
            // A triangle is taken from its shortest row, so that columns only ever join in.
            let row = if below == 0 { rows - 1 - step } else { step };
            let span = self.output.stored_columns(row);
            let got = got.row(row, span.clone());
            let wanted: Sum =
                wanted.iter_mut().map(|(scale, probe)| probe.row(row, span.clone()) * *scale).sum();
            let weight = weights[span.clone()].iter().map(|weight| weight.abs()).sum();
            let comparison = Comparison { got, wanted, running: wanted.size, depth: self.depth(), weight };
            let verdict =
                tolerance.judge(comparison, || format!("a weighted sum of row {row} of {}", self.label));
            if verdict.is_err() {
                // The guilty entry says more, if one stands out.
                span.clone().try_for_each(|column| self.test_entry(tolerance, row, column))?;
                return verdict;
            }
        }
        Ok(())
    }
}

/// An expression times a vector, row by row.
struct Probe<'a> {
    expression: Expression<'a>,
    weights: &'a [f64],
    /// For a product: the `folded` columns of its right factor times their weights.
    right_times_weights: Vec<Sum>,
    folded: Range<usize>,
}

impl<'a> Probe<'a> {
    fn new(expression: Expression<'a>, weights: &'a [f64]) -> Self {
        Self { expression, weights, right_times_weights: Vec::new(), folded: 0..0 }
    }

    /// `columns` must include those of the previous call.
    fn row(&mut self, row: usize, columns: Range<usize>) -> Sum {
        let weight = |column: usize| Complex64::from(self.weights[column]);
        let Expression::Product(left, right) = self.expression else {
            return columns.map(|column| self.expression.entry(row, column) * weight(column)).sum();
        };
        let sums = &mut self.right_times_weights;
        sums.resize(right.rows(), Sum::default());
        for column in columns.clone().filter(|column| !self.folded.contains(column)) {
            for p in right.transposed().span(column) {
                sums[p] = sums[p] + Sum::from(right.at(p, column)) * weight(column);
            }
        }
        self.folded = columns;
        left.span(row).map(|p| sums[p] * left.at(row, p)).sum()
    }
}
