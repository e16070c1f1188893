//! The one element accessor: any operand as a plain matrix.

use std::ops::Range;

use num_complex::Complex64;

use crate::array::Elements;
use crate::call::{Operand, Structure, Transpose};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub operand: &'a Operand,
    elements: &'a dyn Elements,
    batch: usize,
    is_transposed: bool,
    is_conjugated: bool,
}

impl<'a> View<'a> {
    pub fn new(operand: &'a Operand, elements: &'a dyn Elements, batch: usize) -> Self {
        Self { operand, elements, batch, is_transposed: false, is_conjugated: false }
    }

    pub fn op(mut self, transpose: Transpose) -> Self {
        self.is_transposed ^= transpose.transposes();
        self.is_conjugated ^= transpose.conjugates();
        self
    }

    pub fn transposed(self) -> Self {
        self.op(Transpose::Yes)
    }

    pub fn rows(&self) -> usize {
        if self.is_transposed { self.operand.columns } else { self.operand.rows }
    }

    pub fn columns(&self) -> usize {
        self.transposed().rows()
    }

    /// The columns in which `row` can be other than zero.
    pub fn span(&self, row: usize) -> Range<usize> {
        let Operand { below, above, structure, .. } = *self.operand;
        let (left, right) = match structure {
            Structure::Symmetric | Structure::Hermitian => (below.max(above), below.max(above)),
            _ if self.is_transposed => (above, below),
            _ => (below, above),
        };
        row.saturating_sub(left)..self.columns().min(row + right + 1)
    }

    #[inline]
    pub fn at(&self, row: usize, column: usize) -> Complex64 {
        let (row, column) = if self.is_transposed { (column, row) } else { (row, column) };
        let operand = self.operand;
        let stored = |row, column| self.elements.get(operand.position(self.batch, row, column));
        let value = match operand.structure {
            Structure::UnitDiagonal if row == column => Complex64::ONE,
            Structure::Hermitian if row == column => stored(row, row).re.into(),
            _ if operand.stores(row, column) => stored(row, column),
            Structure::Symmetric if operand.stores(column, row) => stored(column, row),
            Structure::Hermitian if operand.stores(column, row) => stored(column, row).conj(),
            _ => Complex64::ZERO,
        };
        if self.is_conjugated { value.conj() } else { value }
    }

    /// The real part of an element of a vector.
    pub fn real(&self, index: usize) -> f64 {
        self.at(index, 0).re
    }
}
