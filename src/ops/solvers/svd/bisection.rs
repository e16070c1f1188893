//! The singular values of a bidiagonal matrix. Even the smallest come out to full precision, which a rank depends on.

use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::Stack;
use crate::ops::scratch::pieces;
use crate::ops::solvers::NUMBERS;
use crate::ops::stacks::{STACK, groups_for};
use crate::runtime::{Call, Grid};

/// Each waits for the last, so their number sets the length of a launch however wide the device is.
const DIVISIONS_IN_A_LAUNCH: usize = 1 << 15;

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

/// In a real precision. `chain` has the diagonal and the superdiagonal, interleaved.
pub fn find_values(call: &mut Call, chain: Stack, values: Stack) -> Result<()> {
    const PRODUCTS_PER_DIVISION: usize = 2;
    let (length, bits) = (chain.rows(), 8 * call.precision().real_bytes() - 1);
    pieces(bits, (DIVISIONS_IN_A_LAUNCH / length).max(1)).try_for_each(|done| {
        call.with_entry(&BISECT, c"bisect", |call, program| {
            let vectors = values.rows().div_ceil(program.shape.item_rows * program.shape.width)
                * program.shape.item_rows;
            let products = (PRODUCTS_PER_DIVISION * done.len() * length) as f64 * values.elements() as f64;
            let grid = Grid::multiplying(groups_for(program, vectors * values.count), products);
            let [highest, lowest] = [bits - 1 - done.start, bits - done.end];
            call.launch(program, grid, &[&chain, &values, &values.count, &highest, &lowest])
        })
    })
}
