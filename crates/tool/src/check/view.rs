//! The one element accessor: any operand as a plain matrix.

use std::ops::Range;

use num_complex::Complex64;

use super::sum::Sum;
use crate::array::Elements;
use crate::call::{Operand, Order, Run, Structure, Transpose};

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

    /// The matrix times a vector, in one pass along the buffer: many times quicker than [`Self::at`].
    /// Without `mirrors`, a symmetric matrix counts as its stored triangle.
    pub fn times(&self, vector: &[Sum], mirrors: bool) -> Vec<Sum> {
        let structure = self.operand.structure;
        let mirrors = mirrors && matches!(structure, Structure::Symmetric | Structure::Hermitian);
        let lines_are_columns = (self.operand.order == Order::Column) != self.is_transposed;
        let mut product = vec![Sum::default(); self.rows()];
        let mut add = |Run { line, places, .. }: &Run, values: &[Complex64], is_column: bool| {
            if is_column {
                let factor = vector[*line];
                product[places.clone()]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(sum, &value)| *sum = *sum + factor * value);
            } else {
                let terms = vector[places.clone()].iter().zip(values).map(|(&factor, &value)| factor * value);
                product[*line] = product[*line] + terms.sum();
            }
        };
        let conjugate = |values: &mut [Complex64]| values.iter_mut().for_each(|value| *value = value.conj());
        let mut values = Vec::new();
        for run in self.operand.runs(self.batch) {
            values.clear();
            self.elements.get_run(run.start..run.start + run.places.len(), &mut values);
            if self.is_conjugated {
                conjugate(&mut values);
            }
            let diagonal = run.places.contains(&run.line).then(|| run.line - run.places.start);
            diagonal.inspect(|&index| values[index] = self.at(run.line, run.line));
            add(&run, &values, lines_are_columns);
            if mirrors {
                diagonal.inspect(|&index| values[index] = Complex64::ZERO);
                if structure == Structure::Hermitian {
                    conjugate(&mut values);
                }
                add(&run, &values, !lines_are_columns);
            }
        }
        product
    }

    /// The real part of an element of a vector.
    pub fn real(&self, index: usize) -> f64 {
        self.at(index, 0).re
    }
}
