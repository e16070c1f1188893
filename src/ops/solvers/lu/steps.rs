//! Panels of any height, in a launch for each column.

use super::{PIVOT, Records};
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, files};
use crate::model::{Stack, Style};
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Compiled, Grid};

pub static STEP: Kernel = Kernel::new("lu_step", |on| {
    let [items, columns] = if on.is_gpu_style() { [128, on.by_size([32, 32, 16])] } else { [1, 8] };
    Description {
        shape: [items, 1, 1, 1, columns, on.precision.parts()],
        memory: |shape, parts| 4 * shape.group_size() + shape.depth * parts,
        shrunk: Shape::with_half_the_items,
        ..Description::new(on, c"step_of_lu", &[STACK, PIVOT, files!("solvers/lu/step")]).without_half(on)
    }
});

/// What one launch leaves for the next: copies of rows, and where they came from.
#[derive(Clone, Copy)]
pub struct Offers<'a> {
    pub rows: Stack<'a>,
    pub places: Stack<'a>,
}

impl Offers<'_> {
    /// For panels of up to this height.
    pub fn parts(call: &Call, height: usize) -> [Part; 2] {
        let offers = 2 * (groups_for(call, height) + 1);
        [Part::values(call.expected_shape(&STEP).depth, offers), Part::integers(offers, 1)]
    }

    /// The most columns in a panel.
    pub fn width(&self) -> usize {
        self.rows.rows()
    }
}

/// Refuses a height that the driver's loops are too short for.
pub fn admit(call: &Call, program: &Compiled, height: usize) -> Result<()> {
    let items = groups_for(call, height) * program.group_size;
    call.device().admit_turns(2 * program.shape.depth * height.div_ceil(items))
}

fn groups_for(call: &Call, height: usize) -> usize {
    /// Every group reads the offers of all.
    const MOST_GROUPS: usize = 1024;
    let least_rows = if call.style() == Style::Cpu { 2048 } else { 128 };
    height.div_ceil(least_rows).min(MOST_GROUPS)
}

pub fn factor(call: &mut Call, a: Stack, origin: usize, records: Records, offers: Offers) -> Result<()> {
    let groups = groups_for(call, a.rows());
    let (span, Records { pivots, info, .. }) = (a.rows().div_ceil(groups), records);
    (-1..a.rows().min(a.columns()) as i64).try_for_each(|column| {
        call.with_entry(&STEP, c"step_of_lu", |call, program| {
            let grid = Grid::moving(groups * a.count, 2 * a.elements());
            call.launch(
                program,
                grid,
                &[&a, &pivots, &info, &offers.rows, &offers.places, &origin, &column, &groups, &span],
            )
        })
    })
}
