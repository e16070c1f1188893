//! A level-3 call in column-major terms, whichever interface it came through.

use std::ops::Range;

pub use num_complex::Complex64 as Scalar;
use serde::{Deserialize, Serialize};

use crate::routine::{Family, Precision, Routine};

impl Family {
    pub fn is_hermitian(self) -> bool {
        matches!(self, Self::Hemm | Self::Herk | Self::Her2k)
    }

    /// Whether the output is one triangle.
    pub fn is_rank_update(self) -> bool {
        matches!(self, Self::Syrk | Self::Herk | Self::Syr2k | Self::Her2k)
    }

    /// Whether the output is also the second factor.
    pub fn is_in_place(self) -> bool {
        matches!(self, Self::Trmm | Self::Trsm)
    }

    /// What gives one triangle from the other.
    pub fn mirror(self) -> Transpose {
        if self.is_hermitian() { Transpose::Conjugate } else { Transpose::Plain }
    }
}

impl Precision {
    pub fn is_complex(self) -> bool {
        matches!(self, Self::C | Self::Z)
    }

    pub fn is_double(self) -> bool {
        matches!(self, Self::D | Self::Z)
    }

    pub fn real_bytes(self) -> usize {
        if self.is_double() { 8 } else { 4 }
    }

    pub fn bytes(self) -> usize {
        4 << (usize::from(self.is_complex()) + usize::from(self.is_double()))
    }
}

/// In the order of CBLAS and of clBLAS.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Transpose {
    None,
    Plain,
    Conjugate,
}

/// A matrix in the program's memory, or a part of one.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub address: usize,
    pub rows: usize,
    pub columns: usize,
    pub ld: usize,
    pub element_bytes: usize,
}

impl Block {
    pub fn address_of(&self, row: usize, column: usize) -> usize {
        self.address + (row + column * self.ld) * self.element_bytes
    }

    pub fn part(&self, rows: &Range<usize>, columns: &Range<usize>) -> Self {
        let address = self.address_of(rows.start, columns.start);
        Self { address, rows: rows.len(), columns: columns.len(), ..*self }
    }

    /// The block as it lies on its way to a device, and there. Tensor cores want columns that start on 16 bytes.
    pub fn staged_at(&self, address: usize) -> Self {
        Self { address, ld: self.rows.next_multiple_of(16 / self.element_bytes), ..*self }
    }

    pub fn staged_bytes(&self) -> usize {
        self.staged_at(0).address_of(0, self.columns)
    }
}

/// Which elements of a block count.
#[derive(Clone, Copy)]
pub enum Shape {
    Full,
    Lower,
    Upper,
    BelowDiagonal,
    AboveDiagonal,
}

impl Shape {
    pub fn rows_of(self, column: usize, rows: usize) -> Range<usize> {
        match self {
            Self::Full => 0..rows,
            Self::Lower => column..rows,
            Self::Upper => 0..column + 1,
            Self::BelowDiagonal => column + 1..rows,
            Self::AboveDiagonal => 0..column,
        }
    }
}

/// An input as the product sees it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Factor {
    pub stored: Block,
    pub transpose: Transpose,
}

impl Factor {
    pub fn plain(stored: Block) -> Self {
        Self { stored, transpose: Transpose::None }
    }

    pub fn is_transposed(&self) -> bool {
        self.transpose != Transpose::None
    }

    pub fn part(&self, rows: &Range<usize>, columns: &Range<usize>) -> Self {
        let (rows, columns) = if self.is_transposed() { (columns, rows) } else { (rows, columns) };
        Self { stored: self.stored.part(rows, columns), ..*self }
    }

    /// `mirror` is the only transposition that it may have already.
    pub fn mirrored(self, mirror: Transpose) -> Self {
        Self { transpose: if self.is_transposed() { Transpose::None } else { mirror }, ..self }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Call {
    pub routine: Routine,
    pub on_right: bool,
    pub lower: bool,
    pub unit_diagonal: bool,
    pub alpha: Scalar,
    pub beta: Scalar,
    pub a: Factor,
    pub b: Option<Factor>,
    /// The output, which trmm and trsm call B.
    pub c: Block,
}

impl Call {
    /// The length of the sums.
    pub fn depth(&self) -> usize {
        if self.a.is_transposed() { self.a.stored.rows } else { self.a.stored.columns }
    }

    pub fn sizes(&self) -> [usize; 3] {
        [self.c.rows, self.c.columns, self.depth()]
    }

    pub fn operations(&self) -> u64 {
        operations(self.routine, self.sizes())
    }

    pub fn reads_output(&self) -> bool {
        self.routine.family.is_in_place() || self.beta != Scalar::ZERO
    }

    pub fn output_shape(&self) -> Shape {
        match (self.routine.family.is_rank_update(), self.lower) {
            (false, _) => Shape::Full,
            (true, true) => Shape::Lower,
            (true, false) => Shape::Upper,
        }
    }

    /// The same call on the top left of each matrix.
    pub fn corner(&self, shrink: impl Fn(usize) -> usize) -> Self {
        let block = |whole: Block| whole.part(&(0..shrink(whole.rows)), &(0..shrink(whole.columns)));
        let factor = |whole: Factor| Factor { stored: block(whole.stored), ..whole };
        Self { a: factor(self.a), b: self.b.map(factor), c: block(self.c), ..*self }
    }
}

/// Real additions and multiplications, by the usual count.
#[inline]
pub fn operations(Routine { family, precision }: Routine, sizes: [usize; 3]) -> u64 {
    let is_half = family.is_in_place() || matches!(family, Family::Syrk | Family::Herk);
    let weight = if is_half { 1 } else { 2 } * if precision.is_complex() { 4 } else { 1 };
    sizes.into_iter().fold(weight, |product: u64, size| product.saturating_mul(size as u64))
}
