//! How long a product takes in a given tile. The figures were fitted to the times of about ten tiles on each of 300
//! calls, on an H200.

use super::tiles::Tile;
use crate::combine::LONGEST_SUM;
use crate::engines::shared::estimate::beside;
use crate::engines::task::Task;
use crate::model::{Matrix, Mirror};
use crate::runtime::Call;

/// From the launch to the first step.
const START: f64 = 4790.0;
/// Of the least time for a step's multiplications, in real and in complex precision, and what each step adds.
const MULTIPLYING: [f64; 2] = [1.23, 1.22];
const STEP_ENDS: f64 = 15.6;
/// So many times as long, if two warps on the same cores have different numbers of columns.
const UNEVEN: f64 = 1.08;
/// For a line of a step in local memory.
const READING: f64 = 0.705;
/// For a line of a step in global memory, if it is aligned to 32 bytes, to 16, or to 8.
const FETCHING: [f64; 3] = [3.33, 6.04, 7.53];
/// The two fetchers of an operand take this share of that by themselves, and the next for each step.
const ONE_OPERAND: f64 = 0.376;
const LEAST_STEP: f64 = 173.0;
/// For each real line that crosses a diagonal.
const DIAGONAL: f64 = 183.0;
/// Between two jobs, without halves and with them.
const JOB_ENDS: [f64; 2] = [2350.0, 3150.0];
/// For each byte of a tile: blending it, moving it in and out meanwhile, and writing the last.
const BLENDING: f64 = 0.0303;
const MOVING: f64 = 0.179;
const WRITING: f64 = 0.0367;
/// For a group to learn that it is the last at its tile, and for each byte of its own part and of every part.
const ARRIVING: f64 = 3010.0;
const LEAVING: f64 = 0.0134;
const ADDING: f64 = 0.0447;
/// Bytes in a cycle of a compute unit, for matrices that outgrow this share of the cache.
const STREAM_RATE: f64 = 12.8;
const CACHED_SHARE: f64 = 0.7;
/// A shorter part of the depth would spend most of its time on its ends.
const LEAST_STEPS: usize = 4;
/// The last group of a tile reads them all.
const MOST_PARTS: usize = 6;
const MOST_BYTES_OF_PARTS: usize = 256 << 10;

/// What the cost depends on besides the tile.
pub struct Problem {
    units: usize,
    parts: usize,
    /// Real rows, and columns.
    sides: [usize; 2],
    steps: usize,
    count: usize,
    /// For a line of A's step, and of B's.
    fetching: [f64; 2],
    is_triangle: bool,
    skips_depth: bool,
    /// For each side, whether its lines cross a diagonal.
    is_structured: [bool; 2],
    may_halve: bool,
    may_split: bool,
    streaming: f64,
    host: f64,
    /// If C is an operand: the side whose tiles would overwrite each other's, and the time for the combine kernel then.
    in_place: Option<(usize, f64)>,
}

/// The time of two things that mostly go on at once.
fn together(one: f64, other: f64) -> f64 {
    (one.powi(8) + other.powi(8)).sqrt().sqrt().sqrt()
}

impl Problem {
    pub fn new(call: &Call, task: &Task) -> Self {
        let (device, parts, element_bytes) =
            (call.device(), call.precision().parts(), call.precision().element_bytes());
        let (costs, units, lines) =
            (&device.architecture.costs, device.compute_units, [task.a_lines, task.b_lines]);
        let fetching = |lines: Matrix| match ((lines.offset & 3) | lines.step) as usize * element_bytes % 32 {
            0 => FETCHING[0],
            16 => FETCHING[1],
            _ => FETCHING[2],
        };
        let halved =
            |view: Matrix| (view.rows() * view.columns()) as f64 * if view.is_general() { 1.0 } else { 0.5 };
        let read = halved(lines[0]) + if task.has_one_operand() { 0.0 } else { halved(lines[1]) };
        let bytes = |elements: f64| elements * (task.count * element_bytes) as f64;
        let is_cached = bytes(read + halved(task.c)) < CACHED_SHARE * costs.cache_bytes as f64;
        let may_divide = !call.settings().keeps_depth_whole;
        Self {
            units,
            parts,
            sides: [task.rows() * parts, task.columns()],
            steps: (task.depth() * parts).div_ceil(16),
            count: task.count,
            fetching: lines.map(fetching),
            is_triangle: !task.c.is_general(),
            skips_depth: lines.iter().any(|lines| !lines.is_general() && lines.mirror == Mirror::Zeros),
            is_structured: lines.map(|lines| !lines.is_general()),
            may_halve: may_divide && !task.continues && task.depth() <= LONGEST_SUM,
            may_split: may_divide && !task.is_batch() && call.counters() > units,
            streaming: if is_cached {
                0.0
            } else {
                bytes(read + 2.0 * halved(task.c)) / (STREAM_RATE * units as f64)
            },
            host: costs.host,
            in_place: task.in_place.then(|| {
                let combining = costs.launch + bytes(halved(task.c)) / (costs.combine_rate * units as f64);
                (usize::from(lines[0].is_general()), combining)
            }),
        }
    }

