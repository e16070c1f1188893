//! The level-1 routines that give one number. Partial results go in the caller's scratch buffer.

use super::strip;
use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Style, Vector};
use crate::runtime::Call;

/// A second launch costs about as much as this many elements. It also keeps the partial results, of
/// up to three reals each, well within a scratch buffer as long as the vector.
const LEAST_GPU_SPAN: usize = 1 << 13;
/// Long enough to stream, and short enough that each running sum stays accurate.
const CPU_SPAN: usize = 1 << 17;
const GPU_GROUPS_PER_UNIT: usize = 32;

fn reduce(call: &mut Call, kernel: Kernel, x: Vector, y: Vector, result: Vector, scratch: Mem) -> Result<()> {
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
    reduce(call, Kernel::Dot, x, y, result, scratch)
}

pub fn norm(call: &mut Call, x: Vector, result: Vector, scratch: Mem) -> Result<()> {
    reduce(call, Kernel::Norm, x, x, result, scratch)
}

pub fn sum_of_magnitudes(call: &mut Call, x: Vector, result: Vector, scratch: Mem) -> Result<()> {
    reduce(call, Kernel::Sum, x, x, result, scratch)
}

pub fn index_of_largest(call: &mut Call, x: Vector, result: Vector, scratch: Mem) -> Result<()> {
    reduce(call, Kernel::Largest, x, x, result, scratch)
}
