//! The flags of BLAS that views absorb, so that no lower layer sees them.

use crate::model::Matrix;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    RowMajor,
    ColumnMajor,
}

impl Order {
    /// Turns a pair for (rows, columns) into one for (along a stored line, across the lines).
    pub fn along_and_across<T>(self, rows: T, columns: T) -> (T, T) {
        match self {
            Self::RowMajor => (columns, rows),
            Self::ColumnMajor => (rows, columns),
        }
    }
}

/// The `op` of `op(A)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transpose {
    pub transposes: bool,
    pub conjugates: bool,
}

impl Transpose {
    /// Turns the shape of A into that of op(A), or back.
    pub fn shape(self, rows: usize, columns: usize) -> [usize; 2] {
        if self.transposes { [columns, rows] } else { [rows, columns] }
    }

    pub fn apply(self, view: Matrix) -> Matrix {
        let view = if self.transposes { view.transposed() } else { view };
        if self.conjugates { view.conjugated() } else { view }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagonal {
    Unit,
    Stored,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// The order of a square matrix that multiplies one of this shape.
    pub fn square_order(self, [rows, columns]: [usize; 2]) -> usize {
        match self {
            Self::Left => rows,
            Self::Right => columns,
        }
    }
}

/// Whether a convolution takes its kernel as it lies, or from last to first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelMode {
    CrossCorrelation,
    Convolution,
}

/// Which eigenvectors or singular vectors are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::enum_variant_names, reason = "they are named as in C")]
pub enum Job {
    NoVectors,
    ThinVectors,
    AllVectors,
}

impl Job {
    /// How many that makes, if any.
    pub fn vectors(self, thin: usize, all: usize) -> Option<usize> {
        match self {
            Self::NoVectors => None,
            Self::ThinVectors => Some(thin),
            Self::AllVectors => Some(all),
        }
    }
}
