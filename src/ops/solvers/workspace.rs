//! The working memory of a solver, as stacks.

use std::ops::Range;

use crate::cl::{Buffer, Mem};
use crate::error::{Cause, Error, Result};
use crate::model::{Matrix, Precision, Stack, Style};
use crate::ops::scratch::pieces;
use crate::ops::stacks::touch;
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

    /// Of 64 bits.
    pub fn words(rows: usize, columns: usize) -> Self {
        Self { rows, columns, element_bytes: |_| size_of::<u64>() }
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

/// Lends `launches` a stack for each part, with any contents. It runs once for each portion of a batch of `count`
/// that the workspace can serve at a time, and is told which items those are.
///
/// If they do not fit the workspace, they get buffers of their own. Ask for everything before the first write.
pub fn with_parts<const N: usize>(
    call: &mut Call,
    count: usize,
    parts: [Part; N],
    launches: impl Fn(&mut Call, Range<usize>, [Stack; N]) -> Result<()>,
) -> Result<()> {
    let mut needs = Needs::default();
    let claim = needs.add(parts);
    needs.lend(call, count, |call, items, lent| launches(call, items, lent.get(claim)))
}

/// The most bytes that a solver should ask for, where it has a choice.
pub fn room_for_parts(call: &Call) -> usize {
    (call.workspace_room() / 4).max(LEAST_PORTION_BYTES)
}

/// The parts of a solver's several stages, which become one request.
#[derive(Default)]
pub struct Needs(Vec<Part>);

/// Where a stage's parts are among the [`Needs`].
#[derive(Clone, Copy)]
pub struct Claim<const N: usize>(usize);

/// A stack for each of the [`Needs`].
#[derive(Clone, Copy)]
pub struct Lent<'a>(&'a [Stack<'a>]);

impl<'a> Lent<'a> {
    pub fn get<const N: usize>(self, claim: Claim<N>) -> [Stack<'a>; N] {
        std::array::from_fn(|i| self.0[claim.0 + i])
    }
}

impl Needs {
    pub fn add<const N: usize>(&mut self, parts: [Part; N]) -> Claim<N> {
        self.0.extend(parts);
        Claim(self.0.len() - N)
    }

    /// For one item.
    pub fn bytes(&self, call: &Call) -> usize {
        self.0.iter().map(|part| part.bytes(call.precision())).fold(0, usize::saturating_add)
    }

    /// As [`with_parts`].
    pub fn lend(
        &self,
        call: &mut Call,
        count: usize,
        launches: impl Fn(&mut Call, Range<usize>, Lent) -> Result<()>,
    ) -> Result<()> {
        let (parts, precision) = (&self.0, call.precision());
        if parts.is_empty() {
            return launches(call, 0..count, Lent(&[]));
        }
        // The rest is left to the products.
        let room = call.workspace_room() / 4;
        let at_once =
            ((room_for_parts(call) - parts.len() * ALIGNMENT) / self.bytes(call).max(1)).clamp(1, count);
        let size = |part: &Part| {
            (part.bytes(precision) * at_once).max(1).checked_next_multiple_of(ALIGNMENT).unwrap_or(usize::MAX)
        };
        let sizes: Vec<_> = parts.iter().map(size).collect();
        let run = |call: &mut Call, buffers: &[Mem], places: &[Place]| {
            pieces(count, at_once).try_for_each(|items| {
                let stacks = parts.iter().zip(places).map(|(part, place)| {
                    part.stack(buffers[place.buffer], place.byte, items.len(), precision)
                });
                let stacks: Vec<_> = stacks.collect();
                launches(call, items, Lent(&stacks))
            })
        };
        let (lengths, places) = pack(&sizes, call.device().max_buffer_bytes);
        let total = sizes.iter().copied().fold(0, usize::saturating_add);
        let in_workspace = |call: &mut Call, workspace: Workspace| run(call, &[workspace.buffer], &places);
        if total <= room && call.with_workspace_if_free(total, in_workspace)? {
            return Ok(());
        }
        let buffers = own_buffers(call, &lengths).map_err(|error| {
            Error::new(Cause::BeyondDriver, format!("this call needs {total} bytes of workspace: {error}"))
        })?;
        run(call, &buffers.iter().map(Buffer::handle).collect::<Vec<_>>(), &places)
    }
}

#[derive(Debug, PartialEq)]
struct Place {
    buffer: usize,
    byte: usize,
}

/// Lays parts of these sizes end to end in few buffers, because a GPU's driver is slow to make one. Returns the
/// buffers' lengths, which exceed `most` only for a part that does so itself, and the place of each part.
fn pack(sizes: &[usize], most: usize) -> (Vec<usize>, Vec<Place>) {
    let mut lengths: Vec<usize> = Vec::new();
    let places = sizes.iter().map(|&size| {
        let buffer =
            lengths.iter().position(|length| length.saturating_add(size) <= most).unwrap_or(lengths.len());
        lengths.resize(lengths.len().max(buffer + 1), 0);
        lengths[buffer] += size;
        Place { buffer, byte: lengths[buffer] - size }
    });
    let places = places.collect();
    (lengths, places)
}

fn own_buffers(call: &mut Call, lengths: &[usize]) -> Result<Vec<Buffer>> {
    let buffers: Vec<_> = lengths.iter().map(|&bytes| call.new_buffer(bytes)).collect::<Result<_>>()?;
    // A CPU's memory is there already. A GPU has to run short now, while all that is the caller's is as it was.
    if call.style() == Style::Gpu {
        buffers.iter().try_for_each(|buffer| touch(call, buffer.handle()))?;
    }
    Ok(buffers)
}

#[test]
fn parts_share_buffers_up_to_the_largest() {
    let (lengths, places) = pack(&[3, 6, 5, 1, 12, 5], 10);
    assert_eq!(lengths, [10, 10, 12]);
    let expected = [(0, 0), (0, 3), (1, 0), (0, 9), (2, 0), (1, 5)];
    assert_eq!(places, expected.map(|(buffer, byte)| Place { buffer, byte }));
}
