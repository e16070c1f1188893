use std::ops::Range;

use super::Vector;
use crate::cl::Mem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Triangle {
    Upper,
    Lower,
}

impl Triangle {
    pub fn flipped(self) -> Self {
        match self {
            Self::Upper => Self::Lower,
            Self::Lower => Self::Upper,
        }
    }
}

/// What stands in the triangle that is not stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mirror {
    Zeros,
    Symmetric,
    /// The conjugate of the stored triangle. The diagonal is real, whatever memory holds.
    Hermitian,
}

/// A view of a matrix in a buffer.
///
/// Dense, band and packed storage share one formula: stored element (i, j) is at
/// `offset + i + j * step + curve * j * (j - 1) / 2`, and exists when
/// `-above <= i - j + shift <= below`. The view may transpose and conjugate what is stored.
///
/// Constructors take column-major storage that is known to fit its buffer. A row-major matrix is
/// the transpose of a column-major one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix<'a> {
    pub buffer: Mem<'a>,
    pub offset: i64,
    pub step: i64,
    /// How much longer each column is than the one before: 0, or 1 or -1 when packed.
    pub curve: i64,
    pub stored_rows: usize,
    pub stored_columns: usize,
    /// How far stored element (0, 0) lies below the diagonal. Only a submatrix has a shift.
    pub shift: i64,
    pub below: i64,
    pub above: i64,
    pub mirror: Mirror,
    /// The diagonal holds ones and is never read.
    pub unit_diagonal: bool,
    pub transposed: bool,
    pub conjugated: bool,
}

pub type MatrixLayout = ([usize; 2], [i64; 5], Mirror, [bool; 3]);

impl<'a> Matrix<'a> {
    /// A bandwidth that no matrix reaches, and that can be added to any index without overflow.
    const UNLIMITED: i64 = 1 << 60;

    pub fn dense(buffer: Mem<'a>, offset: usize, rows: usize, columns: usize, ld: usize) -> Self {
        Self {
            buffer,
            offset: offset as i64,
            // No buffer bounds the leading dimension of a single column.
            step: (if columns > 1 { ld } else { rows }) as i64,
            curve: 0,
            stored_rows: rows,
            stored_columns: columns,
            shift: 0,
            below: Self::UNLIMITED,
            above: Self::UNLIMITED,
            mirror: Mirror::Zeros,
            unit_diagonal: false,
            transposed: false,
            conjugated: false,
        }
    }

    /// Reads this dense matrix's buffer as band storage, with the given numbers of diagonals.
    pub fn banded(self, below: usize, above: usize) -> Self {
        let (below, above) = if self.transposed { (above, below) } else { (below, above) };
        let (below, above) = (below as i64, above as i64);
        Self { offset: self.offset + above, step: self.step - 1, below, above, ..self }
    }

    pub fn packed(buffer: Mem<'a>, offset: usize, order: usize, triangle: Triangle) -> Self {
        let (step, curve) = match triangle {
            Triangle::Upper => (1, 1),
            Triangle::Lower => (order as i64 - 1, -1),
        };
        Self { step, curve, ..Self::dense(buffer, offset, order, order, order) }.triangle(triangle)
    }

    /// One triangle of this view, with zeros in the other.
    pub fn triangle(self, triangle: Triangle) -> Self {
        match if self.transposed { triangle.flipped() } else { triangle } {
            Triangle::Upper => Self { below: 0, ..self },
            Triangle::Lower => Self { above: 0, ..self },
        }
    }

    /// A triangle without its diagonal and its mirror image.
    pub fn without_diagonal(self) -> Self {
        let strict = if self.above == 0 { Self { above: -1, ..self } } else { Self { below: -1, ..self } };
        strict.mirrored(Mirror::Zeros).with_unit_diagonal(false)
    }

    pub fn mirrored(self, mirror: Mirror) -> Self {
        Self { mirror, ..self }
    }

    pub fn with_unit_diagonal(self, unit_diagonal: bool) -> Self {
        Self { unit_diagonal, ..self }
    }

