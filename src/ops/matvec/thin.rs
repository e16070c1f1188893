//! The kernel that forms each sum element by element, in one launch whatever the structure.

use crate::combine::{sharers, with_sharers};
use crate::error::Result;
use crate::kernel::{Kernel, files};
use crate::model::{Matrix, Mirror, Scalar, Style, Vector};
use crate::runtime::{Call, Grid};

pub static THIN: Kernel = Kernel::new("matvec_thin", |on| {
    let mut kernel = with_sharers(on, c"matvec_thin", files!("level2/matvec_thin"), 8);
    // Smaller groups spread a small matrix over more compute units.
    kernel.shape[0] = kernel.shape[0].min(128);
    kernel
});

/// Less than a GPU's tile is wide.
const FEW_TERMS: usize = 24;

/// The most terms in any sum.
fn terms(a: &Matrix) -> usize {
    let diagonals =
        if a.mirror == Mirror::Zeros { (a.below + a.above + 1) as usize } else { 2 * a.bandwidth() + 1 };
    diagonals.min(a.columns())
}

/// Whether the columns are too short for a tile or a vector, or the whole too small for two launches.
pub fn is_thin(call: &Call, a: &Matrix) -> bool {
    let side = call.device().architecture.costs.one_launch_side;
    match call.style() {
        Style::Gpu => terms(a) <= FEW_TERMS || (terms(a) <= side && a.rows() * terms(a) <= side * side),
        Style::Cpu => terms(a) <= 8 && (a.transposed || terms(a) < a.columns()),
    }
}

pub fn thin(call: &mut Call, scalars: [Scalar; 2], a: Matrix, x: Vector, output: Matrix) -> Result<()> {
    let program = call.program(&THIN)?;
    // Sharing a few terms gains nothing, unless it makes neighbours read neighbours.
    let sharers = if terms(&a) <= FEW_TERMS && !a.transposed { 1 } else { sharers(program, terms(&a)) };
    let groups = a.rows().div_ceil(program.group_size / sharers * program.shape.item_rows);
    call.launch(
        program,
        Grid::moving(groups, 2 * a.rows() * terms(&a)),
        &[&a, &x, &output, &scalars, &sharers],
    )
}
