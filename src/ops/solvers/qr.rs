//! QR factorisation by reflectors.

use crate::error::Result;
use crate::model::Stack;
use crate::runtime::Call;

/// Replaces `a` with R and the reflectors. `tau` is a column of min(rows, columns).
pub fn qr(_call: &mut Call, _a: Stack, _tau: Stack) -> Result<()> {
    super::unwritten()
}

/// Replaces `a` with the leading columns of Q. Its first `tau.rows()` columns hold the reflectors.
pub fn form_q(_call: &mut Call, _a: Stack, _tau: Stack) -> Result<()> {
    super::unwritten()
}

/// `c = Q c` or `c = Q^H c`. `reflectors` and `tau` may be conjugated views, and `c` is not.
pub fn apply_q(
    _call: &mut Call,
    _reflectors: Stack,
    _tau: Stack,
    _is_adjoint: bool,
    _c: Stack,
) -> Result<()> {
    super::unwritten()
}

/// gels. `b` has as many rows as the longer side of `a`.
pub fn least_squares(_call: &mut Call, _a: Stack, _is_adjoint: bool, _b: Stack, _info: Stack) -> Result<()> {
    super::unwritten()
}
