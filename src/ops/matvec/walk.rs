//! The kernel that walks a matrix in tiles, summing along its rows, its columns or both.

use super::thin::thin;
use crate::cl::Mem;
use crate::combine::{LONGEST_SUM, Partials, combine};
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Shape, Target, WIDE, files};
use crate::model::{Matrix, Mirror, Precision, Scalar, Style, Vector};
use crate::ops::scratch::with_scratch;
use crate::ops::write_only::forbids_passes;
use crate::runtime::{Bind, Call, Compiled, Grid, Workspace};

pub static PLAIN: Kernel =
    Kernel::new("matvec", |on| describe(on, [true, false], [32, 8, on.by_size([4, 2, 2]), 4]));
/// For an A of few rows.
pub static SHORT: Kernel = Kernel::new("matvec_short", |on| Description {
    is_used: on.is_gpu_style(),
    ..describe(on, [true, false], [16, 16, 1, on.by_size([16, 8, 4])])
});
pub static TRANSPOSED: Kernel =
    Kernel::new("matvec_transposed", |on| describe(on, [false, true], [64, 4, on.by_size([4, 2, 2]), 4]));
pub static SYMMETRIC: Kernel = Kernel::new("matvec_symmetric", |on| {
    let mut kernel = describe(on, [true, true], [32, 8, 2, on.by_size([16, 8, 4])]);
    kernel.main.register_limit = Some(128);
    kernel
});

fn describe(on: Target, [sums_rows, sums_columns]: [bool; 2], gpu_tile: [usize; 4]) -> Description {
    let walk = match on.style {
        Style::Cpu => files!("common/output_wide", "level2/matvec_cpu"),
        Style::Gpu => files!("common/sharers", "common/arrival", "level2/matvec_gpu"),
    };
    let usual = Description::new(on, c"matvec", &[WIDE, files!("common/output", "level2/matvec"), walk]);
    let (element, width, strip) = (on.precision.parts(), on.width(), on.vectors_in(16 << 10));
    let [group_rows, group_columns, item_rows, item_columns] = gpu_tile;
    let (shape, choices) = match (on.style, sums_rows, sums_columns) {
        (Style::Gpu, ..) => (
            [group_rows, group_columns, item_rows, item_columns, 1, element],
            [SIDE, SIDE, FEW, FEW, FIXED, FIXED],
        ),
        (Style::Cpu, _, false) => ([1, 1, strip, 8, 1, width], [FIXED, FIXED, LINE, FEW, FIXED, FEW]),
        (Style::Cpu, _, true) => {
            let (strip, tiles) = if sums_rows { (strip, 16) } else { ((2 * strip).min(1024), 32) };
            ([1, 1, strip, 8 / element, tiles * element, width], [FIXED, FIXED, LINE, FEW, SIDE, FEW])
        }
    };
    fn row_sums(shape: Shape, parts: usize) -> usize {
        shape.group_size() * shape.item_rows * parts
    }
    let memory = match (on.style, sums_columns) {
        (Style::Cpu, _) => usual.memory,
        (Style::Gpu, false) => row_sums,
        (Style::Gpu, true) => {
            |shape, parts| row_sums(shape, parts).max(shape.tile_columns() * (shape.group_rows + 1) * parts)
        }
    };
    let flags = [
        ("SUM_ROWS", sums_rows),
        ("SUM_COLUMNS", sums_columns),
        ("NVIDIA_ATOMICS", on.device.ptx_level >= Some((7, 0))),
        ("LAST_GROUP_FINISHES", on.device.groups_can_cooperate),
    ];
    let options = flags.map(|(name, flag)| (name, flag.into())).into();
    Description { options, shape, choices, memory, ..usual }
}

/// How groups share a matrix: each owns a section of the output, and walks one span of the input.
struct Walk {
    sections: usize,
    splits: usize,
    span: usize,
    /// Whether the last group of each section adds up its partial results, which saves a launch.
    finishes_itself: bool,
}

impl Walk {
    fn new(call: &Call, program: &Compiled, a: &Matrix, is_symmetric: bool) -> Self {
        let costs = &call.device().architecture.costs;
        let (rows, columns) = (program.strip(), program.shape.tile_columns());
        let (outputs, owned, inputs, pace) = match is_symmetric || a.transposed {
            true => (a.stored_columns, columns * program.shape.depth, a.stored_rows, rows),
            false => (a.stored_rows, rows, a.stored_columns, columns),
        };
        let sections = outputs.div_ceil(owned);
        let length = inputs.min((a.below + a.above).max(0) as usize + owned);

        // Partial results have to be added up, so a short walk stays whole, and sections that fill a GPU by
        // themselves are split less.
        let units = call.device().compute_units;
        let (groups_per_unit, least_span, longest_whole) = match call.style() {
            Style::Gpu if is_symmetric => (costs.streaming_groups, 2 * pace, 12 * pace),
            Style::Gpu => (costs.streaming_groups, if sections < units { 4 } else { 8 } * pace, 12 * pace),
            Style::Cpu => (4, (1 << 18) / owned.min(outputs), (1 << 19) / owned.min(outputs)),
        };
        let wanted = (units * groups_per_unit / sections).max(1);
        let finishes_itself = !is_symmetric && !program.is_plain && sections <= call.counters();
        let wanted =
            if finishes_itself { wanted.min(costs.partials_per_launch.div_ceil(owned)) } else { wanted };
        let span = if length <= longest_whole { length } else { length.div_ceil(wanted).max(least_span) };
        let span = span.min(LONGEST_SUM).next_multiple_of(pace);
        Self { sections, splits: length.div_ceil(span), span, finishes_itself }
    }

