//! The level-1 routines that treat each element by itself.

use crate::engines::combine::scale_output;
use std::ffi::CStr;

use super::strip;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Target, WIDE, files};
use crate::model::{Matrix, Scalar, Style, Vector};
use crate::runtime::{Bind, Binder, Call, Compiled};

pub static MAP: Kernel = Kernel::new("map", |on| pairwise(on, c"map", files!("level1/map")));
pub static ROTM: Kernel = Kernel::new("rotm", |on| {
    let usual = pairwise(on, c"rotm", files!("level1/rotm"));
    Description { is_used: usual.is_used && !on.precision.is_complex(), ..usual }
});

fn pairwise(on: Target, name: &'static CStr, source: &'static str) -> Description {
    let (shape, choices) = match on.style {
        Style::Cpu => ([1, 1, 4, 1, 512, on.width()], [FIXED, FIXED, FEW, FIXED, LINE, FEW]),
        Style::Gpu => ([128, 1, 2, 1, 1, on.width()], [LINE, FIXED, FEW, FIXED, FEW, WIDTHS]),
    };
    let sources = [WIDE, files!("level1/pairwise"), source];
    Description { shape, choices, stint: "STRIPS", ..Description::new(on, name, &sources) }
}

/// In the order of `kernels/level1/pairwise.cl`.
#[derive(Clone, Copy)]
enum Operation {
    ScaleY,
    Copy,
    ScaledCopy,
    Axpby,
    Swap,
    Rotate,
}

const NO_SCALARS: [Scalar; 2] = [Scalar::ZERO; 2];

/// Fills three parameters: both buffers, and the kernel's `Pairs`.
struct Pairs<'a> {
    operation: Operation,
    x: Vector<'a>,
    y: Vector<'a>,
}

impl<'a> Pairs<'a> {
    fn new(operation: Operation, x: Vector<'a>, y: Vector<'a>) -> Self {
        // Two backward vectors pair up in the same way forwards, where they can be read in wide pieces.
        let (x, y) = if x.stride < 0 && y.stride < 0 { (x.reversed(), y.reversed()) } else { (x, y) };
        Self { operation, x, y }
    }

    fn groups(&self, call: &Call, program: &Compiled) -> usize {
        self.y.len.div_ceil(strip(call, program) * program.shape.stint)
    }
}

impl Bind for Pairs<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        let Self { operation, x, y } = *self;
        x.buffer.bind(binder)?;
        y.buffer.bind(binder)?;
        binder.words(&[operation as i64, y.len as i64, x.offset, x.stride, y.offset, y.stride])
    }
}

fn map(call: &mut Call, operation: Operation, scalars: [Scalar; 2], x: Vector, y: Vector) -> Result<()> {
    let (program, pairs) = (call.program(&MAP)?, Pairs::new(operation, x, y));
    call.launch(program, pairs.groups(call, program), &[&pairs, &scalars])
}

pub fn swap(call: &mut Call, x: Vector, y: Vector) -> Result<()> {
    map(call, Operation::Swap, NO_SCALARS, x, y)
}

/// Multiplies even by zero, so a NaN stays, as in Netlib.
pub fn scale(call: &mut Call, alpha: Scalar, x: Vector) -> Result<()> {
    map(call, Operation::ScaleY, [Scalar::ZERO, alpha], x, x)
}

pub fn copy(call: &mut Call, x: Vector, y: Vector) -> Result<()> {
    map(call, Operation::Copy, NO_SCALARS, x, y)
}

pub fn axpby(call: &mut Call, alpha: Scalar, x: Vector, beta: Scalar, y: Vector) -> Result<()> {
    match (alpha, beta) {
        (Scalar::ZERO, Scalar::ZERO | Scalar::ONE) => scale_output(call, beta, Matrix::from_row(y)),
        (Scalar::ZERO, _) => scale(call, beta, y),
        (_, Scalar::ZERO) => map(call, Operation::ScaledCopy, [alpha, beta], x, y),
        _ => map(call, Operation::Axpby, [alpha, beta], x, y),
    }
}

pub fn rotate(call: &mut Call, x: Vector, y: Vector, cosine: f64, sine: f64) -> Result<()> {
    let rows = [Scalar { re: cosine, im: sine }, Scalar { re: -sine, im: cosine }];
    map(call, Operation::Rotate, rows, x, y)
}

pub fn rotate_modified(call: &mut Call, x: Vector, y: Vector, parameters: Vector) -> Result<()> {
    let (program, pairs) = (call.program(&ROTM)?, Pairs::new(Operation::Rotate, x, y));
    call.launch(program, pairs.groups(call, program), &[&pairs, &parameters.buffer, &parameters.offset])
}
