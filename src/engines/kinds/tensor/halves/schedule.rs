//! The launch of the multiply kernel, and its arguments. `kernels/gemm/hopper/halves/schedule.cl` has the other side.

use super::{SIDE, UNIT, held_lines};
use crate::cl::Mem;
use crate::engines::plan::{Part, Plan, Region};
use crate::engines::task::Task;
use crate::error::{Cause, Error, Result};
use crate::model::Matrix;
use crate::runtime::{Bind, Binder, Call};

const RING_BYTES: usize = 224 << 10;
const MOST_STAGES: usize = 16;
pub const MAP_BYTES: usize = 128;
/// Of a group: for each operand, one for whole tiles and one for its last.
pub const MAPS: usize = 4;
pub const OPTIONS: [(&str, usize); 4] =
    [("RING_BYTES", RING_BYTES), ("STAGES", MOST_STAGES), ("MAP_BYTES", MAP_BYTES), ("MAPS", MAPS)];

const LINE_BYTES: usize = SIDE * size_of::<u16>();

/// Where things lie in the ring.
struct Ring {
    b_place: usize,
    stage_bytes: usize,
    stages: usize,
}

impl Ring {
    /// For so many lines of A and of B in a stage, and so many columns of C.
    fn new(held_lines: [usize; 2], columns: usize, output_bytes: usize) -> Self {
        let [a_bytes, b_bytes] = held_lines.map(|lines| lines * LINE_BYTES);
        let block_bytes = columns * (SIDE * output_bytes + 16);
        let stage_bytes = (a_bytes + b_bytes).max(block_bytes).next_multiple_of(1024);
        // The instruction reads whole boxes of B, even past the end of a stage.
        let reach = stage_bytes.max(a_bytes + LINE_BYTES * columns.next_multiple_of(SIDE));
        Self {
            b_place: a_bytes,
            stage_bytes,
            stages: (1 + (RING_BYTES - reach) / stage_bytes).min(MOST_STAGES),
        }
    }
}

/// A struct of some `long`s and an even number of `int`s.
struct Fields<'a>(&'a [i64], &'a [usize]);

impl Bind for Fields<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        if !self.1.iter().all(|&field| fits_a_field(field)) {
            return Err(Error::new(Cause::Unsuited, "the product is too large for hgemm's tensor kernel"));
        }
        let pairs = self.1.chunks(2).map(|pair| i64::from(pair[0] as u32) | (pair[1] as i64) << 32);
        let (mut words, count) = ([0; 13], self.0.len() + self.1.len() / 2);
        words.iter_mut().zip(self.0.iter().copied().chain(pairs)).for_each(|(place, word)| *place = word);
        binder.words(&words[..count])
    }
}

/// As an `int` or as a `uint`.
fn fits_a_field(value: usize) -> bool {
    (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&(value as isize as i64))
}

fn storage(view: &Matrix, stride: usize, element_bytes: usize) -> [i64; 3] {
    [view.offset, view.step, stride as i64].map(|elements| elements.wrapping_mul(element_bytes as i64))
}

/// A number, and the factor and the shift that divide by it.
fn divisor(number: usize) -> [usize; 3] {
    let shift = 31 + number.next_power_of_two().ilog2();
    [number, (1u64 << shift).div_ceil(number.max(1) as u64) as usize, shift as usize]
}

/// The `int`s of `Operand`.
fn operand(task: &Task, plan: &Plan, operand: usize, place: usize) -> [usize; 6] {
    /// Lines that run along the depth need a map of their own for the last tile, which fewer steps would not repay.
    const LEAST_STEPS: usize = 8;
    let (view, tile) =
        ([&task.a_lines, &task.b_lines][operand], [plan.tile_rows, plan.tile_columns][operand]);
    let is_deep = plan.steps_per_group() >= LEAST_STEPS;
    let left = (view.rows() - 1) % tile + 1;
    let last = if is_deep || !view.transposed { left.next_multiple_of(UNIT) } else { tile };
    let [copied, last] = [tile, last].map(|lines| held_lines(task, operand, lines));
    [view.rows(), tile, view.transposed.into(), place, copied, last]
}

/// In tiles. Neighbouring groups gain most if they share the operand that has more lines.
fn band_height(down: usize, across: usize) -> usize {
    const WIDEST_SINGLE_ROW: usize = 16;
    if across <= down.min(WIDEST_SINGLE_ROW) { 1 } else { 8 }
}

