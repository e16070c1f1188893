//! gels.

use crate::error::Result;
use crate::model::Stack;
use crate::runtime::Call;

pub fn least_squares(_call: &mut Call, _a: Stack, _is_adjoint: bool, _b: Stack, _info: Stack) -> Result<()> {
    crate::ops::solvers::unwritten()
}
