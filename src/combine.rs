//! Adds partial sums into an output in a fixed order, or only scales it.

use std::ffi::CStr;

use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Target, files};
use crate::model::{Matrix, Scalar, Style};
use crate::runtime::{Call, Compiled, Grid, OrBlank};

/// The most terms that are added one after the other. A sum of so many equal floats is off by less than 0.1%.
pub const LONGEST_SUM: usize = 1 << 15;

pub static COMBINE: Kernel =
    Kernel::new("combine", |on| with_sharers(on, c"combine", files!("common/combine"), 1));

/// A kernel whose work-items may share sums, and read `terms_ahead` before they add any.
pub fn with_sharers(
    on: Target,
    name: &'static CStr,
    source: &'static str,
    terms_ahead: usize,
) -> Description {
    let usual = Description::new(on, name, &[files!("common/output", "common/sharers"), source]);
    let element = on.precision.parts();
    match on.style {
        Style::Cpu => Description { is_used: true, shape: [1, 1, 4096, 1, 1, element], ..usual },
        Style::Gpu => Description {
            is_used: true,
            shape: [256, 1, 1, 1, terms_ahead, element],
            memory: |shape, parts| 3 * shape.group_size() * parts,
            ..usual
        },
    }
}

/// `count` column-major results, `size` elements apart, whose columns are `step` apart.
#[derive(Clone, Copy)]
pub struct Partials<'a> {
    pub buffer: Mem<'a>,
    /// The element at which the first starts.
    pub first: usize,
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
    combine_behind(call, 0, partials, scalars, output)
}

/// The same, unless the `gate` in the partial results' buffer calls it off. `kernels/common/output.cl` explains that.
pub fn combine_behind(
    call: &mut Call,
    gate: usize,
    partials: Partials,
    scalars: [Scalar; 2],
    output: Matrix,
) -> Result<()> {
    call.retrying(|call| {
        let program = call.program(&COMBINE)?;
        let (elements, sharers) =
            (output.stored_rows * output.stored_columns, sharers(program, partials.count));
        let groups = elements.div_ceil(program.group_size / sharers * program.shape.item_rows);
        let Partials { buffer, first, count, size, step } = partials;
        let grid = Grid::moving(groups, elements * (count + 2));
        call.launch(
            program,
            grid,
            &[&OrBlank(buffer), &first, &count, &size, &step, &sharers, &output, &scalars, &gate],
        )
    })
}

/// `output = beta * output`, on its stored elements.
pub fn scale_output(call: &mut Call, beta: Scalar, output: Matrix) -> Result<()> {
    if beta == Scalar::ONE {
        return Ok(());
    }
    combine(
        call,
        Partials { buffer: Mem::NULL, first: 0, count: 0, size: 0, step: 0 },
        [Scalar::ZERO, beta],
        output,
    )
}
