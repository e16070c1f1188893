//! Views: what C says with offsets, leading dimensions and flags.
//!
//! A view is not compared with its buffer until a routine takes it, and the library's own checks then do that.
//! Offsets saturate, so that one which has overflowed fits no buffer.

mod band;
mod batch;
mod layout;
mod matrix;
mod triangle;
mod vector;

use std::ops::{Bound, Range, RangeBounds};

pub use band::Band;
pub use batch::{Batch, List};
pub(crate) use layout::Layout;
pub use matrix::{AsMatrix, AsMatrixMut, Matrix};
pub use triangle::{Banded, Dense, Packed, Triangle};
pub use vector::{AsVector, AsVectorMut, Vector};

use crate::error::{Step, refuse};

/// `range` among `count` rows, columns or elements, as `what` says.
fn resolve(range: impl RangeBounds<usize>, count: usize, what: &str) -> Step<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start as u128,
        Bound::Excluded(&start) => start as u128 + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => end as u128 + 1,
        Bound::Excluded(&end) => end as u128,
        Bound::Unbounded => count as u128,
    };
    if start > end || end > count as u128 {
        refuse!(clblasInvalidValue, "{what} {start}..{end} are not among the view's {count}");
    }
    Ok(start as usize..end as usize)
}
