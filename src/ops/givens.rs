//! Constructs plane rotations. Each operand is one element.

use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::Vector;
use crate::runtime::{Bind, Binder, Call, Grid};

pub static GIVENS: Kernel =
    Kernel::new("givens", |on| Description::new(on, c"givens", &[files!("level1/givens")]).without_half(on));

/// A buffer and an offset, or two nulls.
struct Place<'a>(Option<Vector<'a>>);

impl Bind for Place<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        self.0.map_or(Mem::NULL, |vector| vector.buffer).bind(binder)?;
        self.0.map_or(0, |vector| vector.offset).bind(binder)
    }
}

fn construct(call: &mut Call, operands: [Vector; 4], parameters: Option<Vector>) -> Result<()> {
    let [first, second, third, fourth] = operands.map(|operand| Place(Some(operand)));
    call.launch(
        call.program(&GIVENS)?,
        Grid::in_one_piece(1),
        &[&first, &second, &third, &fourth, &Place(parameters)],
    )
}

pub fn givens(call: &mut Call, a: Vector, b: Vector, cosine: Vector, sine: Vector) -> Result<()> {
    construct(call, [a, b, cosine, sine], None)
}

pub fn modified_givens(
    call: &mut Call,
    d1: Vector,
    d2: Vector,
    x1: Vector,
    y1: Vector,
    parameters: Vector,
) -> Result<()> {
    construct(call, [d1, d2, x1, y1], Some(parameters))
}
