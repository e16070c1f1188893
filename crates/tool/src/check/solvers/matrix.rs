//! A whole matrix on the host, and as much algebra as the solvers' tests need.

use std::ops::{Index, IndexMut, Mul, Sub};

use num_complex::Complex64;

use crate::call::Transpose;
use crate::check::twofold::Twofold;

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
    pub fn map(&self, mut entry: impl FnMut(usize, usize, Complex64) -> Complex64) -> Self {
        Self::new(self.rows, self.columns, |row, column| entry(row, column, self[(row, column)]))
    }

    pub fn scaled(&self, factor: f64) -> Self {
        self.map(|_, _, entry| entry * factor)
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
        self.map(|row, column, entry| match () {
            () if row == column => entry.re.into(),
            () if row > column => entry,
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
        for column in 0..self.columns {
            pairs.iter().for_each(|&(one, other)| self.column_mut(column).swap(one, other));
        }
    }

    /// The row and column of the first entry that passes `test`.
    pub fn find(&self, test: impl Fn(usize, usize, Complex64) -> bool) -> Option<(usize, usize)> {
        let mut places = (0..self.columns).flat_map(|column| (0..self.rows).map(move |row| (row, column)));
        places.find(|&(row, column)| test(row, column, self[(row, column)]))
    }

    pub fn is_finite(&self) -> bool {
        self.entries.iter().all(|entry| entry.is_finite())
    }

    pub fn has_nan(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_nan())
    }

    /// The largest sum of magnitudes in a column, or NaN if there is one.
    pub fn norm(&self) -> f64 {
        let sums = (0..self.columns).map(|column| self.column(column).iter().map(|entry| entry.norm()).sum());
        sums.fold(0.0, |largest, sum: f64| if sum > largest || sum.is_nan() { sum } else { largest })
    }

    /// The power of two that brings the norm near 1, so that squares stay in range.
    pub fn unit_scale(&self) -> f64 {
        2f64.powi(-self.norm().log2().clamp(-1000.0, 1000.0) as i32)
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

/// Each entry is summed in twice double precision, and rounded once.
impl Mul for &Matrix {
    type Output = Matrix;

    fn mul(self, right: Self) -> Matrix {
        assert_eq!(self.columns, right.rows);
        let mut entries = Vec::with_capacity(self.rows * right.columns);
        for column in 0..right.columns {
            let mut sums = vec![[Twofold::default(); 2]; self.rows];
            for (inner, y) in right.column(column).iter().enumerate().filter(|(_, y)| **y != Complex64::ZERO)
            {
                for ([re, im], x) in sums.iter_mut().zip(self.column(inner)) {
                    re.add_product(x.re, y.re, true);
                    if x.im != 0.0 || y.im != 0.0 {
                        re.add_product(-x.im, y.im, true);
                        im.add_product(x.im, y.re, true);
                        im.add_product(x.re, y.im, true);
                    }
                }
            }
            entries.extend(sums.iter().map(|[re, im]| Complex64::new(re.value(), im.value())));
        }
        Matrix { rows: self.rows, columns: right.columns, entries }
    }
}
