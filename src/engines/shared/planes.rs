//! Products of floats as products of shorter numbers. A program is put together from a split, a tile and a feed, which
//! `kernels/gemm/planes/layout.cl` introduces.

use super::estimate;
use super::hopper::{AROUND_THE_LOOP, Size};
use super::nvidia::{self, is_hopper};
use super::packing::Layout;
use crate::engines::plan::{Part, Plan, Stage};
use crate::engines::task::{JOB, Task};
use crate::error::Result;
use crate::kernel::{Description, Entry, Target, WIDE, files};
use crate::model::Precision;
use crate::runtime::{Call, Grid, OrBlank};

/// Each split has the thirds to fall back on, and blocks of their size.
pub const LAYOUT: Layout = Layout {
    source: files!("gemm/planes/layout", "gemm/split/thirds/parts"),
    real_bytes: 6,
    trailer_bytes: 128,
};

/// What the stages before the multiply share.
pub const READING: &str =
    files!("gemm/planes/layout", "gemm/split/thirds/parts", "gemm/gpu/piece", "gemm/planes/reader");
/// Of reals, that one group packs.
const STRIP_LINES: usize = 64;

pub const PACK: Stage = Stage::ForEachPart(pack);

fn pack(call: &mut Call, part: &mut Part) -> Result<()> {
    const GROUPS_OF_A_UNIT: usize = 4;
    const MOST_STEPS: usize = 4;
    let Part { task, plan, workspace } = &*part;
    let [rows, columns] = plan.real_lines();
    let bands = task.count * (plan.tiles_down * rows + plan.tiles_across * columns) / STRIP_LINES;
    let steps =
        (bands * plan.steps()).div_ceil(GROUPS_OF_A_UNIT * call.device().compute_units).min(MOST_STEPS);
    let strips = plan.steps().div_ceil(steps);
    call.launch_before_more(
        call.preparation(plan.kernel, c"pack")?,
        Grid::moving(bands * strips, 2 * plan.panel_bytes() / call.precision().element_bytes()),
        &[&task.a_lines, &task.b_lines, &OrBlank(task.entries), &workspace.buffer, &*part, &strips, &steps],
    )
}

/// How floats are cut into planes, as the files that end each program.
pub struct Split {
    pub pack: &'static str,
    pub multiply: &'static str,
    /// How many times as long it takes to pack as a plain copy of the panels' size.
    pub packing: f64,
    /// Its rate of multiplying, over that of thirds.
    pub gain: f64,
}

pub const THIRDS: Split = Split {
    pack: files!("gemm/split/thirds/traits", "gemm/split/thirds/pack"),
    multiply: files!("gemm/split/thirds/sum", "gemm/split/thirds/split"),
    packing: 1.05,
    gain: 1.0,
};

impl Split {
    pub fn cycles(&self, call: &Call, task: &Task, plan: &Plan) -> f64 {
        let mut own = *plan;
        own.pace.rate *= self.gain;
        own.panels.iter_mut().for_each(|panel| panel.bytes = (panel.bytes as f64 * self.packing) as usize);
        estimate::cycles(call, task, &own)
    }
}

/// How planes are multiplied, and how they get there.
struct Tile {
    source: &'static str,
    feed: &'static [&'static str],
    entry: fn(Entry, Size) -> Entry,
}

const PLAIN: Tile =
    Tile { source: files!("gemm/tile/plain"), feed: &[files!("gemm/feed/plain")], entry: |entry, _| entry };

const WGMMA: Tile = Tile {
    source: files!("gemm/mma/instructions", "gemm/hopper/widened", "gemm/tile/wgmma"),
    feed: &[files!(
        "gemm/nvidia/warp",
        "gemm/hopper/signals",
        "gemm/hopper/ring",
        "gemm/hopper/bulk_copy",
        "gemm/hopper/wgmma",
        "gemm/nvidia/shelf",
        "gemm/feed/ring",
        "gemm/nvidia/finish"
    )],
    entry: |entry, size| match (nvidia::with_wgmma(entry), size) {
        // A whole warpgroup feeds the other two, because only such can hand its registers over.
        (entry, Size::Large) => {
            Entry { group_size: |shape| shape.group_size() + 128, register_limit: Some(168), ..entry }
        }
        (entry, _) => entry,
    },
};

pub fn has_tile(on: Target) -> bool {
    matches!(on.precision, Precision::Single | Precision::ComplexSingle)
        && (is_hopper(on) || on.device.emulates_tensor_cores)
}

pub fn describe(on: Target, size: Size, split: Split) -> Description {
    let tile = if on.device.emulates_tensor_cores { PLAIN } else { WGMMA };
    let parts = [
        &[LAYOUT.source, AROUND_THE_LOOP, files!("gemm/planes/order")],
        tile.feed,
        &[tile.source, split.multiply, files!("gemm/planes/multiply")],
    ];
    let shape = [4, if size == Size::Large { 64 } else { 32 }, 16, 2, 32, 2];
    let usual = nvidia::describe(on, is_hopper(on) && has_tile(on), shape, &parts.concat());
    Description {
        main: (tile.entry)(usual.main, size),
        preparations: vec![Entry {
            group_size: |_| 4 * STRIP_LINES,
            register_limit: Some(64),
            ..Entry::new(c"pack", &[WIDE, JOB, READING, files!("gemm/planes/strip"), split.pack])
        }],
        options: [
            &LAYOUT.options(on.precision)[..],
            &[("STAGES", 4), ("ON_HOPPER", (is_hopper(on) && !on.device.emulates_tensor_cores).into())],
        ]
        .concat(),
        ..usual
    }
}
