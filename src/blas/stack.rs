//! An operand of a strided batch as the caller describes it. A solver's single matrix is a batch of one.

use super::matrix::MatrixOperand;
use super::operand::{Operand, Role};
use super::status::{clblasInvalidValue, refuse};
use super::vector::VectorOperand;
use super::{MatrixArgument, VectorArgument, batch};
use crate::cl::Mem;
use crate::error::Result;
use crate::model::{Matrix, Stack};

#[derive(Clone, Copy, Debug)]
pub struct StackArgument<T> {
    pub first: T,
    pub stride: usize,
    pub count: usize,
}

pub type Matrices<'a> = StackArgument<MatrixArgument<'a>>;
pub type Vectors<'a> = StackArgument<VectorArgument<'a>>;

impl<T> StackArgument<T> {
    pub fn new(first: T, stride: usize, count: usize) -> Self {
        Self { first, stride, count }
    }

    pub fn single(first: T) -> Self {
        Self::new(first, 0, 1)
    }

    fn with_first<U>(&self, first: U) -> StackOperand<U> {
        let stride = if self.count > 1 { self.stride } else { 0 };
        StackOperand { first, stride, count: self.count, least_stride: 0, own_element_bytes: None }
    }
}

impl<'a> Matrices<'a> {
    pub(super) fn input(self, role: &'static Role, shape: [usize; 2]) -> StackOperand<MatrixOperand<'a>> {
        self.with_first(self.first.operand(role, shape))
    }

    pub(super) fn output(self, role: &'static Role, shape: [usize; 2]) -> StackOperand<MatrixOperand<'a>> {
        let (line, _) = self.first.order.along_and_across(shape[0], shape[1]);
        StackOperand { least_stride: line, ..self.input(role, shape) }
    }
}

impl<'a> Vectors<'a> {
    pub(super) fn input(self, role: &'static Role, len: usize) -> StackOperand<VectorOperand<'a>> {
        self.with_first(self.first.operand(role, len))
    }

    pub(super) fn output(self, role: &'static Role, len: usize) -> StackOperand<VectorOperand<'a>> {
        let run = if self.first.increment.unsigned_abs() == 1 { len } else { 1 };
        StackOperand { least_stride: run, ..self.input(role, len) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct StackOperand<T> {
    first: T,
    stride: usize,
    pub count: usize,
    /// Outputs that are closer than this are sure to overlap. It is 0 for an input.
    least_stride: usize,
    own_element_bytes: Option<usize>,
}

impl<T> StackOperand<T> {
    /// For an operand whose type is not the routine's: real values, or integers.
    pub fn with_element_bytes(self, bytes: usize) -> Self {
        Self { own_element_bytes: Some(bytes), ..self }
    }
}

impl<'a> StackOperand<MatrixOperand<'a>> {
    /// Only for an operand that has passed its checks.
    pub fn view(&self) -> Stack<'a> {
        Stack { first: self.first.view(), stride: self.stride, count: self.count }
    }
}

impl<'a> StackOperand<VectorOperand<'a>> {
    /// Columns. Only for an operand that has passed its checks.
    pub fn view(&self) -> Stack<'a> {
        Stack { first: Matrix::from_column(self.first.view()), stride: self.stride, count: self.count }
    }
}

impl<T: Operand> Operand for StackOperand<T> {
    fn role(&self) -> &Role {
        self.first.role()
    }

    fn buffer(&self) -> Mem<'_> {
        self.first.buffer()
    }

    fn check_shape(&self) -> Result<()> {
        let Self { stride, count, least_stride, .. } = *self;
        batch::check_count(count)?;
        self.first.check_shape()?;
        if count > 1 && stride < least_stride {
            let name = self.role().name;
            refuse!(
                clblasInvalidValue,
                "the stride of {name} is {stride}, so its {count} items would overlap"
            );
        }
        Ok(())
    }

    fn extent(&self, element_bytes: usize) -> Option<usize> {
        let element_bytes = self.own_element_bytes.unwrap_or(element_bytes);
        let before_last = self.stride.checked_mul(self.count - 1)?.checked_mul(element_bytes)?;
        self.first.extent(element_bytes)?.checked_add(before_last)
    }

    fn describe(&self) -> String {
        match self.count {
            1 => self.first.describe(),
            count => format!("{}, {count} times with a stride of {}", self.first.describe(), self.stride),
        }
    }
}