    /// Runs the walk into `count` partial results, and adds those up. False if there is no workspace.
    fn run_split(
        &self,
        call: &mut Call,
        program: &Compiled,
        count: usize,
        operands: Operands,
    ) -> Result<bool> {
        admit_walk(call, program, self.span)?;
        let bytes = count * operands.3.columns() * call.precision().value_bytes();
        call.with_workspace(bytes..=bytes, |call, Workspace { buffer, counters, .. }| {
            self.launch(call, program, count, operands, [buffer, counters])
        })
    }

    fn launch(
        &self,
        call: &mut Call,
        program: &Compiled,
        count: usize,
        (scalars, a, x, output): Operands,
        [buffer, counters]: [Mem; 2],
    ) -> Result<()> {
        let grid = Grid::moving(self.sections * self.splits, a.stored_elements());
        let counters = if self.finishes_itself { counters } else { Mem::NULL };
        let values: &[&dyn Bind] = &[&a, &x, &output, &scalars, &buffer, &counters, &self.splits, &self.span];
        if self.finishes_itself {
            return call.launch(program, grid, values);
        }
        call.launch_before_more(program, grid, values)?;
        combine(call, Partials { buffer, first: 0, count, size: output.columns(), step: 1 }, scalars, output)
    }
}

fn admit_walk(call: &Call, program: &Compiled, span: usize) -> Result<()> {
    const TURNS_PER_TILE: usize = 4;
    let side = program.strip().min(program.shape.tile_columns());
    call.device().admit_turns(span / side.max(1) * TURNS_PER_TILE)
}

type Operands<'a> = ([Scalar; 2], Matrix<'a>, Vector<'a>, Matrix<'a>);

/// Uses only the stored elements, whatever the view's mirror.
pub fn one_sided(call: &mut Call, scalars: [Scalar; 2], a: Matrix, x: Vector, output: Matrix) -> Result<()> {
    /// Up to here the usual strips make too few sections to keep a GPU busy.
    const SHORT_ROWS: usize = 768;
    let is_short = call.style() == Style::Gpu && a.stored_rows <= SHORT_ROWS;
    let program = call.program(match (a.transposed, is_short) {
        (true, _) => &TRANSPOSED,
        (false, true) => &SHORT,
        (false, false) => &PLAIN,
    })?;
    let walk = Walk::new(call, program, &a, false);
    if walk.splits > 1 && walk.run_split(call, program, walk.splits, (scalars, a, x, output))? {
        return Ok(());
    }
    let (length, [alpha, beta]) = (x.len.min(walk.splits * walk.span), scalars);
    if length > LONGEST_SUM && (call.precision() == Precision::Half || forbids_passes(beta, &output)?) {
        // The output cannot hold a part of a sum.
        let walk = Walk { finishes_itself: false, ..walk };
        let bytes = walk.splits * output.columns() * call.precision().value_bytes();
        return with_scratch(call, bytes..=bytes, |call, buffer, _| {
            walk.launch(call, program, walk.splits, (scalars, a, x, output), [buffer, Mem::NULL])
        });
    }
    if length > LONGEST_SUM {
        let halves = [(0..x.len / 2, beta), (x.len / 2..x.len, Scalar::ONE)];
        return halves.into_iter().try_for_each(|(part, beta)| {
            let (a, x) = (a.with_columns(part.clone()), x.slice(part));
            call.retrying(|call| one_sided(call, [alpha, beta], a, x, output))
        });
    }
    admit_walk(call, program, length)?;
    let grid = Grid::moving(walk.sections, a.stored_elements());
    call.launch(program, grid, &[&a, &x, &output, &scalars, &Mem::NULL, &Mem::NULL, &1usize, &x.len])
}

pub fn symmetric(
    call: &mut Call,
    [alpha, beta]: [Scalar; 2],
    a: Matrix,
    x: Vector,
    output: Matrix,
) -> Result<()> {
    fn reflected(a: Matrix) -> Matrix {
        if a.mirror == Mirror::Hermitian { a.adjoint() } else { a.transposed() }
    }
    let a = if a.transposed { reflected(a) } else { a };

    // Reading the triangle once takes a partial result for each section of columns, which a band does not repay.
    if a.bandwidth() >= x.len / 2 {
        let program = call.program(&SYMMETRIC)?;
        let walk = Walk::new(call, program, &Matrix { below: x.len as i64, ..a }, true);
        if walk.run_split(call, program, walk.splits + walk.sections, ([alpha, beta], a, x, output))? {
            return Ok(());
        }
    }
    // Two passes would round each sum to a half between them.
    if call.precision() == Precision::Half || forbids_passes(beta, &output)? {
        return thin(call, [alpha, beta], a, x, output);
    }
    one_sided(call, [alpha, beta], a, x, output)?;
    call.retrying(|call| one_sided(call, [alpha, Scalar::ONE], reflected(a).without_diagonal(), x, output))
}
