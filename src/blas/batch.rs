//! What the batched routines share.

use super::status::{clblasInvalidDim, clblasOutOfHostMemory, refuse};
use crate::error::Result;
use crate::ops::BatchEntry;

pub fn check_count(count: usize) -> Result<()> {
    if count == 0 {
        refuse!(clblasInvalidDim, "batchCount is 0; sizes must be at least 1");
    }
    Ok(())
}

pub(super) fn list(entries: impl ExactSizeIterator<Item = BatchEntry>) -> Result<Vec<BatchEntry>> {
    let mut list = Vec::new();
    if list.try_reserve_exact(entries.len()).is_err() {
        refuse!(clblasOutOfHostMemory, "there is no memory to list a batch of {}", entries.len());
    }
    list.extend(entries);
    Ok(list)
}

/// The largest offset of each operand.
pub(super) fn furthest(list: &[BatchEntry]) -> [usize; 3] {
    [0, 1, 2].map(|i| list.iter().map(|entry| entry.offsets[i]).max().unwrap_or(0))
}
