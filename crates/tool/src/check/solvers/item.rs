//! The inputs of one item of a batch, as the matrices that they stand for.

use num_complex::Complex64;

use super::matrix::Matrix;
use crate::array::Elements;
use crate::call::{Call, Diag, Family, Operand, Transpose, Uplo};
use crate::check::Inputs;

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub call: &'a Call,
    pub inputs: &'a Inputs,
    pub batch: usize,
}

/// A product of matrices, which is never formed.
pub struct Product(pub Vec<Matrix>);

impl Product {
    pub fn rows(&self) -> usize {
        self.0[0].rows
    }

    pub fn columns(&self) -> usize {
        self.0[self.0.len() - 1].columns
    }

    pub fn times(&self, right: Matrix) -> Matrix {
        self.0.iter().rfold(right, |product, factor| factor * &product)
    }

    fn op(mut self, transpose: Transpose) -> Self {
        if transpose.transposes() {
            self.0.reverse();
        }
        Self(self.0.into_iter().map(|factor| factor.op(transpose)).collect())
    }

    /// P L U, from what getrf leaves.
    pub fn of_lu(factors: &Matrix, pivots: &[i32]) -> Self {
        let swaps: Vec<_> = pivots.iter().map(|&pivot| pivot as usize - 1).enumerate().rev().collect();
        let mut lower = factors.unit_lower(pivots.len());
        lower.swap_rows(&swaps);
        Self(vec![lower, factors.upper(pivots.len())])
    }

    pub fn of_cholesky(lower: Matrix) -> Self {
        let upper = lower.adjoint();
        Self(vec![lower, upper])
    }
}

/// The host keeps a 32-bit integer as the float that has its bits.
pub fn as_integer(value: usize) -> f64 {
    f32::from_bits(value as u32).into()
}

pub fn integer(element: Complex64) -> i32 {
    (element.re as f32).to_bits() as i32
}

pub fn integers(vector: &Matrix) -> Vec<i32> {
    vector.column(0).iter().copied().map(integer).collect()
}

/// Each row that is exchanged, with the place of its pivot in the buffer. The first is in its usual place, whatever the
/// increment.
pub fn pivots_of_laswp(call: &Call) -> impl Iterator<Item = (usize, usize)> {
    let (placement, rows) = (call.placement('p'), call.sizes[2] - 1..call.sizes[3]);
    let step = placement.increment.unwrap_or(1).unsigned_abs() as usize;
    rows.clone().zip((placement.offset + rows.start..).step_by(step))
}

impl Item<'_> {
    /// What an operand stores, and zeros elsewhere.
    pub fn read(&self, operand: &Operand, elements: &dyn Elements) -> Matrix {
        Matrix::new(operand.rows, operand.columns, |row, column| match operand.stores(row, column) {
            true => elements.get(operand.position(self.batch, row, column)),
            false => Complex64::ZERO,
        })
    }

    pub fn before(&self, name: char) -> Matrix {
        let index = self.inputs.index_of(name);
        self.read(&self.inputs.operands[index], &self.inputs.arrays[index])
    }

    pub fn has_unit_diagonal(&self) -> bool {
        self.call.diag == Diag::Unit
    }

    /// Moves the triangle that the call names below the diagonal.
    pub fn as_lower(&self, stored: Matrix) -> Matrix {
        if self.call.uplo == Uplo::Lower { stored } else { stored.adjoint() }
    }

    pub fn as_triangle(&self, stored: Matrix) -> Matrix {
        stored.map(|i, j, entry| if i == j && self.has_unit_diagonal() { Complex64::ONE } else { entry })
    }

    /// The matrix that the call is to factor, invert or solve with, after its transpose.
    pub fn system(&self) -> Product {
        let a = self.before('a');
        let plain = match self.call.family() {
            Family::Potrs | Family::Potri => Product::of_cholesky(self.as_lower(a)),
            Family::Getrs | Family::Getri => Product::of_lu(&a, &integers(&self.before('p'))),
            Family::Potrf | Family::Posv | Family::Syevd => Product(vec![self.as_lower(a).mirrored()]),
            Family::Trtri => Product(vec![self.as_triangle(a)]),
            _ => Product(vec![a]),
        };
        plain.op(self.call.trans_a)
    }
}
