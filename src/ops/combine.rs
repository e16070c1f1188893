//! Adds partial sums into an output in a fixed order, or only scales it.

use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Matrix, Scalar};
use crate::runtime::{Call, Compiled};

/// `count` column-major results, `size` elements apart, whose columns are `step` apart.
#[derive(Clone, Copy)]
pub struct Partials {
    pub buffer: Mem,
    pub count: usize,
    pub size: usize,
    pub step: usize,
}

/// How many work-items share a sum. The order of the sum follows from this, so it depends on nothing
/// but the number of terms.
pub fn sharers(program: &Compiled, terms: usize) -> usize {
    const TERMS_PER_SHARER: usize = 8;
    const MOST_SHARERS: usize = 32;
    1 << (terms / TERMS_PER_SHARER).clamp(1, MOST_SHARERS.min(program.group_size)).ilog2()
}

/// `output = alpha * sum of partials + beta * output`, in the orientation of the output's storage.
pub fn combine(call: &mut Call, partials: Partials, scalars: [Scalar; 2], output: Matrix) -> Result<()> {
    let program = call.program(Kernel::Combine)?;
    let (elements, sharers) = (output.stored_rows * output.stored_columns, sharers(program, partials.count));
    let groups = elements.div_ceil(program.group_size / sharers * program.shape.item_rows);
    let Partials { buffer, count, size, step } = partials;
    call.launch(program, groups, &[&buffer, &count, &size, &step, &sharers, &output, &scalars])
}

/// `output = beta * output`, on its stored elements.
pub fn scale_output(call: &mut Call, beta: Scalar, output: Matrix) -> Result<()> {
    if beta == Scalar::ONE {
        return Ok(());
    }
    combine(call, Partials { buffer: Mem::NULL, count: 0, size: 0, step: 0 }, [Scalar::ZERO, beta], output)
}
