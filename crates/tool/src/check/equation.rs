//! An equation between matrices, and ways to test it that cost no more than reading them.

use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;
use num_complex::Complex64;

use super::columns::Pairing;
use super::sum::Sum;
use super::tolerance::{Comparison, Tolerance};
use super::view::View;
use crate::call::{Call, Operand, Side};

/// Multiply-adds that are cheap enough to spend on any call.
const BUDGET: usize = 1 << 14;
/// Entries sampled from a call that is too large to test entry by entry.
const SAMPLES: usize = 64;
/// Multiply-adds for all samples together.
const SAMPLING_BUDGET: usize = 1 << 18;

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
    /// Element by element.
    Hadamard(View<'a>, View<'a>),
    /// Of the elements of a vector.
    Total(View<'a>),
    /// The columns of an image.
    Unfolded(Pairing<'a>, View<'a>),
    /// The image that columns add up to.
    Folded(Pairing<'a>, View<'a>),
    /// The columns of an image, times a matrix.
    Convolved(Pairing<'a>, View<'a>, View<'a>),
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
            Self::Hadamard(left, right) => Sum::from(left.at(row, column)) * right.at(row, column),
            Self::Total(vector) => Sum::of(0..vector.rows(), &|index| vector.at(index, 0).into()),
            Self::Unfolded(pairing, image) => pairing.unfolded(image, row, column),
            Self::Folded(pairing, columns) => pairing.folded(columns, row, column),
            Self::Convolved(pairing, image, right) => {
                Sum::of(0..right.rows(), &|p| pairing.unfolded(image, row, p) * right.at(p, column))
            }
        }
    }

    /// The part of this matrix that `output` stores, times a vector.
    fn times(&self, vector: &[Sum], output: &Operand) -> Vec<Sum> {
        let is_triangle = output.below == 0 || output.above == 0;
        match *self {
            Self::Plain(view) => view.times(vector, false),
            Self::Product(left, right) if is_triangle => triangle_times(left, right, vector, output),
            Self::Product(left, right) => left.times(&right.times(vector, true), true),
            Self::Kronecker(outer, inner) => {
                let by_part: Vec<_> =
                    vector.chunks(inner.columns()).map(|part| inner.times(part, true)).collect();
                let across = |row: usize| by_part.iter().map(|part| part[row]).collect::<Vec<_>>();
                let by_row: Vec<_> = (0..inner.rows()).map(|row| outer.times(&across(row), true)).collect();
                (0..output.rows).map(|row| by_row[row % inner.rows()][row / inner.rows()]).collect()
            }
            Self::Convolved(pairing, image, right) => {
                Self::Unfolded(pairing, image).times(&right.times(vector, true), output)
            }
            Self::Hadamard(..) | Self::Total(_) | Self::Unfolded(..) | Self::Folded(..) => {
                let term = |row: usize, column: usize| {
                    let (entry, factor) = (self.entry(row, column), vector[column]);
                    Sum { value: entry.value * factor.value, size: entry.size * factor.size }
                };
                (0..output.rows).map(|row| Sum::of(0..vector.len(), &|column| term(row, column))).collect()
            }
        }
    }

    /// The most terms in an entry.
    fn depth(&self) -> usize {
        match self {
            Self::Product(left, _) => left.columns().min(2 * left.operand.below.max(left.operand.above) + 1),
            Self::Total(terms) | Self::Convolved(_, _, terms) => terms.rows(),
            Self::Folded(pairing, _) => pairing.taps(),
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
        let is_cheap = rows.saturating_mul(columns).saturating_mul(depth) <= BUDGET / shares;
        // A probe gains nothing on level 1.
        if is_cheap || (coverage == Coverage::Whole && columns == 1 && rows.min(depth) == 1) {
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
        let Operand { rows, columns, .. } = *self.output;
        let mut weight = || Sum::from([-3.0, -2.0, -1.0, 1.0, 2.0, 3.0][random.usize(..6)]);
        let weights: Vec<_> = (0..columns).map(|_| weight()).collect();
        let mut weight_before = vec![0.0];
        weights
            .iter()
            .enumerate()
            .for_each(|(index, weight)| weight_before.push(weight_before[index] + weight.size));
        let got = self.got.times(&weights, self.output);
        let terms: Vec<_> =
            self.wanted.iter().map(|(scale, term)| (*scale, term.times(&weights, self.output))).collect();
        let depth = self.depth();
        for row in 0..rows {
            let terms = terms.iter().map(|(scale, term)| term[row] * *scale);
            let (wanted, span): (Sum, _) = (terms.clone().sum(), self.output.stored_columns(row));
            // In a sum of several entries, their running sums can only be bounded.
            let running =
                if columns == 1 { terms.map(|term| term.value.l1_norm()).sum() } else { wanted.size };
            let weight = weight_before[span.end] - weight_before[span.start];
            let comparison = Comparison { got: got[row], wanted, running, depth, weight };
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

/// The triangle of `left` times `right` that `output` stores, times a vector. Rows are taken from the
/// shortest on, so that each adds one column to the sums that the previous one used.
fn triangle_times(left: View, right: View, vector: &[Sum], output: &Operand) -> Vec<Sum> {
    let mut product = vec![Sum::default(); output.rows];
    let mut sums = vec![Sum::default(); right.rows()];
    for step in 0..output.rows {
        let row = if output.below == 0 { output.rows - 1 - step } else { step };
        for (p, sum) in sums.iter_mut().enumerate() {
            *sum = *sum + vector[row] * right.at(p, row);
            product[row] = product[row] + *sum * left.at(row, p);
        }
    }
    product
}

/// op(A) times `other`, on the side that the call names.
pub fn sided_product<'a>(call: &Call, a: View<'a>, other: View<'a>) -> Expression<'a> {
    let op_a = a.op(call.trans_a);
    if call.side == Side::Left { Expression::Product(op_a, other) } else { Expression::Product(other, op_a) }
}