pub fn multiply(call: &mut Call, Part { task, plan, workspace }: &mut Part) -> Result<()> {
    /// Farther from the diagonal than any element.
    const FAR: i64 = 1 << 29;
    let output_bytes = call.output_precision().element_bytes();
    let lines = [held_lines(task, 0, plan.tile_rows), held_lines(task, 1, plan.tile_columns)];
    let (ring, has_partials) =
        (Ring::new(lines, plan.tile_columns, output_bytes), plan.partial_results() > 0);
    let (a, b, c) = (&task.a_lines, &task.b_lines, &task.c);
    let [highest, lowest] = [-c.above, c.below].map(|edge| (edge - c.shift).clamp(-FAR, FAR) as usize);
    let (down, across) = (plan.tiles_down, plan.tiles_across);
    let height = band_height(down, across);
    let divisors = [plan.tail_tiles(), down * across, height * across, down % height].map(divisor);
    let first_map = plan.start_of(Region::TensorMaps) / MAP_BYTES;
    let mut schedule = [0; 26];
    let parts: [&[usize]; 5] = [
        &[plan.jobs(), plan.tiles() - plan.tail_tiles(), has_partials.into()],
        &[task.depth(), plan.steps(), plan.steps_per_part(), plan.splits],
        divisors.as_flattened(),
        &[height.ilog2() as usize, highest, lowest],
        &[ring.stage_bytes, (ring.stages - 1) * ring.stage_bytes, first_map],
    ];
    schedule.iter_mut().zip(parts.into_iter().flatten()).for_each(|(place, field)| *place = *field);

    let counters = if plan.finishes_itself() { workspace.counters } else { Mem::NULL };
    let values: &[&dyn Bind] = &[
        &a.buffer,
        &Fields(&storage(a, task.strides[0], 2), &operand(task, plan, 0, 0)),
        &b.buffer,
        &Fields(&storage(b, task.strides[1], 2), &operand(task, plan, 1, ring.b_place)),
        &c.buffer,
        &Fields(&storage(c, task.strides[2], output_bytes), &[]),
        &task.scalars,
        &Fields(&[], &schedule),
        &workspace.buffer,
        &counters,
    ];
    let launch = if has_partials { Call::launch_before_more } else { Call::launch };
    launch(call, call.program(plan.kernel)?, plan.grid(), values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_divisor_is_exact_for_every_job() {
        const MOST: u64 = (1 << 31) - 1;
        for by in (1..2000).chain([65_535, 65_537, (1 << 30) - 1, (1 << 30) + 1, MOST]) {
            let [_, factor, shift] = divisor(by as usize);
            let last_multiple = MOST / by * by;
            for number in [0, by - 1, by, last_multiple - 1, last_multiple, MOST] {
                assert_eq!((number * u64::from(factor as u32)) >> shift, number / by, "{number} / {by}");
            }
        }
    }

    #[test]
    fn a_field_holds_a_map_far_into_the_workspace_but_not_its_offset_in_bytes() {
        let offset = 16 << 30;
        assert!(fits_a_field(offset / MAP_BYTES) && fits_a_field(-5_isize as usize));
        assert!(!fits_a_field(offset));
    }

    #[test]
    fn every_tile_has_four_stages_and_is_read_within_the_ring() {
        let held = |lines: usize| [lines, lines.next_multiple_of(SIDE)];
        let tiles = (1..=16).flat_map(|rows| (1..=8).map(move |columns| (16 * rows, 16 * columns)));
        for (rows, columns) in tiles {
            for (lines, output_bytes) in (0..8)
                .map(|bits: usize| ([held(rows)[bits & 1], held(columns)[bits >> 1 & 1]], [2, 4][bits >> 2]))
            {
                let Ring { b_place, stage_bytes, stages } = Ring::new(lines, columns, output_bytes);
                let read =
                    (rows.next_multiple_of(32) * LINE_BYTES).max(b_place + held(columns)[1] * LINE_BYTES);
                assert!(stages >= 4, "{rows}x{columns}");
                assert!((stages - 1) * stage_bytes + read.max(stage_bytes) <= RING_BYTES, "{rows}x{columns}");
                assert!(b_place.is_multiple_of(1024) && stage_bytes.is_multiple_of(1024), "{rows}x{columns}");
            }
        }
    }
}
