//! A whole matrix on the host, and as much algebra as the solvers' tests need.

use std::ops::{Index, IndexMut, Sub};

use num_complex::Complex64;
use rayon::prelude::*;

use crate::call::Transpose;

/// A thread gets at least so many entries, so that a small matrix is not shared out at all.
pub const LEAST_SHARE: usize = 1 << 17;

#[derive(Clone)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    /// By columns.
    entries: Vec<Complex64>,
}

impl Matrix {
    pub fn new<T: Into<Complex64>>(
        rows: usize,
        columns: usize,
        entry: impl Fn(usize, usize) -> T + Sync,
    ) -> Self {
        if rows * columns < 2 * LEAST_SHARE {
            return Self::in_turn(rows, columns, entry);
        }
        let indices = (0..rows * columns).into_par_iter().with_min_len(LEAST_SHARE);
        Self {
            rows,
            columns,
            entries: indices.map(|index| entry(index % rows, index / rows).into()).collect(),
        }
    }

    /// Asks for the entries column by column, as a stream of random numbers needs.
    pub fn in_turn<T: Into<Complex64>>(
        rows: usize,
        columns: usize,
        mut entry: impl FnMut(usize, usize) -> T,
    ) -> Self {
        let mut entries = Vec::with_capacity(rows * columns);
        (0..columns).for_each(|column| entries.extend((0..rows).map(|row| entry(row, column).into())));
        Self { rows, columns, entries }
    }

    pub fn diagonal(rows: usize, columns: usize, values: &[f64]) -> Self {
        Self::new(rows, columns, |row, column| if row == column { values[row] } else { 0.0 })
    }

    /// Each entry follows from its row, its column and its old value.
    pub fn map(mut self, new: impl Fn(usize, usize, Complex64) -> Complex64 + Sync) -> Self {
        let share = self.least_columns();
        let columns = self.entries.par_chunks_mut(self.rows.max(1)).with_min_len(share);
        columns.enumerate().for_each(|(column, entries)| {
            entries.iter_mut().enumerate().for_each(|(row, entry)| *entry = new(row, column, *entry));
        });
        self
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self::new(self.rows, self.columns, |row, column| self[(row, column)] * factor)
    }

    fn least_columns(&self) -> usize {
        LEAST_SHARE.div_ceil(self.rows.max(1))
    }

    fn par_columns(&self) -> impl IndexedParallelIterator<Item = &[Complex64]> {
        self.entries.par_chunks(self.rows.max(1)).with_min_len(self.least_columns())
    }

    /// The top left corner, or the matrix with zeros added.
    pub fn resized(&self, rows: usize, columns: usize) -> Self {
        let is_inside = |row, column| row < self.rows && column < self.columns;
        Self::new(
            rows,
            columns,
            |row, column| if is_inside(row, column) { self[(row, column)] } else { Complex64::ZERO },
        )
    }

    /// Without its first rows and columns.
    pub fn rest(&self, rows: usize, columns: usize) -> Self {
        Self::new(self.rows - rows, self.columns - columns, |row, column| {
            self[(rows + row, columns + column)]
        })
    }

    /// The first `rows` of the part on and above the diagonal.
    pub fn upper(&self, rows: usize) -> Self {
        Self::new(
            rows,
            self.columns,
            |row, column| if row <= column { self[(row, column)] } else { Complex64::ZERO },
        )
    }

    /// The first `columns` of the part below the diagonal, with ones on it.
    pub fn unit_lower(&self, columns: usize) -> Self {
        Self::new(self.rows, columns, |row, column| {
            if row > column { self[(row, column)] } else { f64::from(row == column).into() }
        })
    }

    /// The Hermitian matrix that has this lower triangle.
    pub fn mirrored(&self) -> Self {
        Self::new(self.rows, self.columns, |row, column| match () {
            () if row == column => self[(row, row)].re.into(),
            () if row > column => self[(row, column)],
            () => self[(column, row)].conj(),
        })
    }

    pub fn op(self, transpose: Transpose) -> Self {
        match transpose {
            Transpose::No => self,
            Transpose::Adjoint => self.adjoint(),
            Transpose::Yes => Self::new(self.columns, self.rows, |row, column| self[(column, row)]),
            Transpose::Conjugate => self.map(|_, _, entry| entry.conj()),
        }
    }

    pub fn adjoint(&self) -> Self {
        Self::new(self.columns, self.rows, |row, column| self[(column, row)].conj())
    }

    pub fn column(&self, column: usize) -> &[Complex64] {
        &self.entries[column * self.rows..][..self.rows]
    }

    pub fn column_mut(&mut self, column: usize) -> &mut [Complex64] {
        &mut self.entries[column * self.rows..][..self.rows]
    }

    /// Exchanges each pair of rows in turn.
    pub fn swap_rows(&mut self, pairs: &[(usize, usize)]) {
        let share = self.least_columns();
        let columns = self.entries.par_chunks_mut(self.rows.max(1)).with_min_len(share);
        columns.for_each(|entries| pairs.iter().for_each(|&(one, other)| entries.swap(one, other)));
    }

    /// The row and column of the first entry that passes `test`.
    pub fn find(&self, test: impl Fn(usize, usize, Complex64) -> bool + Sync) -> Option<(usize, usize)> {
        self.par_columns().enumerate().find_map_first(|(column, entries)| {
            (0..self.rows).find(|&row| test(row, column, entries[row])).map(|row| (row, column))
        })
    }

    pub fn is_finite(&self) -> bool {
        self.find(|_, _, entry| !entry.is_finite()).is_none()
    }

    pub fn has_nan(&self) -> bool {
        self.find(|_, _, entry| entry.is_nan()).is_some()
    }

    /// The largest sum of magnitudes in a column, or NaN if there is one.
    pub fn norm(&self) -> f64 {
        let sums = self.par_columns().map(|entries| entries.iter().map(|&entry| magnitude(entry)).sum());
        sums.reduce(|| 0.0, |largest, sum: f64| if sum > largest || sum.is_nan() { sum } else { largest })
    }

    /// The power of two that brings the norm near 1, so that squares stay in range.
    pub fn unit_scale(&self) -> f64 {
        2f64.powi(-self.norm().log2().clamp(-1000.0, 1000.0) as i32)
    }
}

/// Several times as quick as `norm`, unless the squares leave the range.
pub fn magnitude(value: Complex64) -> f64 {
    match value.norm_sqr() {
        _ if value.im == 0.0 => value.re.abs(),
        square if square.is_normal() => square.sqrt(),
        _ => value.norm(),
    }
}

/// The Euclidean length of a vector whose squares are in range.
pub fn length(vector: &[Complex64]) -> f64 {
    vector.iter().map(Complex64::norm_sqr).sum::<f64>().sqrt()
}

impl Index<(usize, usize)> for Matrix {
    type Output = Complex64;

    fn index(&self, (row, column): (usize, usize)) -> &Complex64 {
        &self.entries[column * self.rows + row]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut Complex64 {
        &mut self.entries[column * self.rows + row]
    }
}

impl Sub<&Matrix> for Matrix {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        assert_eq!((self.rows, self.columns), (other.rows, other.columns));
        self.map(|row, column, entry| entry - other[(row, column)])
    }
}
