//! The tile for a product, and what the product then costs. The figures are cycles, and were fitted to 14 plans for
//! each of 1100 calls, most of them on an H100.

use super::{CHUNK, SIDE, UNIT, held_lines};
use crate::device::Costs;
use crate::engines::plan::{MOST_PARTS_OF_A_TAIL, Pace, Plan};
use crate::engines::shared::estimate::beside;
use crate::engines::shared::tails;
use crate::engines::task::Task;
use crate::runtime::Call;

pub const LARGEST: [usize; 2] = [256, 128];
/// The instruction's rows and columns are multiples of these.
const MULTIPLIED: [usize; 2] = [32, SIDE];

/// From a group's start to its first step, and from its last store to its end.
const START: f64 = 4800.0;
const LEAST_STEP: f64 = 300.0;
/// For a step of one line, if its runs are aligned to 16 bytes, to 32, and to 128. The first figure of each is for a GPU
/// that is nearly idle, and the second for a busy one.
const FETCHING: [[f64; 2]; 3] = [[3.1, 5.5], [2.15, 3.7], [1.55, 2.77]];
/// Of the architecture's rates.
const MULTIPLYING_SHARE: f64 = 0.95;
const COPYING_SHARE: f64 = 0.81;
/// At the end of each tile: once, for each sum, and for each 64 rows of a C that is aligned or of one that is not.
const TURNING: f64 = 150.0;
const STORING: f64 = 0.2;
const WRITING: [f64; 2] = [620.0, 1370.0];
/// For a group to learn that it is the last at its tile, and for each sum that it then reads.
const ARRIVING: f64 = 2870.0;
const FINISHING: f64 = 0.104;
/// The device's time for another launch, and the host's as a share of its time for the first.
const LAUNCHING: f64 = 4200.0;
const ENQUEUEING: f64 = 1.35;

/// The tiles' rows, or their columns.
#[derive(Clone, Copy)]
pub struct Side {
    pub lines: usize,
    pub is_copied: bool,
    tiles: usize,
    multiplied_lines: f64,
    /// Of a step, as in [`FETCHING`].
    fetching: [f64; 2],
    copied_bytes: f64,
}

impl Side {
    /// It ignores the operand's offset, since a remembered choice does.
    fn new(task: &Task, operand: usize, lines: usize, is_copied: bool) -> Self {
        let (view, stride) = ([&task.a_lines, &task.b_lines][operand], task.strides[operand]);
        let tiles = view.rows().div_ceil(lines);
        let columns = if is_copied { 0 } else { view.step as usize | stride };
        let starts = columns | if view.transposed || tiles == 1 { 0 } else { lines };
        let alignment = [2 * CHUNK, SIDE].into_iter().filter(|&halves| starts.is_multiple_of(halves)).count();
        let copies = if stride == 0 { 1 } else { task.count } * usize::from(is_copied);
        Self {
            lines,
            is_copied,
            tiles,
            multiplied_lines: lines.next_multiple_of(MULTIPLIED[operand]) as f64,
            fetching: FETCHING[alignment].map(|cycles| cycles * held_lines(task, operand, lines) as f64),
            copied_bytes: (copies * size_of::<u16>()) as f64 * view.rows() as f64 * task.depth() as f64,
        }
    }

    /// A longer side is of no use unless it makes for fewer tiles, or for whole boxes.
    fn choices(task: &Task, operand: usize) -> Vec<Self> {
        /// A copy that is not needed can repay its launch only if it is read so often.
        const LEAST_READINGS: usize = 4;
        let (view, other) = ([&task.a_lines, &task.b_lines][operand], [task.columns(), task.rows()][operand]);
        let must_copy = !task.aligned_to(CHUNK)[operand];
        let is_slow = !(view.step as usize).is_multiple_of(2 * CHUNK);
        let may_copy = must_copy || (is_slow && other >= LEAST_READINGS * LARGEST[1 - operand]);
        let copies = [(!must_copy).then_some(false), may_copy.then_some(true)];
        let all = view.rows();
        (UNIT..=LARGEST[operand].min(all.next_multiple_of(SIDE)))
            .step_by(UNIT)
            .filter(|&lines| lines.is_multiple_of(SIDE) || all.div_ceil(lines) * (lines - UNIT) < all)
            .flat_map(|lines| {
                copies.into_iter().flatten().map(move |copy| Self::new(task, operand, lines, copy))
            })
            .collect()
    }
}

/// The tiles whose depth is split, into how many parts, and whether the combine kernel adds those up.
#[derive(Clone, Copy)]
struct Split {
    tiles: usize,
    parts: usize,
    is_combined: bool,
}

/// What a task's cost depends on, beside its tile and its split.
struct Model<'a> {
    costs: &'a Costs,
    units: usize,
    products: usize,
    steps: usize,
    is_triangle: bool,
    writing: f64,
    /// The memory's time.
    streaming: f64,
}

impl<'a> Model<'a> {
    fn new(call: &Call<'a>, task: &Task) -> Self {
        let (costs, units) = (&call.device().architecture.costs, call.device().compute_units);
        let [rows, columns, depth] = [task.rows(), task.columns(), task.depth()].map(|size| size as f64);
        let is_triangle = !task.c.is_general();
        let elements =
            ((rows + columns) * depth + 2.0 * rows * columns) * if is_triangle { 0.5 } else { 1.0 };
        let streaming =
            elements * (task.count * size_of::<u16>()) as f64 / (costs.stream_rate * units as f64);
        Self {
            costs,
            units,
            products: task.count,
            steps: task.depth().div_ceil(SIDE),
            is_triangle,
            writing: WRITING[usize::from(!task.is_c_aligned_to(CHUNK))],
            streaming,
        }
    }

