//! The outputs of one item of a batch, and LAPACK's measure of their errors.

use anyhow::{Result, ensure};

use super::item::{Item, integers};
use super::matrix::Matrix;
use crate::array::Limits;
use crate::call::Family;
use crate::check::Effect;
use crate::check::patterns::generator;

/// LAPACK's tests allow a ratio up to this.
const THRESHOLD: f64 = 30.0;
/// The norm of a product with more columns is estimated from [`PROBES`] random vectors.
const MOST_EXACT_COLUMNS: usize = 70;
const PROBES: usize = 3;

pub struct Outcome<'a> {
    pub item: Item<'a>,
    pub effect: &'a Effect<'a>,
}

impl Outcome<'_> {
    pub fn after(&self, name: char) -> Matrix {
        let index = self.item.inputs.index_of(name);
        self.item.read(&self.item.inputs.operands[index], self.effect.after[index])
    }

    pub fn integer(&self, name: char) -> i32 {
        integers(&self.after(name))[0]
    }

    /// LAPACK counts in roundings where it solves, and in units of the last place where it finds eigenvalues.
    pub fn epsilon(&self) -> f64 {
        let finds_values = matches!(self.item.call.family(), Family::Syevd | Family::Gesvd);
        Limits::of(self.item.call.precision()).roundoff * if finds_values { 2.0 } else { 1.0 }
    }

    /// Vectors whose images have about the norm of a matrix with so many columns: the identity, if that is cheap.
    pub fn probes(&self, columns: usize) -> Matrix {
        if columns <= MOST_EXACT_COLUMNS {
            return Matrix::diagonal(columns, columns, &vec![1.0; columns]);
        }
        let (mut random, size) = (generator(self.item.call.seed), (columns as f64).sqrt().recip());
        Matrix::in_turn(columns, PROBES, |_, _| if random.bool() { size } else { -size })
    }

    /// Fails unless the norm of `error` is a small multiple of `count` roundings of `size`.
    pub fn hold(&self, what: &str, error: &Matrix, size: f64, count: f64) -> Result<()> {
        let error = error.norm();
        let ratio = if error == 0.0 { 0.0 } else { error / size / count / self.epsilon() };
        ensure!(ratio < THRESHOLD, "the test ratio of {what} is {ratio:.2e}, not under {THRESHOLD}");
        Ok(())
    }

    /// Holds the product that `left_times` applies to `right`.
    pub fn hold_equal(
        &self,
        what: &str,
        left_times: impl Fn(Matrix) -> Matrix,
        right: &Matrix,
        count: usize,
    ) -> Result<()> {
        let probes = self.probes(right.columns);
        let wanted = right * &probes;
        self.hold(what, &(left_times(probes) - &wanted), right.norm(), count as f64)
    }

    pub fn hold_orthonormal(&self, name: &str, q: &Matrix) -> Result<()> {
        let probes = self.probes(q.columns);
        let error = &q.adjoint() * &(q * &probes) - &probes;
        self.hold(&format!("{name}^H {name} - I"), &error, 1.0, q.rows as f64)
    }
}
