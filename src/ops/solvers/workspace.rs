//! The working memory of a solver, as stacks.

use std::ops::Range;

use crate::cl::{Buffer, Mem};
use crate::error::{Cause, Error, Result};
use crate::model::{Matrix, Precision, Stack};
use crate::ops::scratch::pieces;
use crate::runtime::{Call, Workspace};

/// Parts start at a multiple of so many bytes, which suits every kernel's widest access.
const ALIGNMENT: usize = 256;
/// However little the workspace's limit allows, the items of a batch are not taken in smaller portions than this.
const LEAST_PORTION_BYTES: usize = 1 << 20;

/// One column-major matrix for each item of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    rows: usize,
    columns: usize,
    element_bytes: fn(Precision) -> usize,
}

impl Part {
    pub fn values(rows: usize, columns: usize) -> Self {
        Self { rows, columns, element_bytes: Precision::value_bytes }
    }

    pub fn reals(rows: usize, columns: usize) -> Self {
        Self { rows, columns, element_bytes: Precision::real_bytes }
    }

    pub fn integers(rows: usize, columns: usize) -> Self {
        Self { rows, columns, element_bytes: |_| size_of::<i32>() }
    }

    /// Long columns start on a cache line, and not all in the same set of the cache.
    fn step(self) -> usize {
        const LONG: usize = 128;
        const LINE: usize = 16;
        match self.rows.next_multiple_of(LINE) {
            _ if self.rows < LONG || self.columns == 1 => self.rows,
            step if step.is_multiple_of(LONG) => step + LINE,
            step => step,
        }
    }

    fn bytes(self, precision: Precision) -> usize {
        self.step().saturating_mul(self.columns).saturating_mul((self.element_bytes)(precision))
    }

    fn stack(self, buffer: Mem, at_byte: usize, count: usize, precision: Precision) -> Stack {
        let offset = at_byte / (self.element_bytes)(precision);
        let first = Matrix::dense(buffer, offset, self.rows, self.columns, self.step());
        Stack { first, stride: self.step() * self.columns, count }
    }
}

/// The parts of two stages, as one request.
pub fn joined<const A: usize, const B: usize, const N: usize>(
    first: [Part; A],
    second: [Part; B],
) -> [Part; N] {
    const { assert!(A + B == N) };
    std::array::from_fn(|i| if i < A { first[i] } else { second[i - A] })
}

/// Lends `launches` a stack for each part, with any contents. It runs once for each portion of a batch of `count`
/// that the workspace can serve at a time, and is told which items those are.
///
/// What does not fit the workspace gets buffers of its own. Ask for everything before the first write.
pub fn with_parts<const N: usize>(
    call: &mut Call,
    count: usize,
    parts: [Part; N],
    launches: impl Fn(&mut Call, Range<usize>, [Stack; N]) -> Result<()>,
) -> Result<()> {
    let precision = call.precision();
    let sum = |sizes: [usize; N]| sizes.into_iter().fold(0, usize::saturating_add);
    // The rest is left to the products.
    let room = call.workspace_room() / 4;
    let for_one = sum(parts.map(|part| part.bytes(precision)));
    let at_once = ((room.max(LEAST_PORTION_BYTES) - N * ALIGNMENT) / for_one.max(1)).clamp(1, count);
    let sizes = parts.map(|part| {
        (part.bytes(precision) * at_once).max(1).checked_next_multiple_of(ALIGNMENT).unwrap_or(usize::MAX)
    });
    let run = |call: &mut Call, places: [(Mem, usize); N]| {
        pieces(count, at_once).try_for_each(|items| {
            let stacks =
                std::array::from_fn(|i| parts[i].stack(places[i].0, places[i].1, items.len(), precision));
            launches(call, items, stacks)
        })
    };
    let total = sum(sizes);
    let in_workspace = |call: &mut Call, workspace: Workspace| {
        run(call, std::array::from_fn(|i| (workspace.buffer, sizes[..i].iter().sum())))
    };
    if total <= room && call.with_workspace(total..=total, in_workspace)? {
        return Ok(());
    }
    let buffers = own_buffers(call, sizes, total)?;
    run(call, std::array::from_fn(|i| (buffers[i].handle(), 0)))
}

fn own_buffers<const N: usize>(call: &Call, sizes: [usize; N], total: usize) -> Result<Vec<Buffer>> {
    let buffers = sizes.into_iter().map(|bytes| call.new_buffer(bytes)).collect::<Result<_>>();
    buffers.map_err(|error| {
        Error::new(Cause::BeyondDriver, format!("this call needs {total} bytes of workspace: {error}"))
    })
}
