//! What the checks need to know about any operand.

use super::status::*;
use crate::cl::Mem;
use crate::error::Result;

/// The names and statuses under which an operand's faults are reported.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    pub name: &'static str,
    pub offset_name: &'static str,
    /// The name of the leading dimension or increment. Empty where the caller gives none.
    pub step_name: &'static str,
    pub bad_step: i32,
    pub bad_handle: i32,
    pub too_short: i32,
    pub not_a_buffer: i32,
}

impl Role {
    pub const A: Self =
        Self::new(["A", "offA", "lda"], clblasInvalidLeadDimA, clblasInvalidMatA, clblasInsufficientMemMatA);
    pub const B: Self =
        Self::new(["B", "offB", "ldb"], clblasInvalidLeadDimB, clblasInvalidMatB, clblasInsufficientMemMatB);
    pub const C: Self =
        Self::new(["C", "offC", "ldc"], clblasInvalidLeadDimC, clblasInvalidMatC, clblasInsufficientMemMatC);
    pub const X: Self =
        Self::new(["X", "offx", "incx"], clblasInvalidIncX, clblasInvalidVecX, clblasInsufficientMemVecX);
    pub const Y: Self =
        Self::new(["Y", "offy", "incy"], clblasInvalidIncY, clblasInvalidVecY, clblasInsufficientMemVecY);

    const fn new(names: [&'static str; 3], bad_step: i32, bad_handle: i32, too_short: i32) -> Self {
        let [name, offset_name, step_name] = names;
        Self { name, offset_name, step_name, bad_step, bad_handle, too_short, not_a_buffer: bad_handle }
    }

    /// A result, parameter or scratch buffer, which has no statuses of its own and borrows these.
    pub const fn lent_to(self, name: &'static str, offset_name: &'static str) -> Self {
        Self { name, offset_name, step_name: "", ..self }
    }
}

pub trait Operand {
    fn role(&self) -> &Role;

    fn buffer(&self) -> Mem<'_>;

    /// Checks everything that can be told without the buffer.
    fn check_shape(&self) -> Result<()>;

    /// The bytes from the buffer's start to the end of the last element, or `None` on overflow.
    /// The shape has been checked. `element_bytes` is the routine's element size.
    fn extent(&self, element_bytes: usize) -> Option<usize>;

    /// The arguments that the extent comes from, for a message.
    fn describe(&self) -> String;

    /// A null or unknown handle passes, and is left to [`Operand::check`].
    fn check_type(&self) -> Result<()> {
        let (role, buffer) = (self.role(), self.buffer());
        if !buffer.is_null() && buffer.is_buffer() == Ok(false) {
            refuse!(role.not_a_buffer, "{} is an image, not a buffer", role.name);
        }
        Ok(())
    }

    fn check(&self, element_bytes: usize) -> Result<()> {
        self.check_shape()?;
        let (&Role { name, bad_handle, too_short, .. }, buffer) = (self.role(), self.buffer());
        if buffer.is_null() {
            refuse!(bad_handle, "{name} is NULL");
        }
        let held = match buffer.bytes() {
            Ok(held) => held,
            Err(error) => refuse!(bad_handle, "{name} is not a usable buffer: {error}"),
        };
        let needed = match self.extent(element_bytes) {
            Some(needed) if needed <= held => return Ok(()),
            Some(needed) => needed.to_string(),
            None => format!("more than {}", usize::MAX),
        };
        refuse!(too_short, "{name} needs {needed} bytes ({}) but the buffer has {held}", self.describe())
    }
}

/// The position just past `lines` runs of `length` elements that start `step` apart, from `offset`.
pub fn end_of_lines(offset: usize, lines: usize, step: usize, length: usize) -> Option<usize> {
    lines.checked_sub(1)?.checked_mul(step)?.checked_add(offset)?.checked_add(length)
}
