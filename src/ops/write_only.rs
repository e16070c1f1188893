//! Outputs that take several passes, in a buffer that kernels may not read.

use std::ops::Range;

use crate::cl::{Buffer, Mem};
use crate::engines::combine::{Partials, combine};
use crate::error::Result;
use crate::model::{Matrix, Scalar};
use crate::runtime::Call;

/// With no workspace, blocks pass through a buffer of this size.
const LEAST_BYTES: usize = 1 << 18;

/// Whether a second pass would read what the caller has not allowed us to.
pub fn forbids_passes(beta: Scalar, output: &Matrix) -> Result<bool> {
    Ok(beta == Scalar::ZERO && output.buffer.is_write_only()?)
}

/// Has `passes` form each block of `c`, given by its rows and columns, in memory of our own, and copies it over.
pub fn through_blocks(
    call: &mut Call,
    c: Matrix,
    passes: impl Fn(&mut Call, Range<usize>, Range<usize>, Matrix) -> Result<()>,
) -> Result<()> {
    let value_bytes = call.precision().value_bytes();
    let in_blocks_of = |call: &mut Call, buffer: Mem, bytes: usize| {
        let height = c.rows().min((bytes / value_bytes).isqrt().max(bytes / value_bytes / c.columns()));
        let width = bytes / value_bytes / height;
        let cut =
            |length: usize, side| (0..length).step_by(side).map(move |from| from..length.min(from + side));
        for (rows, columns) in cut(c.rows(), height)
            .flat_map(|rows| cut(c.columns(), width).map(move |columns| (rows.clone(), columns)))
        {
            let block = c.submatrix(rows.clone(), columns.clone());
            let step = block.stored_rows;
            passes(call, rows, columns, Matrix { buffer, offset: 0, step: step as i64, ..block })?;
            combine(call, Partials { buffer, count: 1, size: 0, step }, [Scalar::ONE, Scalar::ZERO], block)?;
        }
        Ok(())
    };
    let whole = c.rows() * c.columns() * value_bytes;
    let bytes = whole.min((call.workspace_room() / 4).max(LEAST_BYTES));
    if call.with_workspace(bytes..=bytes, |call, workspace| in_blocks_of(call, workspace.buffer, bytes))? {
        return Ok(());
    }
    let bytes = whole.min(LEAST_BYTES);
    let own = Buffer::new(call.context(), bytes)?;
    in_blocks_of(call, own.handle(), bytes)
}
