//! Triangular matrices as programs get them: from decompositions, some of them ill-conditioned.
//! A solver that multiplies by inverted blocks passes on random triangles and fails on these.

use fastrand::Rng;
use num_complex::Complex64;

use crate::array::Limits;
use crate::call::{Call, Data, Diag};

type Square = Vec<Vec<f64>>;

/// A lower triangular factor.
pub struct Factor {
    lower: Square,
    /// Scaling rows and columns by these makes the factor that of a complex matrix, equally conditioned.
    phases: Vec<Complex64>,
}

impl Factor {
    pub fn new(call: &Call, order: usize, random: &mut Rng) -> Self {
        let is_ill = matches!(call.data, Data::IllLu | Data::IllCholesky);
        let near_singular = 100.0 * Limits::of(call.precision()).roundoff;
        let reciprocal_condition = if is_ill { near_singular.max(1e-12) } else { 0.1 };
        let is_lu = matches!(call.data, Data::Lu | Data::IllLu);
        let mut matrix = covariance(order, reciprocal_condition);
        if is_lu {
            let noise = if is_ill { reciprocal_condition } else { 1.0 };
            matrix.iter_mut().flatten().for_each(|entry| *entry += noise * (2.0 * random.f64() - 1.0));
        }
        eliminate(&mut matrix, is_lu);
        let entry = |row: usize, column: usize| match (call.diag, is_lu) {
            (Diag::Unit, _) if row == column => 1.0,
            (Diag::Unit, _) => matrix[row][column],
            (Diag::NonUnit, true) => matrix[column][row],
            (Diag::NonUnit, false) => matrix[column][row] / matrix[column][column].sqrt(),
        };
        let phase = |_| {
            if call.precision().is_complex() { Complex64::cis(7.0 * random.f64()) } else { Complex64::ONE }
        };
        Self {
            lower: (0..order).map(|row| (0..=row).map(|column| entry(row, column)).collect()).collect(),
            phases: (0..order).map(phase).collect(),
        }
    }

    /// An entry of the factor, or above the diagonal of its adjoint.
    pub fn at(&self, row: usize, column: usize) -> Complex64 {
        self.phases[row] * self.phases[column].conj() * self.lower[row.max(column)][row.min(column)]
    }
}

/// The Gaussian covariance of points on a line, which only `nugget` keeps from being singular.
fn covariance(order: usize, nugget: f64) -> Square {
    let entry = |row: usize, column: usize| {
        let distance = row.abs_diff(column) as f64 / 12.0;
        (-(distance * distance).min(30.0)).exp() + if row == column { nugget } else { 0.0 }
    };
    (0..order).map(|row| (0..order).map(|column| entry(row, column)).collect()).collect()
}

/// Gaussian elimination in place: L ends up below the diagonal, U on and above it.
fn eliminate(matrix: &mut Square, pivots: bool) {
    for step in 0..matrix.len() {
        let by_magnitude = |&a: &usize, &b: &usize| matrix[a][step].abs().total_cmp(&matrix[b][step].abs());
        if let Some(largest) = (step..matrix.len()).max_by(by_magnitude).filter(|_| pivots) {
            matrix.swap(step, largest);
        }
        let (done, rest) = matrix.split_at_mut(step + 1);
        let pivot_row = &done[step];
        for row in rest {
            let multiplier = row[step] / pivot_row[step];
            row[step] = multiplier;
            row.iter_mut()
                .zip(pivot_row)
                .skip(step + 1)
                .for_each(|(entry, above)| *entry -= multiplier * above);
        }
    }
}
