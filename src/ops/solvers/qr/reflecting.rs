//! ormqr as a stage, whose memory is a part of the call's one request.

use super::apply::Applying;
use crate::error::Result;
use crate::model::Stack;
use crate::ops::solvers::workspace::{Claim, Lent, Needs};
use crate::runtime::Call;

pub struct Reflecting {
    parts: Claim<2>,
    applying: Applying,
}

impl Reflecting {
    /// For at most so many reflectors and columns.
    pub fn new(call: &Call, needs: &mut Needs, reflectors: usize, columns: usize) -> Result<Self> {
        let applying = Applying::new(call, reflectors, columns)?;
        Ok(Self { parts: needs.add(applying.parts), applying })
    }

    /// `c = Q c` or `c = Q^H c`, where `q` is the reflectors and tau.
    pub fn run(&self, call: &mut Call, lent: Lent, q: [Stack; 2], is_adjoint: bool, c: Stack) -> Result<()> {
        self.applying.run(call, q, is_adjoint, c, lent.get(self.parts))
    }
}