    /// All but the buffer and the offset.
    pub fn layout(&self) -> MatrixLayout {
        let sizes = [self.stored_rows, self.stored_columns];
        let diagonals = [self.step, self.curve, self.shift, self.below, self.above];
        (sizes, diagonals, self.mirror, [self.unit_diagonal, self.transposed, self.conjugated])
    }

    pub fn transposed(self) -> Self {
        Self { transposed: !self.transposed, ..self }
    }

    pub fn conjugated(self) -> Self {
        Self { conjugated: !self.conjugated, ..self }
    }

    pub fn adjoint(self) -> Self {
        self.transposed().conjugated()
    }

    pub fn rows(&self) -> usize {
        if self.transposed { self.stored_columns } else { self.stored_rows }
    }

    pub fn columns(&self) -> usize {
        if self.transposed { self.stored_rows } else { self.stored_columns }
    }

    pub fn submatrix(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let (rows, columns) = if self.transposed { (columns, rows) } else { (rows, columns) };
        let (row, column) = (rows.start as i64, columns.start as i64);
        Self {
            offset: self.stored_position(row, column),
            step: self.step + self.curve * column,
            stored_rows: rows.len(),
            stored_columns: columns.len(),
            shift: self.shift + row - column,
            ..self
        }
    }

    pub fn with_rows(self, rows: Range<usize>) -> Self {
        self.submatrix(rows, 0..self.columns())
    }

    pub fn with_columns(self, columns: Range<usize>) -> Self {
        self.submatrix(0..self.rows(), columns)
    }

    /// The first column of a general view.
    pub fn first_column(&self) -> Vector<'a> {
        Vector {
            buffer: self.buffer,
            offset: self.offset,
            len: self.rows(),
            stride: if self.transposed { self.step } else { 1 },
            conjugated: self.conjugated,
        }
    }

    /// A vector as a matrix of one row, which is the way round that can have any stride.
    pub fn from_row(vector: Vector<'a>) -> Self {
        let row = Self::dense(vector.buffer, 0, 1, vector.len, 1);
        Self { offset: vector.offset, step: vector.stride, conjugated: vector.conjugated, ..row }
    }

    /// A vector as a matrix of one column, which is transposed only if its elements are not neighbours.
    pub fn from_column(vector: Vector<'a>) -> Self {
        let Vector { buffer, offset, len, stride, conjugated } = vector;
        match stride {
            1 => Self { offset, conjugated, ..Self::dense(buffer, 0, len, 1, len) },
            _ => Self::from_row(vector).transposed(),
        }
    }

    /// Whether every element of the view is simply the one in memory.
    pub fn is_general(&self) -> bool {
        let lowest = self.shift + self.stored_rows as i64 - 1;
        let highest = self.shift - (self.stored_columns as i64 - 1);
        let special_diagonal = self.unit_diagonal || self.mirror == Mirror::Hermitian;
        let meets_diagonal = highest <= 0 && 0 <= lowest;
        -self.above <= highest && lowest <= self.below && !(special_diagonal && meets_diagonal)
    }

    /// Whether it is general and its columns are evenly spaced, which those of a packed submatrix are not.
    pub fn is_dense(&self) -> bool {
        self.is_general() && self.curve == 0
    }

    /// Whether the view of a triangular matrix has its zeros above the diagonal.
    pub fn is_lower(&self) -> bool {
        (self.above == 0) != self.transposed
    }

    /// The largest distance from the diagonal at which an element may be stored.
    pub fn bandwidth(&self) -> usize {
        self.below.max(self.above) as usize
    }

    /// An upper bound, which is close for a rectangle or a band.
    pub fn stored_elements(&self) -> usize {
        let diagonals = (self.below + self.above + 1).max(0) as usize;
        self.stored_rows.min(diagonals) * self.stored_columns
    }

    fn stored_position(&self, row: i64, column: i64) -> i64 {
        self.offset + row + column * self.step + self.curve * column * (column - 1) / 2
    }
}
