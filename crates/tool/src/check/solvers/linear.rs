//! The tests of LU and Cholesky factors, and of the solutions and inverses that come from them.

use std::f64::consts::SQRT_2;

use anyhow::{Result, bail, ensure};
use num_complex::Complex64;

use super::item::{Product, integer, integers, pivots_of_laswp};
use super::matrix::{Matrix, magnitude};
use super::outcome::Outcome;
use crate::array::Elements;
use crate::call::Family;
use crate::check::show;

/// LAPACK's ratio for a solution takes no account of the order. But it grows with the root of that, and LAPACK's own
/// nears the threshold not far beyond this order, which none of `verify`'s own calls exceeds.
const LARGEST_PLAIN_ORDER: f64 = 2600.0;

/// As `info` names it, or 0.
pub fn first_zero_on_diagonal(matrix: &Matrix) -> usize {
    let steps = 0..matrix.rows.min(matrix.columns);
    steps.into_iter().position(|step| matrix[(step, step)] == Complex64::ZERO).map_or(0, |step| step + 1)
}

impl Outcome<'_> {
    pub fn check_cholesky(&self, a: &Matrix) -> Result<()> {
        let lower = self.item.as_lower(self.after('a'));
        if let Some(place @ (step, _)) = lower.find(|i, j, it| i == j && !(it.re > 0.0 && it.im == 0.0)) {
            bail!("A({step}, {step}) is {}, not real and positive", show(lower[place]));
        }
        let factors = Product::of_cholesky(lower);
        self.hold_equal("L L^H - A", |x| factors.times(x), a, a.columns)
    }

    /// They must be safe to use whatever A holds.
    pub fn pivots(&self, rows: usize) -> Result<Vec<i32>> {
        let pivots = integers(&self.after('p'));
        for (row, &pivot) in (1..).zip(&pivots) {
            ensure!(
                (row..=rows as i32).contains(&pivot),
                "the pivot of row {row} is {pivot}, not from {row} to {rows}"
            );
        }
        Ok(pivots)
    }

    pub fn check_lu(&self, a: &Matrix) -> Result<()> {
        let (stored, pivots) = (self.after('a'), self.pivots(a.rows)?);
        // Complex pivots are chosen by the sum of the magnitudes of their parts.
        let most =
            (1.0 + 8.0 * self.epsilon()) * if self.item.call.precision().is_complex() { SQRT_2 } else { 1.0 };
        if let Some(place @ (row, column)) = stored.find(|i, j, entry| i > j && magnitude(entry) > most) {
            bail!(
                "the multiplier L({row}, {column}) is {}, too large for partial pivoting",
                show(stored[place])
            );
        }
        let factors = Product::of_lu(&stored, &pivots);
        self.hold_equal("P L U - A", |x| factors.times(x), a, a.columns)
    }

    pub fn check_solution(&self, system: &Product) -> Result<()> {
        let (order, b, x) = (system.rows(), self.item.before('b'), self.after('b'));
        let (probes, size) = (self.probes(b.columns), self.norm_of(system));
        let column_norm = |it: &Matrix, column| Matrix::new(order, 1, |row, _| it[(row, column)]).norm();
        // A mixture of solutions may cancel, where their residuals do not. So it counts as large as it is on average.
        let mixed_norm = |probe| {
            let weights = probes.column(probe).iter().enumerate().filter(|(_, weight)| weight.re != 0.0);
            weights.map(|(column, weight)| weight.re * column_norm(&x, column)).fold(0.0, f64::hypot)
        };
        let residual = system.times(&x * &probes) - &(&b * &probes);
        let count = (order as f64 / LARGEST_PLAIN_ORDER).sqrt().max(1.0);
        (0..probes.columns).try_for_each(|probe| {
            let residual = Matrix::new(order, 1, |row, _| residual[(row, probe)]);
            self.hold("A X - B", &residual, size * mixed_norm(probe), count)
        })
    }

    pub fn check_inverse(&self, system: &Product) -> Result<()> {
        let (probes, stored) = (self.probes(system.rows()), self.after('a'));
        let inverse = match self.item.call.family() {
            Family::Potri => self.item.as_lower(stored.clone()).mirrored(),
            _ => self.item.as_triangle(stored.clone()),
        };
        let is_wrong =
            |i, j, entry: Complex64| i == j && entry.im != 0.0 && self.item.call.family() == Family::Potri;
        if let Some(place @ (step, _)) = stored.find(is_wrong) {
            bail!("the diagonal entry A({step}, {step}) is {}, not real", show(stored[place]));
        }
        // A method can promise a small residual on one side only. These are the sides that LAPACK tests.
        let (what, product) = match self.item.call.family() {
            Family::Getri => ("inv(A) A - I", &inverse * &system.times(probes.clone())),
            _ => ("A inv(A) - I", system.times(&inverse * &probes)),
        };
        let error = product - &probes;
        self.hold(what, &error, self.norm_of(system) * inverse.norm(), inverse.rows as f64)
    }

    fn norm_of(&self, product: &Product) -> f64 {
        match &product.0[..] {
            [whole] => whole.norm(),
            _ => product.times(self.probes(product.columns())).norm(),
        }
    }

    pub fn check_swaps(&self) -> Result<()> {
        let (call, pivots) = (self.item.call, &self.item.inputs.arrays[1]);
        let swap = |(row, position)| (row, integer(pivots.get(position)) as usize - 1);
        let mut swaps: Vec<_> = pivots_of_laswp(call).map(swap).collect();
        if call.placement('p').increment.is_some_and(i32::is_negative) {
            swaps.reverse();
        }
        let (mut wanted, got) = (self.item.before('a'), self.after('a'));
        wanted.swap_rows(&swaps);
        if let Some(place @ (row, column)) = got.find(|i, j, entry| entry != wanted[(i, j)]) {
            bail!("A({row}, {column}) is {}, not {}", show(got[place]), show(wanted[place]));
        }
        Ok(())
    }
}
