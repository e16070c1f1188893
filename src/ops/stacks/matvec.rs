//! Products of matrices and vectors.

use super::{STACK, groups_for, lanes};
use crate::error::Result;
use crate::kernel::{Description, Kernel, WIDE, files};
use crate::model::{Scalar, Stack};
use crate::ops;
use crate::runtime::{Call, Grid};

pub static MATVEC: Kernel = Kernel::new("stack_matvec", |on| Description {
    shape: if on.is_gpu_style() {
        [128, 1, 1, 1, 1, on.precision.parts()]
    } else {
        [1, 1, 16, 1, 1, on.width()]
    },
    ..Description::new(on, c"matvec", &[WIDE, STACK, files!("stacks/matvec")]).without_half(on)
});

/// A product with a longer side than this is worth a launch of its own, in which work-items share the sums.
const LONGEST_SIDE: usize = 1 << 14;

/// `y = alpha * a * x + beta * y`, where `x` and `y` are columns that are not conjugated.
pub fn matvec(call: &mut Call, alpha: Scalar, a: Stack, x: Stack, beta: Scalar, y: Stack) -> Result<()> {
    /// So is one of so many elements, if there are too few rows in the batch to fill a device.
    const LARGE: usize = 1 << 18;
    let is_large = a.rows() * a.columns() >= LARGE && y.elements() < LONGEST_SIDE;
    let turns = a.columns() * call.expected_shape(&MATVEC).item_rows;
    if y.count == 1
        || is_large
        || a.rows().max(a.columns()) > LONGEST_SIDE
        || !call.device().allows_turns(turns)
    {
        return (0..y.count).try_for_each(|index| {
            let (a, x, y) = (a.item(index), x.item(index).first_column(), y.item(index).first_column());
            call.retrying(|call| ops::matvec(call, alpha, a, x, beta, y))
        });
    }
    call.with_entry(&MATVEC, c"matvec", |call, program| {
        let pieces = y.rows().div_ceil(lanes(call, program)) * y.count;
        let grid = Grid::moving(groups_for(program, pieces), a.elements());
        call.launch(program, grid, &[&a, &x, &y, &y.count, &[alpha, beta]])
    })
}