    /// While that share of the compute units is at work.
    fn step(&self, [rows, columns]: [&Side; 2], busy_share: f64) -> f64 {
        let products = rows.multiplied_lines * columns.multiplied_lines * SIDE as f64;
        let multiplying = (products / (self.costs.tensor_rates[0] * MULTIPLYING_SHARE)).max(LEAST_STEP);
        let [idle, busy] = [0, 1].map(|load| rows.fetching[load] + columns.fetching[load]);
        let fetching = idle.max(busy * busy_share);
        // Neither hides the other wholly.
        (multiplying.powi(4) + fetching.powi(4)).sqrt().sqrt()
    }

    /// The steps of so many jobs. A last wave that is not full has more of the cache's time for each.
    fn waves(&self, sides: [&Side; 2], jobs: usize, steps: usize) -> f64 {
        let (full, left) = (jobs / self.units, jobs % self.units);
        let in_full = if full > 0 { full as f64 * self.step(sides, 1.0) } else { 0.0 };
        let in_last = if left > 0 { self.step(sides, left as f64 / self.units as f64) } else { 0.0 };
        steps as f64 * (in_full + in_last)
    }

    fn launch(&self, bytes: f64, rate: f64) -> f64 {
        if bytes == 0.0 { 0.0 } else { LAUNCHING + bytes / (rate * self.units as f64) }
    }

    fn cycles(&self, [rows, columns]: [&Side; 2], split: Split) -> f64 {
        let jobs = [rows.tiles * columns.tiles * self.products - split.tiles, split.tiles * split.parts].map(
            |jobs| {
                if self.is_triangle {
                    (jobs + jobs / rows.tiles.min(columns.tiles)).div_ceil(2)
                } else {
                    jobs
                }
            },
        );
        let waves = (jobs[0].div_ceil(self.units) + jobs[1].div_ceil(self.units)) as f64;
        let stepping = self.waves([rows, columns], jobs[0], self.steps)
            + self.waves([rows, columns], jobs[1], self.steps.div_ceil(split.parts));
        let area = (rows.lines * columns.lines) as f64;
        let ending = TURNING + area * STORING + rows.lines.div_ceil(SIDE) as f64 * self.writing;

        let sums = split.parts as f64 * area;
        let (finishing, combined_sums) = match split {
            Split { tiles: 0, .. } => (0.0, 0.0),
            Split { is_combined: false, .. } => (ARRIVING + sums * FINISHING, 0.0),
            Split { tiles, .. } => (0.0, sums * tiles as f64),
        };
        let others = [
            self.launch(rows.copied_bytes + columns.copied_bytes, self.costs.pack_rate * COPYING_SHARE),
            self.launch(combined_sums * size_of::<f32>() as f64, self.costs.combine_rate),
        ];
        // The parts of a tile are added when nothing is left to fetch.
        let multiplying = beside(START + stepping + waves * ending, self.streaming) + finishing;
        let device = multiplying + others[0] + others[1];
        let more_launches = others.iter().filter(|&&cycles| cycles > 0.0).count() as f64;
        beside(device, (1.0 + more_launches * ENQUEUEING) * self.costs.host)
    }
}

/// It counts on the split that would fill the last wave, if that is quicker. The choice among plans then finds that again.
pub fn quickest(call: &Call, task: &Task) -> [Side; 2] {
    let model = Model::new(call, task);
    let least_cycles = |sides: [&Side; 2]| {
        let whole = model.cycles(sides, Split { tiles: 0, parts: 1, is_combined: false });
        let all = sides[0].tiles * sides[1].tiles * task.count;
        let tiles = all % model.units;
        let most_parts = match all < model.units && !task.is_batch() {
            _ if call.settings().keeps_depth_whole => 1,
            true => model.steps / 2,
            false if model.is_triangle => 1,
            false => (model.steps / tails::LEAST_STEPS).min(MOST_PARTS_OF_A_TAIL),
        };
        match model.units.checked_div(tiles).unwrap_or(0).min(most_parts) {
            0 | 1 => whole,
            parts => whole.min(model.cycles(sides, Split { tiles, parts, is_combined: false })),
        }
    };
    let [rows, columns] = [0, 1].map(|operand| Side::choices(task, operand));
    let all = rows.iter().flat_map(|rows| columns.iter().map(move |columns| [rows, columns]));
    let best = all.map(|sides| (least_cycles(sides), sides)).min_by(|one, other| one.0.total_cmp(&other.0));
    best.expect("each side has a choice").1.map(|side| *side)
}

/// A plan counts steps of the largest tile, and this makes them as long as those of its own.
pub fn pace(call: &Call, task: &Task, sides: &[Side; 2]) -> Pace {
    let rate = (LARGEST[0] * LARGEST[1] * SIDE) as f64 / Model::new(call, task).step(sides.each_ref(), 1.0);
    Pace { ends: START, ..Pace::steady(call, rate, 1) }
}

pub fn cycles(call: &Call, task: &Task, plan: &Plan) -> f64 {
    let (model, tile) = (Model::new(call, task), [plan.tile_rows, plan.tile_columns]);
    let sides = [0, 1].map(|operand| Side::new(task, operand, tile[operand], plan.panels[operand].bytes > 0));
    let split =
        Split { tiles: plan.tail_tiles(), parts: plan.splits, is_combined: plan.partial_results() > 0 };
    model.cycles(sides.each_ref(), split) + model.costs.workspace
}
