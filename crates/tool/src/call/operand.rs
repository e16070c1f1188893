//! Where each element of an operand lies, by the rules of CBLAS. This shares no code with the
//! library's own views, so that it can find faults in them.

use std::ops::Range;

use clBLAS::model::Precision;

use super::Order;

/// Elements after an operand that catch a write past its end.
const TAIL_GUARD: usize = 32;
/// Keeps what is made of a run in the cache.
pub const LONGEST_RUN: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    Update,
    Scratch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// With its leading dimension.
    Dense(usize),
    /// With its leading dimension.
    Band(usize),
    Packed,
    /// One column, with its increment.
    Vector(i32),
    /// Columns without padding, which only an offset locates.
    Adjacent,
}

/// What the stored elements say about the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    /// The others are zero.
    General,
    /// The others are zero, and the diagonal is 1 whatever is stored.
    UnitDiagonal,
    Symmetric,
    Hermitian,
}

/// Neighbouring elements of one line: a column or a row, whichever is contiguous.
pub struct Run {
    pub line: usize,
    pub places: Range<usize>,
    /// The index in the buffer of the first.
    pub start: usize,
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub name: char,
    /// As messages name it.
    pub word: &'static str,
    pub precision: Precision,
    pub access: Access,
    pub rows: usize,
    pub columns: usize,
    /// Diagonals stored below the main one.
    pub below: usize,
    pub above: usize,
    pub structure: Structure,
    pub storage: Storage,
    pub order: Order,
    pub offset: usize,
    pub batch_count: usize,
    pub stride: usize,
    /// Whether the routine takes an argument for the stride.
    pub takes_stride: bool,
    /// Whether each pair of the batch's matrices has changed places, so that no stride describes them.
    pub has_swapped_pairs: bool,
}

impl Operand {
    pub fn is_output(&self) -> bool {
        matches!(self.access, Access::Write | Access::Update)
    }

    pub fn stores(&self, row: usize, column: usize) -> bool {
        row <= column + self.below && column <= row + self.above
    }

    pub fn stored_columns(&self, row: usize) -> Range<usize> {
        row.saturating_sub(self.below)..self.columns.min(row + self.above + 1)
    }

    fn stored_rows(&self, column: usize) -> Range<usize> {
        column.saturating_sub(self.above)..self.rows.min(column + self.below + 1)
    }

    /// Matrices that have memory of their own: a stride of 0 shares one.
    pub fn distinct_matrices(&self) -> usize {
        if self.stride == 0 { 1 } else { self.batch_count }
    }

    pub fn stored_count(&self) -> usize {
        self.distinct_matrices()
            * (0..self.columns).map(|column| self.stored_rows(column).len()).sum::<usize>()
    }

    pub fn start(&self, batch: usize) -> usize {
        let place = if self.has_swapped_pairs { (batch ^ 1).min(self.batch_count - 1) } else { batch };
        self.offset + self.stride * place
    }

    /// The index in the buffer of a stored element.
    #[inline]
    pub fn position(&self, batch: usize, row: usize, column: usize) -> usize {
        let (line, place, before_diagonal) = match self.order {
            Order::Column => (column, row, self.above),
            Order::Row => (row, column, self.below),
        };
        self.start(batch)
            + match self.storage {
                Storage::Dense(ld) => line * ld + place,
                Storage::Band(ld) => line * ld + before_diagonal + place - line,
                Storage::Packed if before_diagonal == 0 => line * (2 * self.rows - line - 1) / 2 + place,
                Storage::Packed => line * (line + 1) / 2 + place,
                Storage::Vector(increment) => {
                    increment.unsigned_abs() as usize * if increment < 0 { self.rows - 1 - row } else { row }
                }
                Storage::Adjacent => column * self.rows + row,
            }
    }

    /// The stored part of each line of one matrix, in pieces that are contiguous in the buffer.
    pub fn runs(&self, batch: usize) -> impl Iterator<Item = Run> {
        let longest =
            if matches!(self.storage, Storage::Vector(step) if step != 1) { 1 } else { LONGEST_RUN };
        (0..self.lines()).flat_map(move |line| {
            let places =
                if self.order == Order::Column { self.stored_rows(line) } else { self.stored_columns(line) };
            places.clone().step_by(longest).map(move |first| {
                let (row, column) = self.coordinates(line, first);
                Run {
                    line,
                    places: first..places.end.min(first + longest),
                    start: self.position(batch, row, column),
                }
            })
        })
    }

    /// The row and column of a place in a line.
    pub fn coordinates(&self, line: usize, place: usize) -> (usize, usize) {
        if self.order == Order::Column { (place, line) } else { (line, place) }
    }

    /// Visits (batch, row, column) of every stored element.
    pub fn for_each_stored(&self, mut visit: impl FnMut(usize, usize, usize)) {
        for batch in 0..self.distinct_matrices() {
            for Run { line, places, .. } in self.runs(batch) {
                places
                    .map(|place| self.coordinates(line, place))
                    .for_each(|(row, column)| visit(batch, row, column));
            }
        }
    }

    fn lines(&self) -> usize {
        if self.order == Order::Column { self.columns } else { self.rows }
    }

    /// The smallest leading dimension, if the storage has one.
    pub fn line_length(&self) -> Option<usize> {
        match self.storage {
            Storage::Dense(_) => {
                Some(if self.order == Order::Column { self.rows } else { self.columns }.max(1))
            }
            Storage::Band(_) => Some(self.below + self.above + 1),
            _ => None,
        }
    }

    /// Elements from the first of one matrix to its last. Saturates, so that it can be held to a limit.
    pub fn extent(&self) -> usize {
        let span = |count: usize, step: usize, length: usize| {
            count.saturating_sub(1).saturating_mul(step).saturating_add(length)
        };
        match self.storage {
            Storage::Dense(ld) | Storage::Band(ld) => span(self.lines(), ld, self.line_length().unwrap_or(1)),
            Storage::Packed => self.rows.saturating_mul(self.rows + 1) / 2,
            Storage::Vector(increment) => span(self.rows, increment.unsigned_abs() as usize, 1),
            Storage::Adjacent => self.rows.saturating_mul(self.columns),
        }
    }

    /// Elements in the buffer. An input that starts its buffer also ends it, so that a memory checker
    /// sees a read on either side.
    pub fn buffer_length(&self) -> usize {
        let guard = if self.access == Access::Read && self.offset == 0 { 0 } else { TAIL_GUARD };
        let batch = self.stride.saturating_mul(self.batch_count - 1);
        batch.saturating_add(self.extent()).saturating_add(self.offset + guard)
    }

    pub fn buffer_bytes(&self) -> usize {
        self.buffer_length().saturating_mul(self.precision.element_bytes())
    }
}
