use std::ops::Range;

use crate::cl::Mem;

/// Evenly spaced elements of a buffer: element `i` is at `offset + i * stride`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<'a> {
    pub buffer: Mem<'a>,
    pub offset: i64,
    pub len: usize,
    pub stride: i64,
    pub conjugated: bool,
}

impl<'a> Vector<'a> {
    /// A vector in BLAS's terms, known to fit its buffer. `lowest` is the lowest position in use,
    /// so with a negative increment it holds the last element.
    pub fn new(buffer: Mem<'a>, lowest: usize, len: usize, increment: i32) -> Self {
        let stride = i64::from(increment);
        let offset = lowest as i64 - len.saturating_sub(1) as i64 * stride.min(0);
        Self { buffer, offset, len, stride, conjugated: false }
    }

    pub fn conjugated(self) -> Self {
        Self { conjugated: !self.conjugated, ..self }
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        Self { offset: self.offset + range.start as i64 * self.stride, len: range.len(), ..self }
    }

    /// The same elements from last to first.
    pub fn reversed(self) -> Self {
        let offset = self.offset + self.len.saturating_sub(1) as i64 * self.stride;
        Self { offset, stride: -self.stride, ..self }
    }
}
