//! Wide panels in one launch, where groups can wait for each other.

use super::{PIVOT, Records};
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, Target, files};
use crate::model::Stack;
use crate::ops::solvers::meetings::{Board, MEETING, can_meet, for_meetings, most_members};
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Grid};

pub static SHARED_PANEL: Kernel = Kernel::new("lu_shared_panel", |on| match on.device.ptx_level {
    Some(_) => describe(on, [32, 8, 4, on.by_size([16, 16, 8]), 128]),
    // A CPU only tests this kernel.
    None => describe(on, [1, 4, 128, 8, 4]),
});

/// Twice as high, and half as wide.
pub static TALL_PANEL: Kernel = Kernel::new("lu_tall_panel", |on| {
    let description = describe(on, [32, 8, 8, on.by_size([8, 8, 4]), 128]);
    Description { is_used: description.is_used && on.device.ptx_level.is_some(), ..description }
});

fn describe(on: Target, [lanes, teams, rows, columns, most_groups]: [usize; 5]) -> Description {
    let sources = [
        STACK,
        PIVOT,
        MEETING,
        files!("common/phase", "solvers/lu/bids", "solvers/lu/alone", "solvers/lu/shared_panel"),
    ];
    let description = Description {
        options: vec![("HAS_REDUX", (on.device.ptx_level >= Some((8, 0))).into())],
        shape: [lanes, teams, rows, columns, most_groups, on.precision.parts()],
        memory: |shape, parts| {
            2 * shape.tile_rows() + 3 * (shape.tile_columns() * parts + shape.group_size())
        },
        shrunk: |_| None,
        ..Description::new(on, c"shared_panel", &sources).without_half(on)
    };
    for_meetings(on, description)
}

/// A kernel that can take panels of some height.
#[derive(Clone, Copy)]
pub struct Shared {
    kernel: &'static Kernel,
    shape: Shape,
}

impl Shared {
    /// `None` if there is none, or the driver has refused it.
    pub fn for_height(call: &Call, rows: usize) -> Option<Self> {
        let kernels = if call.device().ptx_level.is_some() {
            &[&SHARED_PANEL, &TALL_PANEL][..]
        } else {
            &[&SHARED_PANEL]
        };
        let mut all = kernels.iter().map(|&kernel| Self { kernel, shape: call.expected_shape(kernel) });
        can_meet(call.target()).then_some(())?;
        all.find(|it| {
            it.groups(rows) <= it.shape.depth.min(most_members(call)) && call.program(it.kernel).is_ok()
        })
    }

    /// Groups that wait for each other cannot be launched in parts, so a long batch must do without them.
    pub fn is_short_enough(call: &Call, a: Stack) -> bool {
        let width = a.columns().min(call.expected_shape(&SHARED_PANEL).tile_columns());
        let products = a.count as f64 * (a.rows() * width * width / 2) as f64;
        Grid::multiplying(a.count, products).length(call.target()) <= 1.0
    }

    fn groups(self, rows: usize) -> usize {
        rows.div_ceil(self.shape.group_rows * self.shape.item_rows)
    }

    /// The most columns in a panel.
    pub fn width(self) -> usize {
        self.shape.tile_columns()
    }

    /// For the panels of both kernels, up to this height.
    pub fn board(call: &Call, rows: usize) -> Part {
        let widest = Self { kernel: &SHARED_PANEL, shape: call.expected_shape(&SHARED_PANEL) };
        let (precision, most_groups) = (call.precision(), widest.shape.depth);
        let [bid, row] = [2 * precision.real_bytes(), widest.width() * precision.value_bytes()]
            .map(|bytes| bytes / size_of::<u32>());
        Board::part(2 * (most_groups * bid + widest.groups(rows).min(most_groups) * row))
    }

    pub fn factor(
        self,
        call: &mut Call,
        a: Stack,
        origin: usize,
        records: Records,
        board: &Board,
    ) -> Result<()> {
        let meeting = board.meeting(call, self.kernel, self.groups(a.rows()))?;
        call.launch(
            call.program(self.kernel)?,
            meeting.grid(),
            &[&a, &records.pivots, &records.info, &origin, &meeting],
        )
    }
}
