//! What the views of matrices share.

use std::ops::Range;

use clBLAS::blas::{MatrixArgument, Order, Storage, Transpose};

use crate::error::{Step, refuse};
use crate::memory::Memory;

/// A transpose is the same memory in the other order, so there is no flag for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub memory: Memory,
    pub argument: MatrixArgument<'static>,
    pub shape: [usize; 2],
    /// Never set for real elements.
    pub is_conjugated: bool,
}

impl Layout {
    #[inline]
    pub fn new(memory: Memory, argument: MatrixArgument<'static>, shape: [usize; 2]) -> Self {
        Self { memory, argument, shape, is_conjugated: false }
    }

    #[inline]
    pub fn transposed(mut self) -> Self {
        self.shape.reverse();
        self.argument.order = match self.argument.order {
            Order::RowMajor => Order::ColumnMajor,
            Order::ColumnMajor => Order::RowMajor,
        };
        match &mut self.argument.storage {
            Storage::Dense { .. } => {}
            Storage::Band { below, above, .. } => std::mem::swap(below, above),
            Storage::Packed(half) => *half = half.flipped(),
        }
        self
    }

    #[inline]
    pub fn conjugated(self, is_complex: bool) -> Self {
        Self { is_conjugated: self.is_conjugated != is_complex, ..self }
    }

    #[inline]
    pub fn ld(&self) -> usize {
        match self.argument.storage {
            Storage::Dense { ld } | Storage::Band { ld, .. } => ld,
            Storage::Packed(_) => 0,
        }
    }

    /// From one row to the next, and from one column to the next, in dense storage.
    #[inline]
    pub fn steps(&self) -> [usize; 2] {
        self.argument.order.along_and_across(1, self.ld()).into()
    }

    #[inline]
    pub fn block(mut self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let [down, across] = self.steps();
        let corner = rows.start.saturating_mul(down).saturating_add(columns.start.saturating_mul(across));
        self.argument.offset = self.argument.offset.saturating_add(corner);
        Self { shape: [rows.len(), columns.len()], ..self }
    }

    /// This view as op(A): the flag, and A. BLAS conjugates only with a transpose.
    #[inline]
    pub fn as_op(&self) -> (Transpose, Self) {
        let op = Transpose { transposes: self.is_conjugated, conjugates: self.is_conjugated };
        (op, if self.is_conjugated { self.transposed().conjugated(true) } else { *self })
    }

    /// For an operand that has no flag.
    #[inline]
    pub fn plain(&self, name: &str) -> Step<MatrixArgument<'static>> {
        if self.is_conjugated {
            refuse!(clblasInvalidValue, "{name} is conjugated, which this routine does not allow");
        }
        Ok(self.argument)
    }

    #[inline]
    pub fn shorter_side(&self) -> usize {
        self.shape[0].min(self.shape[1])
    }

    #[inline]
    pub fn order_of_square(&self, name: &str) -> Step<usize> {
        let [rows, columns] = self.shape;
        if rows != columns {
            refuse!(clblasInvalidDim, "{name} is {rows}x{columns} but must be square");
        }
        Ok(rows)
    }
}
