//! Device memory for an operation that cannot do without any, whatever the workspace's limit.

use std::ops::{Range, RangeInclusive};

use crate::cl::{Buffer, Mem};
use crate::error::Result;
use crate::runtime::Call;

/// With no workspace, blocks pass through a buffer of this size, if one fits.
const SPARE_BYTES: usize = 1 << 18;

/// Tensor cores are quickest on columns that start at a multiple of so many halves.
pub const COLUMN_ALIGNMENT: usize = 8;

/// Runs `launches` with a buffer and its size, which is within `bytes`.
pub fn with_scratch(
    call: &mut Call,
    bytes: RangeInclusive<usize>,
    launches: impl Fn(&mut Call, Mem, usize) -> Result<()>,
) -> Result<()> {
    let within = |size: usize| size.clamp(*bytes.start(), *bytes.end());
    let size = within((call.workspace_room() / 4).max(SPARE_BYTES));
    if call.with_workspace(size..=size, |call, workspace| launches(call, workspace.buffer, size))? {
        return Ok(());
    }
    let size = within(SPARE_BYTES);
    let own = Buffer::new(call.context(), size)?;
    launches(call, own.handle(), size)
}

/// Cuts `0..length` into ranges of at most `size`.
pub fn pieces(length: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).step_by(size).map(move |from| from..length.min(from + size))
}
