//! Eigenvalues and eigenvectors of Hermitian matrices.

use crate::error::Result;
use crate::model::{Stack, Triangle};
use crate::runtime::Call;

/// `a` is the whole square, of which only `triangle` is read. `values` is a column of reals.
pub fn eigen(
    _call: &mut Call,
    _a: Stack,
    _triangle: Triangle,
    _wants_vectors: bool,
    _values: Stack,
    _info: Stack,
) -> Result<()> {
    super::unwritten()
}
