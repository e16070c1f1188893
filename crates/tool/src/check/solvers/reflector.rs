//! Householder's reflectors on the host.

use num_complex::Complex64;

use super::matrix::{Matrix, length};

/// In a matrix of norm 1 a shorter column counts as zero, before its squares underflow.
const NEGLIGIBLE: f64 = 1e-100;

/// I - tau v v^H, where v has zeros above `vector`.
pub struct Reflector {
    pub vector: Vec<Complex64>,
    pub tau: Complex64,
}

impl Reflector {
    /// The one that leaves nothing of `column` but its first entry.
    pub fn clearing(column: &[Complex64]) -> Self {
        let (size, mut vector) = (length(column), column.to_vec());
        if size < NEGLIGIBLE {
            return Self { vector, tau: Complex64::ZERO };
        }
        vector[0] += Complex64::from_polar(size, column[0].arg());
        Self { tau: (2.0 / length(&vector).powi(2)).into(), vector }
    }

    /// As geqrf stores them: one below each of the first diagonal entries of `a`.
    pub fn stored(a: &Matrix, taus: &Matrix) -> Vec<Self> {
        let one = |(step, &tau): (usize, &Complex64)| Self {
            vector: [&[Complex64::ONE], &a.column(step)[step + 1..]].concat(),
            tau,
        };
        taus.column(0).iter().enumerate().map(one).collect()
    }

    pub fn times(&self, matrix: Matrix) -> Matrix {
        self.reflect(self.tau, matrix)
    }

    pub fn adjoint_times(&self, matrix: Matrix) -> Matrix {
        self.reflect(self.tau.conj(), matrix)
    }

    fn reflect(&self, tau: Complex64, mut matrix: Matrix) -> Matrix {
        let first = matrix.rows - self.vector.len();
        for column in 0..matrix.columns {
            let entries = &mut matrix.column_mut(column)[first..];
            let along: Complex64 = self.vector.iter().zip(&*entries).map(|(v, entry)| v.conj() * entry).sum();
            let along = tau * along;
            entries.iter_mut().zip(&self.vector).for_each(|(entry, v)| *entry -= along * v);
        }
        matrix
    }
}
