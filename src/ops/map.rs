//! The level-1 routines that treat each element by itself.

use std::ffi::CStr;

use super::BatchEntry;
use crate::cl::Mem;
use crate::combine::scale_output;
use crate::diag::log;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Target, WIDE, files};
use crate::model::{Matrix, Precision, Scalar, Style, Vector};
use crate::runtime::{Bind, Binder, Call, Compiled, Grid, OrBlank};

pub static MAP: Kernel = Kernel::new("map", |on| pairwise(on, c"map", files!("level1/map")));
pub static ROTM: Kernel = Kernel::new("rotm", |on| {
    let usual = pairwise(on, c"rotm", files!("level1/rotm"));
    Description { is_used: !on.precision.is_complex(), ..usual }.without_half(on)
});
pub static AXPY_BATCH: Kernel = Kernel::new("axpy_batch", |on| Description {
    choices: [FIXED; 6],
    ..pairwise(on, c"axpy_batch", files!("level1/axpy_batch"))
});
pub static HADAMARD: Kernel =
    Kernel::new("hadamard", |on| pairwise(on, c"hadamard", files!("level1/hadamard")));

fn pairwise(on: Target, name: &'static CStr, source: &'static str) -> Description {
    let (shape, choices) = match on.style {
        Style::Cpu => ([1, 1, 4, 1, 512, on.width()], [FIXED, FIXED, FEW, FIXED, LINE, FEW]),
        Style::Gpu => ([128, 1, 2, 1, 1, on.width()], [LINE, FIXED, FEW, FIXED, FEW, WIDTHS]),
    };
    let sources = [WIDE, files!("level1/pairwise"), source];
    Description { shape, choices, ..Description::new(on, name, &sources) }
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

    fn groups(&self, program: &Compiled) -> usize {
        self.y.len.div_ceil(program.strip() * program.shape.depth)
    }

    /// For so many pairs of vectors like these.
    fn grid(&self, program: &Compiled, count: usize) -> Grid {
        Grid::moving(self.groups(program) * count, 4 * self.y.len * count)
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

/// A struct of `long`s.
struct Words([usize; 4]);

impl Bind for Words {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        binder.words(&self.0.map(|word| word as i64))
    }
}

fn map(call: &mut Call, operation: Operation, scalars: [Scalar; 2], x: Vector, y: Vector) -> Result<()> {
    let (program, pairs) = (call.program(&MAP)?, Pairs::new(operation, x, y));
    call.launch(program, pairs.grid(program, 1), &[&pairs, &scalars])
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

/// The array of `Entry` in `kernels/level1/axpy_batch.cl`.
fn table(entries: &[BatchEntry], precision: Precision) -> Vec<u8> {
    let mut table = Vec::new();
    for &BatchEntry { alpha, beta, offsets: [x, y, _] } in entries {
        table.extend([x, y, 0, 0].into_iter().flat_map(|offset| (offset as i64).to_ne_bytes()));
        Scalar::with_bytes([alpha, beta], precision, |bytes| table.extend_from_slice(bytes));
    }
    table
}

/// `y = alpha * x + y` for each entry, whose first two offsets are added to those of `x` and `y`.
pub fn axpy_batched(call: &mut Call, x: Vector, y: Vector, entries: &[BatchEntry]) -> Result<()> {
    let pairs_of = |entry: &BatchEntry| {
        let [x_offset, y_offset, _] = entry.offsets.map(|offset| offset as i64);
        (Vector { offset: x.offset + x_offset, ..x }, Vector { offset: y.offset + y_offset, ..y })
    };
    let one_by_one = |call: &mut Call| {
        entries.iter().try_for_each(|entry| {
            let (x, y) = pairs_of(entry);
            axpby(call, entry.alpha, x, Scalar::ONE, y)
        })
    };
    let launch = |call: &mut Call,
                  (x, y): (Vector, Vector),
                  [x_stride, y_stride, _]: [usize; 3],
                  table: Option<Mem>| {
        let (program, pairs) = (call.program(&AXPY_BATCH)?, Pairs::new(Operation::Axpby, x, y));
        let each = pairs.groups(program);
        let batch = Words([each, x_stride, y_stride, table.is_some().into()]);
        let table = OrBlank(table.unwrap_or(Mem::NULL));
        call.launch(
            program,
            pairs.grid(program, entries.len()),
            &[&pairs, &[entries[0].alpha, Scalar::ONE], &batch, &table],
        )
    };
    if entries.len() == 1 {
        return one_by_one(call);
    }
    if let Some(strides) = BatchEntry::common_strides(entries) {
        return launch(call, pairs_of(&entries[0]), strides, None);
    }
    match call.upload(&table(entries, call.precision())) {
        Ok(table) => launch(call, (x, y), [0; 3], Some(table.handle())),
        Err(error) => {
            log::info(format_args!("no room for a batch's table, so its members run one by one: {error}"));
            one_by_one(call)
        }
    }
}

/// `z = alpha * x * y + beta * z`, element by element.
pub fn hadamard(call: &mut Call, alpha: Scalar, [x, y]: [Vector; 2], beta: Scalar, z: Vector) -> Result<()> {
    if alpha == Scalar::ZERO {
        return axpby(call, alpha, z, beta, z);
    }
    let program = call.program(&HADAMARD)?;
    let groups = z.len.div_ceil(program.strip() * program.shape.depth);
    call.launch(program, Grid::moving(groups, 4 * z.len), &[&x, &y, &z, &[alpha, beta]])
}

pub fn rotate(call: &mut Call, x: Vector, y: Vector, cosine: f64, sine: f64) -> Result<()> {
    let rows = [Scalar { re: cosine, im: sine }, Scalar { re: -sine, im: cosine }];
    map(call, Operation::Rotate, rows, x, y)
}

pub fn rotate_modified(call: &mut Call, x: Vector, y: Vector, parameters: Vector) -> Result<()> {
    let (program, pairs) = (call.program(&ROTM)?, Pairs::new(Operation::Rotate, x, y));
    call.launch(program, pairs.grid(program, 1), &[&pairs, &parameters.buffer, &parameters.offset])
}
