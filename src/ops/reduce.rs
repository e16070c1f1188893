//! The level-1 routines that give one number. Partial results go in the caller's scratch buffer.

use super::strip;
use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Target, WIDE, files};
use crate::model::{Style, Vector};
use crate::runtime::Call;

/// A second launch costs about as much as this many elements. It also keeps the partial results, of
/// up to three reals each, well within a scratch buffer as long as the vector.
const LEAST_GPU_SPAN: usize = 1 << 13;
/// Long enough to stream, and short enough that each running sum stays accurate.
const CPU_SPAN: usize = 1 << 17;
const GPU_GROUPS_PER_UNIT: usize = 32;

pub static DOT: Kernel = Kernel::new("dot", |on| reduction(on, files!("level1/dot")));
pub static SUM: Kernel = Kernel::new("asum", |on| reduction(on, files!("level1/sum")));
pub static NORM: Kernel = Kernel::new("nrm2", |on| reduction(on, files!("level1/norm")));
pub static LARGEST: Kernel = Kernel::new("iamax", |on| reduction(on, files!("level1/largest")));

fn reduction(on: Target, source: &'static str) -> Description {
    let usual = Description::new(on, c"reduce", &[WIDE, source, files!("level1/reduce")]);
    match on.style {
        Style::Cpu => Description {
            shape: [1, 1, 4, 1, 1, on.width()],
            choices: [FIXED, FIXED, FEW, FIXED, FIXED, FEW],
            ..usual
        },
        Style::Gpu => Description {
            shape: [256, 1, 4, 1, 1, on.width()],
            choices: [LINE, FIXED, FEW, FIXED, FIXED, WIDTHS],
            memory: |shape, parts| 3 * shape.group_size() * parts,
            ..usual
        },
    }
}

fn reduce(
    call: &mut Call,
    kernel: &'static Kernel,
    x: Vector,
    y: Vector,
    result: Vector,
    scratch: Mem,
) -> Result<()> {
    let program = call.program(kernel)?;
    let span = match call.style() {
        Style::Cpu => CPU_SPAN,
        Style::Gpu if x.len <= 2 * LEAST_GPU_SPAN => 2 * LEAST_GPU_SPAN,
        Style::Gpu => x.len.div_ceil(call.device().compute_units * GPU_GROUPS_PER_UNIT).max(LEAST_GPU_SPAN),
    }
    .next_multiple_of(strip(call, program));
    let groups = x.len.div_ceil(span);
    if groups > 1 {
        call.launch_before_more(
            program,
            groups,
            &[&x, &y, &span, &scratch, &0usize, &result.buffer, &result.offset],
        )?;
    }
    let partial_count = if groups > 1 { groups } else { 0 };
    call.launch(program, 1, &[&x, &y, &span, &scratch, &partial_count, &result.buffer, &result.offset])
}

pub fn dot(call: &mut Call, x: Vector, y: Vector, result: Vector, scratch: Mem) -> Result<()> {
    reduce(call, &DOT, x, y, result, scratch)
}

pub fn norm(call: &mut Call, x: Vector, result: Vector, scratch: Mem) -> Result<()> {
    reduce(call, &NORM, x, x, result, scratch)
}

pub fn sum_of_magnitudes(call: &mut Call, x: Vector, result: Vector, scratch: Mem) -> Result<()> {
    reduce(call, &SUM, x, x, result, scratch)
}

pub fn index_of_largest(call: &mut Call, x: Vector, result: Vector, scratch: Mem) -> Result<()> {
    reduce(call, &LARGEST, x, x, result, scratch)
}
