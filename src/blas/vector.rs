//! A vector as the caller describes it.

use super::operand::{Operand, Role, end_of_lines};
use super::status::{clblasInvalidDim, refuse};
use crate::cl::Mem;
use crate::error::Result;
use crate::model::Vector;

#[derive(Clone, Copy, Debug)]
pub struct VectorArgument<'a> {
    pub buffer: Mem<'a>,
    pub offset: usize,
    pub increment: i32,
}

impl<'a> VectorArgument<'a> {
    pub fn new(buffer: Mem<'a>, offset: usize, increment: i32) -> Self {
        Self { buffer, offset, increment }
    }

    pub fn contiguous(buffer: Mem<'a>, offset: usize) -> Self {
        Self::new(buffer, offset, 1)
    }

    pub(super) fn operand(self, role: &'static Role, len: usize) -> VectorOperand<'a> {
        VectorOperand { argument: self, role, len, own_element_bytes: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct VectorOperand<'a> {
    argument: VectorArgument<'a>,
    role: &'static Role,
    len: usize,
    own_element_bytes: Option<usize>,
}

impl<'a> VectorOperand<'a> {
    /// For an operand whose type is not the routine's: a real result, or an index.
    pub fn with_element_bytes(self, bytes: usize) -> Self {
        Self { own_element_bytes: Some(bytes), ..self }
    }

    /// Only for an operand that has passed its checks.
    pub fn view(&self) -> Vector<'a> {
        let VectorArgument { buffer, offset, increment } = self.argument;
        Vector::new(buffer, offset, self.len, increment)
    }
}

impl Operand for VectorOperand<'_> {
    fn role(&self) -> &Role {
        self.role
    }

    fn buffer(&self) -> Mem<'_> {
        self.argument.buffer
    }

    fn check_shape(&self) -> Result<()> {
        if self.len == 0 {
            refuse!(clblasInvalidDim, "{} has no elements; sizes must be at least 1", self.role.name);
        }
        if self.argument.increment == 0 {
            refuse!(self.role.bad_step, "{} is 0", self.role.step_name);
        }
        Ok(())
    }

    fn extent(&self, element_bytes: usize) -> Option<usize> {
        let step = self.argument.increment.unsigned_abs() as usize;
        end_of_lines(self.argument.offset, self.len, step, 1)?
            .checked_mul(self.own_element_bytes.unwrap_or(element_bytes))
    }

    fn describe(&self) -> String {
        let VectorArgument { offset, increment, .. } = self.argument;
        let named = |name: &str, value: String| match name {
            "" => String::new(),
            _ => format!("{name}={value}, "),
        };
        format!(
            "{}{}{} element{}",
            named(self.role.offset_name, offset.to_string()),
            named(self.role.step_name, increment.to_string()),
            self.len,
            if self.len == 1 { "" } else { "s" }
        )
    }
}
