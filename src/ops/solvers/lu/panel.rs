//! Panels that one group can hold, and so small matrices too.

use super::{PIVOT, Records};
use crate::error::{Cause, Error, Result};
use crate::kernel::{Description, Kernel, WIDE, files};
use crate::model::{Stack, Style};
use crate::ops::solvers::{HELD, NUMBERS, portion_for_a_core};
use crate::ops::stacks::{STACK, grid_in_place};
use crate::runtime::{Call, Compiled};

/// With fewer columns in a panel, the launches between panels cost more than one for each column would.
pub const NARROWEST: usize = 8;

pub static PANEL: Kernel = Kernel::new("lu_panel", |on| {
    match on.style {
        Style::Cpu => Description {
            shape: [1, 1, on.vectors_in(12 << 10) + 1, 1, 32, on.width()],
            memory: |shape, _| shape.tile_rows() * shape.depth,
            ..Description::new(
                on,
                c"panel",
                &[WIDE, STACK, NUMBERS, PIVOT, HELD, files!("solvers/lu/panel_cpu")],
            )
        },
        Style::Gpu => Description {
            shape: [128, 1, on.by_size([48, 24, 12]), 1, 32, on.precision.parts()],
            memory: |shape, _| shape.tile_rows() + 2 * shape.group_size(),
            ..Description::new(on, c"panel", &[STACK, PIVOT, files!("solvers/lu/panel_gpu")])
        },
    }
    .without_half(on)
});

/// How many columns of this height a group can hold.
fn room(call: &Call, program: &Compiled, rows: usize) -> usize {
    let shape = program.shape;
    match call.style() {
        Style::Cpu => {
            shape.item_rows * shape.depth / ((rows * call.precision().parts()).div_ceil(shape.width) | 1)
        }
        Style::Gpu => shape.item_rows * program.group_size / (rows | 1),
    }
}

/// The most columns in a panel of this height: a power of two, or 0.
pub fn widest(call: &Call, program: &Compiled, rows: usize) -> usize {
    room(call, program, rows).min(program.shape.depth).checked_ilog2().map_or(0, |bits| 1 << bits)
}

/// A form that took over from a refused one may hold less than the call has counted on.
pub fn at_least_one_column(widest: usize) -> Result<usize> {
    match widest {
        0 => {
            Err(Error::new(Cause::BeyondDriver, "the driver launches no kernel that can hold a column of A"))
        }
        _ => Ok(widest),
    }
}

pub fn factor(call: &mut Call, program: &Compiled, a: Stack, origin: usize, records: Records) -> Result<()> {
    let portion = match call.style() {
        Style::Cpu => portion_for_a_core(a),
        Style::Gpu => (program.group_size / a.rows()).clamp(1, room(call, program, a.rows()) / a.columns()),
    };
    // Every work-item looks at the candidates of all the others for a pivot.
    let grid = grid_in_place(a.count.div_ceil(portion), a, a.columns() + a.rows().min(program.group_size));
    call.launch(program, grid, &[&a, &records.pivots, &records.info, &a.count, &origin, &portion])
}
