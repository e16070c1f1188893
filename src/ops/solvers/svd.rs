//! Singular values and vectors.

use crate::error::Result;
use crate::model::Stack;
use crate::runtime::Call;

/// `sides` are U and VT, whose shapes say whether they are thin. `values` is a column of reals.
pub fn svd(
    _call: &mut Call,
    _a: Stack,
    _values: Stack,
    _sides: [Option<Stack>; 2],
    _info: Stack,
) -> Result<()> {
    super::unwritten()
}

/// gelsd. `b` has as many rows as the longer side of `a`. An `rcond` below 0 means the machine's precision.
pub fn least_norm(
    _call: &mut Call,
    _a: Stack,
    _b: Stack,
    _rcond: f64,
    _values: Stack,
    _rank: Stack,
    _info: Stack,
) -> Result<()> {
    super::unwritten()
}
