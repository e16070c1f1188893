use std::ops::Range;

use super::{Matrix, Mirror, Triangle};

/// The same view of each matrix in a batch. A single matrix is a stack of one.
///
/// Pivots, statuses and real values are stacks too, of one column. Their positions count their own elements.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stack<'a> {
    pub first: Matrix<'a>,
    /// From one matrix to the next. With 0 they are all the same one.
    pub stride: usize,
    pub count: usize,
}

impl<'a> From<Matrix<'a>> for Stack<'a> {
    fn from(first: Matrix<'a>) -> Self {
        Self { first, stride: 0, count: 1 }
    }
}

impl<'a> Stack<'a> {
    pub fn item(self, index: usize) -> Matrix<'a> {
        Matrix { offset: self.first.offset + (index * self.stride) as i64, ..self.first }
    }

    pub fn items(self, range: Range<usize>) -> Self {
        Self { first: self.item(range.start), count: range.len(), ..self }
    }

    /// Changes the view of every matrix.
    pub fn map(self, change: impl FnOnce(Matrix<'a>) -> Matrix<'a>) -> Self {
        Self { first: change(self.first), ..self }
    }

    pub fn rows(&self) -> usize {
        self.first.rows()
    }

    pub fn columns(&self) -> usize {
        self.first.columns()
    }

    /// Of all the matrices together.
    pub fn elements(&self) -> usize {
        (self.rows() * self.columns()).saturating_mul(self.count)
    }

    pub fn submatrix(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        self.map(|first| first.submatrix(rows, columns))
    }

    pub fn with_rows(self, rows: Range<usize>) -> Self {
        self.map(|first| first.with_rows(rows))
    }

    pub fn with_columns(self, columns: Range<usize>) -> Self {
        self.map(|first| first.with_columns(columns))
    }

    pub fn transposed(self) -> Self {
        self.map(Matrix::transposed)
    }

    pub fn conjugated(self) -> Self {
        self.map(Matrix::conjugated)
    }

    pub fn adjoint(self) -> Self {
        self.map(Matrix::adjoint)
    }

    /// A triangle about this view's own diagonal, even if it is a block from beside that of a larger matrix.
    pub fn triangle(self, triangle: Triangle) -> Self {
        self.map(|first| Matrix { shift: 0, ..first }.triangle(triangle))
    }

    pub fn unit_triangle(self, triangle: Triangle) -> Self {
        self.triangle(triangle).map(|first| first.with_unit_diagonal(true))
    }

    /// The Hermitian matrices that have this triangle.
    pub fn hermitian(self, triangle: Triangle) -> Self {
        self.triangle(triangle).map(|first| first.mirrored(Mirror::Hermitian))
    }
}