    fn tiles_along(&self, tile: &Tile) -> [usize; 2] {
        [self.sides[0].div_ceil(tile.real_rows), self.sides[1].div_ceil(tile.columns)]
    }

    /// Those with work to do.
    fn tiles(&self, tile: &Tile) -> usize {
        let [down, across] = self.tiles_along(tile);
        let beyond = if self.is_triangle { (down * across).saturating_sub(down + across) / 2 } else { 0 };
        (down * across - beyond) * self.count
    }

    /// None, and as many as fill a wave. Halves go with no other division of the depth, because a last term that makes
    /// up most of its sum would be rounded a third time.
    pub fn splits_for(&self, tile: &Tile) -> impl Iterator<Item = usize> + use<> {
        let most_parts = self.steps / LEAST_STEPS;
        let is_apt = !tile.in_halves || (self.may_halve && most_parts >= 2);
        let most = (MOST_BYTES_OF_PARTS / tile.bytes()).max(MOST_PARTS).min(most_parts);
        let may_split = self.may_split && !tile.in_halves;
        let splits = if may_split { (self.units / self.tiles(tile).max(1)).min(most) } else { 0 };
        is_apt.then_some(1).into_iter().chain((splits > 1).then_some(splits))
    }

    fn step_cycles(&self, tile: &Tile) -> f64 {
        let [down, across] = self.tiles_along(tile).map(|tiles| tiles.max(1) as f64);
        let lines = [self.sides[0] as f64 / self.parts as f64 / down, self.sides[1] as f64 / across];
        let [a, b] = [lines[0] * self.fetching[0], lines[1] * self.fetching[1]];
        let slowdown = MULTIPLYING[self.parts - 1] * if tile.has_uneven_columns() { UNEVEN } else { 1.0 };
        let multiplying = (tile.real_rows * tile.columns) as f64 / 8.0 * slowdown + STEP_ENDS;
        let reading = READING * (tile.lines_read() as f64 + lines[0] + lines[1]);
        together(multiplying, reading.max(a + b).max(ONE_OPERAND * a.max(b) + LEAST_STEP))
    }

    pub fn cycles(&self, tile: &Tile, splits: usize) -> f64 {
        let (bytes, jobs) = (tile.bytes() as f64, self.tiles(tile) * splits);
        let crossing = [tile.real_rows, tile.columns * self.parts];
        let diagonal: usize =
            crossing.iter().zip(self.is_structured).map(|(lines, has)| lines * usize::from(has)).sum();
        let ends = JOB_ENDS[usize::from(tile.in_halves)] + BLENDING * bytes + DIAGONAL * diagonal as f64;
        let depth = self.steps.div_ceil(splits) as f64 * self.step_cycles(tile);
        let later_job = |work: f64| together(work, MOVING * bytes);
        let all_jobs = match self.skips_depth {
            // The jobs have half of the depth on average, and a long one may come last.
            true => (depth + ends)
                .max(jobs as f64 / self.units as f64 * later_job(depth / 2.0 + ends) + depth / 2.0),
            false => {
                jobs.div_ceil(self.units).saturating_sub(1) as f64 * later_job(depth + ends) + depth + ends
            }
        };
        let joining = if splits > 1 { ARRIVING + (splits as f64 * ADDING + LEAVING) * bytes } else { 0.0 };
        let on_the_device = START + together(all_jobs + joining + WRITING * bytes, self.streaming);
        let combining = self.in_place.filter(|&(side, _)| self.tiles_along(tile)[side] > 1);
        beside(on_the_device, self.host) + combining.map_or(0.0, |(_, cycles)| cycles)
    }
}

#[test]
fn only_whole_tiles_divide_a_long_depth_among_groups() {
    let problem = Problem {
        units: 132,
        parts: 1,
        sides: [64, 64],
        steps: 64,
        count: 1,
        fetching: [0.0; 2],
        is_triangle: false,
        skips_depth: false,
        is_structured: [false; 2],
        may_halve: true,
        may_split: true,
        streaming: 0.0,
        host: 0.0,
        in_place: None,
    };
    for tile in super::tiles::TILES {
        assert_eq!(problem.splits_for(tile).any(|splits| splits > 1), !tile.in_halves, "{tile:?}");
    }
}
