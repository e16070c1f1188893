//! Outputs that take several passes, in a buffer that kernels may not read.

use std::ops::Range;

use super::scratch::{pieces, with_scratch};
use crate::combine::{Partials, combine};
use crate::error::Result;
use crate::model::{Matrix, Scalar};
use crate::runtime::Call;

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
    with_scratch(call, value_bytes..=c.rows() * c.columns() * value_bytes, |call, buffer, bytes| {
        let height = c.rows().min((bytes / value_bytes).isqrt().max(bytes / value_bytes / c.columns()));
        for rows in pieces(c.rows(), height) {
            for columns in pieces(c.columns(), bytes / value_bytes / height) {
                let block = c.submatrix(rows.clone(), columns.clone());
                let step = block.stored_rows;
                passes(
                    call,
                    rows.clone(),
                    columns,
                    Matrix { buffer, offset: 0, step: step as i64, ..block },
                )?;
                combine(
                    call,
                    Partials { buffer, first: 0, count: 1, size: 0, step },
                    [Scalar::ONE, Scalar::ZERO],
                    block,
                )?;
            }
        }
        Ok(())
    })
}
