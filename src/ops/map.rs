//! The level-1 routines that treat each element by itself.

use super::combine::scale_output;
use super::strip;
use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Matrix, Scalar, Vector};
use crate::runtime::Call;

/// In the order of `kernels/level1/map.cl`.
#[derive(Clone, Copy)]
enum Operation {
    ScaleY,
    Copy,
    ScaledCopy,
    Axpby,
    Swap,
    Rotate,
    RotateModified,
}

const NO_SCALARS: [Scalar; 2] = [Scalar::ZERO; 2];

fn map(
    call: &mut Call,
    operation: Operation,
    scalars: [Scalar; 2],
    x: Vector,
    y: Vector,
    parameters: Option<Vector>,
) -> Result<()> {
    // Two backward vectors pair up in the same way forwards, where they can be read in wide pieces.
    let (x, y) = if x.stride < 0 && y.stride < 0 { (x.reversed(), y.reversed()) } else { (x, y) };
    let (buffer, offset) = parameters.map_or((Mem::NULL, 0), |vector| (vector.buffer, vector.offset));
    let program = call.program(Kernel::Map)?;
    let groups = y.len.div_ceil(strip(call, program) * program.shape.depth);
    call.launch(program, groups, &[&(operation as i64), &scalars, &x, &y, &buffer, &offset])
}

pub fn swap(call: &mut Call, x: Vector, y: Vector) -> Result<()> {
    map(call, Operation::Swap, NO_SCALARS, x, y, None)
}

/// Multiplies even by zero, so a NaN stays, as in Netlib.
pub fn scale(call: &mut Call, alpha: Scalar, x: Vector) -> Result<()> {
    map(call, Operation::ScaleY, [Scalar::ZERO, alpha], x, x, None)
}

pub fn copy(call: &mut Call, x: Vector, y: Vector) -> Result<()> {
    map(call, Operation::Copy, NO_SCALARS, x, y, None)
}

pub fn axpby(call: &mut Call, alpha: Scalar, x: Vector, beta: Scalar, y: Vector) -> Result<()> {
    match (alpha, beta) {
        (Scalar::ZERO, Scalar::ZERO | Scalar::ONE) => scale_output(call, beta, Matrix::from_row(y)),
        (Scalar::ZERO, _) => scale(call, beta, y),
        (_, Scalar::ZERO) => map(call, Operation::ScaledCopy, [alpha, beta], x, y, None),
        _ => map(call, Operation::Axpby, [alpha, beta], x, y, None),
    }
}

pub fn rotate(call: &mut Call, x: Vector, y: Vector, cosine: f64, sine: f64) -> Result<()> {
    let rows = [Scalar { re: cosine, im: sine }, Scalar { re: -sine, im: cosine }];
    map(call, Operation::Rotate, rows, x, y, None)
}

pub fn rotate_modified(call: &mut Call, x: Vector, y: Vector, parameters: Vector) -> Result<()> {
    map(call, Operation::RotateModified, NO_SCALARS, x, y, Some(parameters))
}
