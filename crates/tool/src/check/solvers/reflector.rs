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

    pub fn times(&self, mut matrix: Matrix) -> Matrix {
        self.reflect_columns(&mut matrix, 0);
        matrix
    }

    pub fn adjoint_times(&self, mut matrix: Matrix) -> Matrix {
        self.reflect(self.tau.conj(), &mut matrix, 0);
        matrix
    }

    /// Multiplies the columns from `first` on, from the left.
    pub fn reflect_columns(&self, matrix: &mut Matrix, first: usize) {
        self.reflect(self.tau, matrix, first);
    }

    /// Multiplies the rows from `first` on, from the right.
    pub fn reflect_rows(&self, matrix: &mut Matrix, first: usize) {
        let columns = (matrix.columns - self.vector.len()..).zip(&self.vector);
        let mut along = vec![Complex64::ZERO; matrix.rows - first];
        for (column, v) in columns.clone() {
            add_multiple(&mut along, &matrix.column(column)[first..], *v);
        }
        for (column, v) in columns {
            add_multiple(&mut matrix.column_mut(column)[first..], &along, -self.tau * v.conj());
        }
    }

    fn reflect(&self, tau: Complex64, matrix: &mut Matrix, first_column: usize) {
        let first_row = matrix.rows - self.vector.len();
        for column in first_column..matrix.columns {
            let entries = &mut matrix.column_mut(column)[first_row..];
            let along: Complex64 = self.vector.iter().zip(&*entries).map(|(v, entry)| v.conj() * entry).sum();
            add_multiple(entries, &self.vector, -tau * along);
        }
    }
}

fn add_multiple(sums: &mut [Complex64], vector: &[Complex64], factor: Complex64) {
    sums.iter_mut().zip(vector).for_each(|(sum, entry)| *sum += factor * entry);
}
