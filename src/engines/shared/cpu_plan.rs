//! How a CPU's cores share a product, and how long they take. The kernel takes a tile of any size, block by block.

use super::cpu::FEW_TILES;
use super::stages::{FROM_OPERANDS, FROM_PANELS};
use crate::engines::plan::{Pace, Plan};
use crate::engines::task::Task;
use crate::kernel::{Kernel, Shape};
use crate::model::{Matrix, Mirror, Precision};
use crate::runtime::Call;

// Cycles for one vector of elements.
const MULTIPLY: f64 = 0.5;
const READ_B: f64 = 1.0;
const PACK_A: f64 = 3.0;
const PACK_B: f64 = 5.0;
const PACK_INTO_WORKSPACE: f64 = 10.0;
/// Cycles for a launch that follows another.
const LAUNCH: f64 = 50e3;
/// Cycles of work that are worth waking a core for.
const LEAST_WORK: f64 = 16e3;
/// With so many tiles for each core, it does not matter whether they come out even.
const MANY_TILES: usize = 8;
/// Kernels count a tile's lines in 32 bits.
const MOST_LINES: usize = 1 << 20;

pub fn plan(call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape, is_packed: bool) -> Plan {
    let tile = Sharing::new(call, task, shape, is_packed).best_tile();
    let stages = if is_packed { FROM_PANELS } else { FROM_OPERANDS };
    Plan::new(call, task, (kernel, shape), Pace::steady(call, f64::INFINITY, 1), stages).with_tile(task, tile)
}

/// Closely enough to choose an engine and a split.
pub fn cycles(call: &Call, task: &Task, plan: &Plan) -> f64 {
    let is_packed = plan.panel_bytes() > 0;
    let sharing = Sharing::new(call, task, plan.shape, is_packed);
    let more_launches = usize::from(is_packed) + usize::from(plan.splits > 1);
    sharing.busiest_core((plan.tile_rows, plan.tile_columns), plan.splits) + LAUNCH * more_launches as f64
}

/// Rows and columns of C.
type Tile = (usize, usize);

struct Sharing<'a> {
    task: &'a Task<'a>,
    is_packed: bool,
    cores: usize,
    precision: Precision,
    lanes: usize,
    register_tile: Tile,
    /// The most that a work-item takes at one time. In a single step no sums wait, and any number of columns will do.
    block: Tile,
}

impl<'a> Sharing<'a> {
    fn new(call: &Call, task: &'a Task<'a>, shape: Shape, is_packed: bool) -> Self {
        let (cores, precision) = (call.device().compute_units, call.precision());
        let lanes = shape.width / precision.parts();
        let register_tile = (shape.item_rows * lanes, shape.item_columns / precision.parts());
        let block = match is_packed || task.depth() > shape.depth {
            true => (shape.group_rows * register_tile.0, shape.group_columns * register_tile.1),
            false => (shape.group_rows * shape.depth / task.depth().max(1) * register_tile.0, MOST_LINES),
        };
        Self { task, is_packed, cores, precision, lanes, register_tile, block }
    }

    /// In place and without panels, the lines of a triangle have to be taken in order.
    fn may_cut(&self, lines: Matrix) -> bool {
        self.is_packed || !self.task.in_place || lines.is_general()
    }

    fn is_uneven(&self) -> bool {
        let is_cut_triangle =
            |lines: Matrix| !lines.is_general() && lines.mirror == Mirror::Zeros && self.may_cut(lines);
        !self.task.c.is_general() || is_cut_triangle(self.task.a_lines) || is_cut_triangle(self.task.b_lines)
    }

    /// Equal tiles, in a number that the cores share evenly, keep them all busy to the end.
    fn best_tile(&self) -> Tile {
        let Self { task, register_tile: (height, width), .. } = *self;
        let cuts = |lines: Matrix, block: usize, unit: usize| match self.may_cut(lines) {
            true => (lines.rows().div_ceil(block), lines.rows().div_ceil(unit)),
            false => (1, 1),
        };
        let (least_down, most_down) = cuts(task.a_lines, self.block.0, height);
        let (least_across, most_across) = cuts(task.b_lines, self.block.1, width);
        let tile = |down: usize, across: usize| {
            (
                task.rows().div_ceil(down).next_multiple_of(height),
                task.columns().div_ceil(across).next_multiple_of(width),
            )
        };

        let largest = tile(least_down, least_across);
        let least_tiles = least_down * least_across * task.count;
        let busy_cores =
            self.cores.min((self.tile_cycles(largest) * least_tiles as f64 / LEAST_WORK) as usize);
        if busy_cores < 2 || least_tiles >= MANY_TILES * self.cores {
            return largest;
        }
        // Each core gets a long and a short part of a triangle.
        let share = if self.is_uneven() { 2 * busy_cores } else { busy_cores };
        let wanted = least_tiles.next_multiple_of(share).div_ceil(task.count);
        let tiles = (least_down..=most_down.min(wanted))
            .map(|down| tile(down, wanted.div_ceil(down).clamp(least_across, most_across)));
        let time = |tile: &Tile| self.busiest_core(*tile, 1);
        tiles.min_by(|one, other| time(one).total_cmp(&time(other))).unwrap_or(largest)
    }

    fn busiest_core(&self, tile: Tile, splits: usize) -> f64 {
        let tiles =
            self.task.rows().div_ceil(tile.0) * self.task.columns().div_ceil(tile.1) * self.task.count;
        (tiles * splits).div_ceil(self.cores) as f64 * self.tile_cycles(tile) / splits as f64
    }

    fn tile_cycles(&self, (rows, columns): Tile) -> f64 {
        let Self { task, block, .. } = *self;
        let [height, width] =
            [rows.min(task.rows()).next_multiple_of(self.lanes), columns].map(|lines| lines as f64);
        let packing = if self.is_packed {
            PACK_INTO_WORKSPACE
                * (height / task.columns().div_ceil(columns) as f64
                    + width / task.rows().div_ceil(rows) as f64)
        } else {
            let for_b = if self.reads_b_in_place(rows) { READ_B } else { PACK_B };
            PACK_A * height * columns.div_ceil(block.1) as f64 + for_b * width * rows.div_ceil(block.0) as f64
        };
        let multiplying = MULTIPLY * height * width * self.precision.parts() as f64;
        (multiplying + packing) * task.depth() as f64 / self.lanes as f64
    }

    fn reads_b_in_place(&self, rows: usize) -> bool {
        let b = self.task.b_lines;
        let is_quick =
            rows <= FEW_TILES * self.register_tile.0 || (b.transposed && b.mirror == Mirror::Zeros);
        is_quick && self.precision != Precision::Half
    }
}
