//! A matrix as the caller describes it: in either order, and in dense, band or packed storage.

use super::operand::{Operand, Role, end_of_lines};
use super::status::{clblasInvalidDim, refuse};
use super::{Diagonal, Order};
use crate::cl::Mem;
use crate::error::Result;
use crate::model::{Matrix, Triangle};

#[derive(Clone, Copy, Debug)]
pub enum Storage {
    Dense { ld: usize },
    Band { ld: usize, below: usize, above: usize },
    Packed(Triangle),
}

#[derive(Clone, Copy, Debug)]
pub struct MatrixArgument<'a> {
    pub order: Order,
    pub buffer: Mem<'a>,
    pub offset: usize,
    pub storage: Storage,
}

impl<'a> MatrixArgument<'a> {
    pub fn dense(order: Order, buffer: Mem<'a>, offset: usize, ld: usize) -> Self {
        Self { order, buffer, offset, storage: Storage::Dense { ld } }
    }

    pub fn band(order: Order, buffer: Mem<'a>, offset: usize, ld: usize, below: usize, above: usize) -> Self {
        Self { order, buffer, offset, storage: Storage::Band { ld, below, above } }
    }

    /// The diagonal, and `width` more in one triangle.
    pub fn half_band(
        order: Order,
        buffer: Mem<'a>,
        offset: usize,
        ld: usize,
        width: usize,
        half: Triangle,
    ) -> Self {
        match half {
            Triangle::Upper => Self::band(order, buffer, offset, ld, 0, width),
            Triangle::Lower => Self::band(order, buffer, offset, ld, width, 0),
        }
    }

    pub fn packed(order: Order, buffer: Mem<'a>, offset: usize, triangle: Triangle) -> Self {
        Self { order, buffer, offset, storage: Storage::Packed(triangle) }
    }

    pub(super) fn operand(self, role: &'static Role, [rows, columns]: [usize; 2]) -> MatrixOperand<'a> {
        MatrixOperand { argument: self, role, rows, columns, own_element_bytes: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MatrixOperand<'a> {
    pub argument: MatrixArgument<'a>,
    role: &'static Role,
    rows: usize,
    columns: usize,
    own_element_bytes: Option<usize>,
}

impl<'a> MatrixOperand<'a> {
    /// For an operand whose type is not the routine's.
    pub fn with_element_bytes(self, bytes: usize) -> Self {
        Self { own_element_bytes: Some(bytes), ..self }
    }

    /// Another matrix of this shape in the same buffer.
    pub fn moved_to(self, offset: usize, role: &'static Role) -> Self {
        Self { argument: MatrixArgument { offset, ..self.argument }, role, ..self }
    }

    /// Only for an operand that has passed its checks.
    pub fn view(&self) -> Matrix<'a> {
        let MatrixArgument { order, buffer, offset, storage } = self.argument;
        let (along, across) = order.along_and_across(self.rows, self.columns);
        let stored = match storage {
            Storage::Dense { ld } | Storage::Band { ld, .. } => {
                Matrix::dense(buffer, offset, along, across, ld)
            }
            Storage::Packed(half) if order == Order::RowMajor => {
                Matrix::packed(buffer, offset, along, half.flipped())
            }
            Storage::Packed(half) => Matrix::packed(buffer, offset, along, half),
        };
        let view = if order == Order::RowMajor { stored.transposed() } else { stored };
        match storage {
            Storage::Band { below, above, .. } => view.banded(below, above),
            _ => view,
        }
    }

    pub fn triangular_view(&self, triangle: Triangle, diagonal: Diagonal) -> Matrix<'a> {
        self.view().triangle(triangle).with_unit_diagonal(diagonal == Diagonal::Unit)
    }

    /// About how many elements a routine touches, if it uses `share` of a full matrix.
    pub fn elements(&self, share: f64) -> f64 {
        let full = self.rows as f64 * self.columns as f64 * share;
        match self.argument.storage {
            Storage::Band { below, above, .. } => {
                full.min(self.rows.min(self.columns) as f64 * (below as f64 + above as f64 + 1.0))
            }
            _ => full,
        }
    }

    /// The leading dimension and the length of a stored line, which is `None` on overflow.
    fn line(&self) -> Option<(usize, Option<usize>)> {
        match self.argument.storage {
            Storage::Dense { ld } => {
                Some((ld, Some(self.argument.order.along_and_across(self.rows, self.columns).0)))
            }
            Storage::Band { ld, below, above } => {
                Some((ld, below.checked_add(above).and_then(|sum| sum.checked_add(1))))
            }
            Storage::Packed(_) => None,
        }
    }

    fn describe_shape(&self) -> String {
        let shape = format!("{}x{}", self.rows, self.columns);
        match self.argument.storage {
            Storage::Dense { .. } => shape,
            Storage::Band { below, above, .. } => {
                format!("{shape} with {below} diagonals below and {above} above")
            }
            Storage::Packed(_) => format!("{shape} packed"),
        }
    }
}

impl Operand for MatrixOperand<'_> {
    fn role(&self) -> &Role {
        self.role
    }

    fn buffer(&self) -> Mem<'_> {
        self.argument.buffer
    }

    fn check_shape(&self) -> Result<()> {
        let Role { name, step_name, bad_step, .. } = self.role;
        if self.rows == 0 || self.columns == 0 {
            refuse!(clblasInvalidDim, "{name} is {}x{}; sizes must be at least 1", self.rows, self.columns);
        }
        match self.line() {
            Some((ld, length)) if length.is_none_or(|length| ld < length) => {
                let (line, _) = self.argument.order.along_and_across("column", "row");
                let length = length.map_or("more".to_owned(), |length| length.to_string());
                let shape = self.describe_shape();
                refuse!(*bad_step, "{step_name} is {ld} but a {line} of {name} ({shape}) takes {length}")
            }
            _ => Ok(()),
        }
    }

    fn extent(&self, element_bytes: usize) -> Option<usize> {
        let MatrixArgument { order, offset, .. } = self.argument;
        let (_, lines) = order.along_and_across(self.rows, self.columns);
        let end = match self.line() {
            Some((ld, length)) => end_of_lines(offset, lines, ld, length?)?,
            None => offset.checked_add(usize::try_from(lines as u128 * (lines as u128 + 1) / 2).ok()?)?,
        };
        end.checked_mul(self.own_element_bytes.unwrap_or(element_bytes))
    }

    fn describe(&self) -> String {
        let ld = self.line().map(|(ld, _)| format!("{}={ld}, ", self.role.step_name)).unwrap_or_default();
        format!("{}={}, {ld}{}", self.role.offset_name, self.argument.offset, self.describe_shape())
    }
}
