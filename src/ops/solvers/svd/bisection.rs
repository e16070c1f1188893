//! The singular values of a bidiagonal matrix. Even the smallest come out to full precision, which a rank depends on.

use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::Stack;
use crate::ops::scratch::pieces;
use crate::ops::solvers::NUMBERS;
use crate::ops::stacks::{STACK, groups_for};
use crate::runtime::{Call, Compiled, Grid};

/// Each waits for the last, so their number sets the length of a launch however wide the device is.
const DIVISIONS_IN_A_LAUNCH: usize = 1 << 15;
/// So many hide the length of a division.
const ITEMS_IN_A_UNIT: usize = 512;

pub static BISECT: Kernel = Kernel::new("svd_bisect", |on| {
    let shape = if on.is_gpu_style() { [32, 1, 1, 1, 1, 1] } else { [1, 1, 4, 1, 1, on.width()] };
    let sources = [files!("common/wide"), STACK, NUMBERS, files!("solvers/svd/bisection")];
    let usual = Description::new(on, c"bisect", &sources).without_half(on);
    Description { shape, is_used: usual.is_used && !on.precision.is_complex(), ..usual }
});

/// Builds the kernel for matrices of order `n`, in a real precision.
pub fn prepare(call: &Call, n: usize) -> Result<()> {
    call.program(&BISECT)?;
    call.device().admit_turns(DIVISIONS_IN_A_LAUNCH.max(2 * n))
}

/// In a real precision. The rows of `bands` are the diagonal and the superdiagonal, with no gap between its columns.
pub fn find_values(call: &mut Call, bands: Stack, values: Stack) -> Result<()> {
    const PRODUCTS_PER_DIVISION: usize = 2;
    let (length, bits) = (bands.rows() * bands.columns(), 8 * call.precision().real_bytes() - 1);
    // A GPU that has few values to find spends its idle work-items on trying several bits at once.
    let busy = call.device().compute_units * ITEMS_IN_A_UNIT;
    let wanted = (busy / values.elements()).max(2).ilog2() as usize;
    let digits_for = |program: &Compiled| wanted.min(program.group_size.ilog2() as usize).max(1);
    let in_a_launch = (DIVISIONS_IN_A_LAUNCH / length).max(1) * digits_for(call.program(&BISECT)?);
    pieces(bits, in_a_launch).try_for_each(|done| {
        call.with_entry(&BISECT, c"bisect", |call, program| {
            let digits = digits_for(program);
            let team = if digits > 1 { 1 << digits } else { 1 };
            let vectors = values.rows().div_ceil(program.shape.item_rows * program.shape.width)
                * program.shape.item_rows;
            let divisions = (done.len().div_ceil(digits) * team * length) as f64 * values.elements() as f64;
            let groups = groups_for(program, vectors * team * values.count);
            let grid = Grid::multiplying(groups, PRODUCTS_PER_DIVISION as f64 * divisions);
            let [highest, lowest] = [bits - 1 - done.start, bits - done.end];
            call.launch(program, grid, &[&bands, &values, &values.count, &highest, &lowest, &digits])
        })
    })
}
