//! A call's operands before and after it ran.

use super::inputs::Inputs;
use super::view::View;
use crate::array::Elements;
use crate::call::Call;

pub struct Effect<'a> {
    pub call: &'a Call,
    pub inputs: &'a Inputs,
    /// In the order of the operands. Only outputs are looked at.
    pub after: Vec<&'a dyn Elements>,
    /// The index by which the library's iamax names the first element.
    pub first_index: u32,
    pub is_from_peer: bool,
}

impl<'a> Effect<'a> {
    pub fn before(&self, name: char, batch: usize) -> View<'a> {
        self.inputs.view(name, batch)
    }

    pub fn after(&self, name: char, batch: usize) -> View<'a> {
        let index = self.inputs.index_of(name);
        View::new(&self.inputs.operands[index], self.after[index], batch)
    }
}
