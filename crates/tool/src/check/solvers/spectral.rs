//! The tests of eigenvalues, singular values and their vectors.

use anyhow::{Result, ensure};

use super::matrix::{Matrix, length};
use super::outcome::Outcome;
use super::spectrum::{eigenvalues, singular_values};
use crate::call::{Family, Job};

/// Whether the host can decompose the matrix in a few seconds.
pub fn is_affordable(a: &Matrix) -> bool {
    a.rows * a.columns * a.rows.min(a.columns) <= 1 << 28
}

/// The first rows of `matrix`, each times its value.
fn weighted(values: &[f64], matrix: &Matrix) -> Matrix {
    Matrix::new(values.len(), matrix.columns, |row, column| matrix[(row, column)] * values[row])
}

impl Outcome<'_> {
    fn reals(&self, name: char) -> Vec<f64> {
        self.after(name).column(0).iter().map(|value| value.re).collect()
    }

    pub fn check_eigenvalues(&self, a: &Matrix) -> Result<()> {
        let values = self.reals('w');
        ensure!(values.is_sorted(), "W is not in ascending order");
        if self.item.call.jobs[0] == Job::None {
            return self.check_against_host(a, &values);
        }
        let vectors = self.after('a');
        let adjoint = vectors.adjoint();
        self.hold_orthonormal("Z", &vectors)?;
        self.hold_equal("Z W Z^H - A", |x| &vectors * &weighted(&values, &(&adjoint * &x)), a, a.rows)
    }

    pub fn singular_values(&self, a: &Matrix) -> Result<Vec<f64>> {
        let values = self.reals('s');
        let is_ordered = values.iter().rev().is_sorted() && values[a.rows.min(a.columns) - 1] >= 0.0;
        ensure!(is_ordered, "S is not in descending order, or not all at least 0");
        Ok(values)
    }

    pub fn check_svd(&self, a: &Matrix) -> Result<()> {
        let (values, u, vt) = (self.singular_values(a)?, self.after('u'), self.after('v'));
        let [has_u, has_v] = self.item.call.jobs.map(|job| job != Job::None);
        self.hold_orthonormal("U", &u)?;
        self.hold_orthonormal("V", &vt.adjoint())?;
        if has_u && has_v {
            let times = |x: Matrix| &u * &weighted(&values, &(&vt * &x)).resized(u.columns, x.columns);
            return self.hold_equal("U S V^H - A", times, a, a.rows.max(a.columns));
        }
        self.check_against_host(a, &values)?;
        match (has_u, has_v) {
            (true, _) => self.check_one_side("U", &a.adjoint(), &u, &values),
            (_, true) => self.check_one_side("V", a, &vt.adjoint(), &values),
            _ => Ok(()),
        }
    }

    /// Without the other side's vectors: A V has orthogonal columns, whose lengths are the singular values.
    fn check_one_side(&self, name: &str, a: &Matrix, v: &Matrix, values: &[f64]) -> Result<()> {
        let (scale, count) = (a.unit_scale(), a.rows.max(a.columns) as f64);
        let value = |index: usize| values.get(index).map_or(0.0, |value| value * scale);
        let (a, probes) = (a.scaled(scale), self.probes(v.columns));
        let (adjoint, squares) =
            (a.adjoint(), probes.clone().map(|row, _, entry| entry * value(row).powi(2)));
        let error = &v.adjoint() * &(&adjoint * &(&a * &(v * &probes))) - &squares;
        self.hold(&format!("{name}'s Gram matrix under A - S^2"), &error, a.norm() * adjoint.norm(), count)?;
        // Squares hide the small values, so the last vectors are also measured directly.
        let first = values.len().saturating_sub(probes.columns);
        let images = &a * &v.rest(0, first).resized(v.rows, probes.columns);
        let error =
            Matrix::new(1, images.columns, |_, column| length(images.column(column)) - value(first + column));
        self.hold(&format!("the lengths of {name}'s images under A - S"), &error, a.norm(), count)
    }

    /// For values that have no vectors to prove them. Of a very large matrix only the sum of their squares is known.
    pub fn check_against_host(&self, a: &Matrix, values: &[f64]) -> Result<()> {
        let scale = a.unit_scale();
        let (a, got) = (a.scaled(scale), Matrix::new(1, values.len(), |_, index| values[index] * scale));
        let (size, count) = (a.norm(), a.rows.max(a.columns) as f64);
        if !is_affordable(&a) {
            let whole =
                |it: &Matrix| (0..it.columns).map(|column| length(it.column(column))).fold(0.0, f64::hypot);
            let error = Matrix::new(1, 1, |_, _| whole(&got) - whole(&a));
            return self.hold("the values' sum of squares", &error, whole(&a), count);
        }
        let wanted =
            if self.item.call.family() == Family::Syevd { eigenvalues(&a) } else { singular_values(&a) };
        self.hold("the values - the host's", &got.map(|_, index, value| value - wanted[index]), size, count)
    }
}
