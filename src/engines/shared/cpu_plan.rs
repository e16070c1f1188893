//! How a CPU's cores share a product, and how long they take. The kernel takes a tile of any size, block by block.

use super::cpu::{CACHED_BYTES, FEW_TILES};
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
// Cycles for a launch that follows another, for a core to wake soon after its last launch, and for a job to start.
const LAUNCH: f64 = 80e3;
const WAKING: f64 = 5e3;
const JOB: f64 = 1e3;
/// Cycles for each column of a tile that shares its lines of the cache with the tile above or below.
const SHARED_COLUMN: f64 = 100.0;
/// The share of its time by which one core may fall behind another.
const SKEW: f64 = 0.15;
/// The share of a job for which a core waits at the end, if the cores draw their jobs as they go.
const LAST_WAIT: f64 = 0.4;
/// The share of the work that a triangle leaves, with what its diagonal wastes.
const TRIANGLE: f64 = 0.6;
/// Cycles of work that are worth waking a core for.
const LEAST_WORK: f64 = 8e3;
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

fn is_triangle(lines: Matrix) -> bool {
    !lines.is_general() && lines.mirror == Mirror::Zeros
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
        let is_cut_triangle = |lines: Matrix| is_triangle(lines) && self.may_cut(lines);
        !self.task.c.is_general() || is_cut_triangle(self.task.a_lines) || is_cut_triangle(self.task.b_lines)
    }

    /// Equal tiles, in a number that the cores share evenly. More of them even out the cores, but repeat more packing.
    fn best_tile(&self) -> Tile {
        let Self { task, register_tile: (height, width), .. } = *self;
        let cuts = |lines: Matrix, block: usize, unit: usize| match self.may_cut(lines) {
            true => (lines.rows().div_ceil(block), lines.rows().div_ceil(unit)),
            false => (1, 1),
        };
        // Only panels in the workspace need whole register tiles.
        let least_rows = if self.is_packed { height } else { self.lanes };
        let (blocks_down, most_down) = cuts(task.a_lines, self.block.0, least_rows);
        let (blocks_across, most_across) = cuts(task.b_lines, self.block.1, width);
        let tile = |down: usize, across: usize, unit: usize| {
            (
                task.rows().div_ceil(down).next_multiple_of(unit),
                task.columns().div_ceil(across).next_multiple_of(width),
            )
        };

        let (block, blocks) =
            (tile(blocks_down, blocks_across, height), blocks_down * blocks_across * task.count);
        if blocks >= MANY_TILES * self.cores {
            return block;
        }
        // A tile's panels have to fit a small workspace.
        let (least_down, least_across) = if self.is_packed { (blocks_down, blocks_across) } else { (1, 1) };
        let busy_cores = self.cores.min((self.tile_cycles(block) * blocks as f64 / LEAST_WORK) as usize);
        let counts = (0..=MANY_TILES.ilog2()).map(|doublings| (busy_cores << doublings).div_ceil(task.count));
        let tiles = counts.filter(|_| busy_cores > 1).flat_map(|count| {
            (1..=count).filter(move |down| count % down == 0).flat_map(move |down| {
                let down = down.clamp(least_down, most_down);
                let across = count.div_ceil(down).clamp(least_across, most_across);
                [height, least_rows].map(|unit| tile(down, across, unit))
            })
        });
        let largest = tile(least_down, least_across, height);
        let timed = [largest].into_iter().chain(tiles).map(|tile| (self.busiest_core(tile, 1), tile));
        timed.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(largest, |(_, tile)| tile)
    }

    /// The other cores start late, and may be slower. With more jobs than cores, the first makes up for some of that.
    fn busiest_core(&self, tile: Tile, splits: usize) -> f64 {
        let tiles =
            self.task.rows().div_ceil(tile.0) * self.task.columns().div_ceil(tile.1) * self.task.count;
        let (jobs, job) = (tiles * splits, self.tile_cycles(tile) / splits as f64);
        if jobs == 1 || self.cores == 1 {
            return jobs as f64 * job;
        }
        let (cores, work) = (self.cores.min(jobs) as f64, jobs as f64 * job);
        let lag = WAKING + SKEW * work / cores;
        // One half of a triangle has three quarters of it.
        let longest = if self.is_uneven() && splits == 1 { 1.5 * job } else { job };
        let in_step = (jobs.div_ceil(self.cores) - 1) as f64 * job + longest + lag;
        let as_they_go = (work + lag * (cores - 1.0)) / cores + LAST_WAIT * longest;
        if jobs > self.cores { in_step.min(as_they_go.max(work / cores + WAKING)) } else { in_step }
    }

    fn tile_cycles(&self, (rows, columns): Tile) -> f64 {
        let Self { task, block, lanes, .. } = *self;
        let height = rows.min(task.rows()).next_multiple_of(lanes);
        // A lone vector has too few sums to keep the multipliers busy.
        let idle = if height % self.register_tile.0 == lanes { lanes / 3 } else { 0 };
        let [height, idle, width] = [height, idle, columns].map(|lines| lines as f64);
        let has_triangle = !task.c.is_general() || is_triangle(task.a_lines) || is_triangle(task.b_lines);
        let share = if has_triangle { TRIANGLE } else { 1.0 };
        let packing = if self.is_packed {
            PACK_INTO_WORKSPACE
                * (height / task.columns().div_ceil(columns) as f64
                    + width / task.rows().div_ceil(rows) as f64)
        } else {
            let for_b = if self.reads_b_in_place(rows) { READ_B } else { PACK_B };
            share
                * (PACK_A * height * columns.div_ceil(block.1) as f64
                    + for_b * width * rows.div_ceil(block.0) as f64)
        };
        let multiplying = share * MULTIPLY * (height + idle) * width * self.precision.parts() as f64;
        let sharing = if rows < task.rows() { SHARED_COLUMN * width } else { 0.0 };
        (multiplying + packing) * task.depth() as f64 / lanes as f64 + sharing + JOB
    }

    fn reads_b_in_place(&self, rows: usize) -> bool {
        let b = self.task.b_lines;
        let bytes = b.step as usize * b.stored_columns * self.precision.element_bytes();
        let is_quick = rows.min(self.block.0) <= FEW_TILES * self.register_tile.0 && bytes <= CACHED_BYTES;
        (is_quick || b.transposed) && b.mirror == Mirror::Zeros && self.precision != Precision::Half
    }
}
