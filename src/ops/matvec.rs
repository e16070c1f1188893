//! Matrix times vector, for every storage and structure.

use super::combine::{Partials, combine, scale_output, sharers};
use super::{copy, strip};
use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::model::{Matrix, Mirror, Scalar, Style, Vector};
use crate::runtime::{Argument, Call, Compiled, Workspace};

/// Less than a GPU's tile is wide.
const FEW_TERMS: usize = 24;

/// `y = alpha * a * x + beta * y`.
pub fn matvec(call: &mut Call, alpha: Scalar, a: Matrix, x: Vector, beta: Scalar, y: Vector) -> Result<()> {
    let output = Matrix::from_row(y);
    if alpha == Scalar::ZERO {
        scale_output(call, beta, output)
    } else if is_short_transposed(call, &a) {
        short_transposed(call, [alpha, beta], a, x, output)
    } else if is_thin(call, &a) {
        thin(call, [alpha, beta], a, x, output)
    } else if a.mirror == Mirror::Zeros {
        one_sided(call, [alpha, beta], a, x, output)
    } else {
        symmetric(call, [alpha, beta], a, x, output)
    }
}

/// `x = a * x`.
pub fn triangular_matvec(call: &mut Call, a: Matrix, x: Vector, scratch: Mem) -> Result<()> {
    let original = Vector::new(scratch, 0, x.len, 1);
    copy(call, x, original)?;
    matvec(call, Scalar::ONE, a, original, Scalar::ZERO, x)
}

/// Whether each sum runs down a dense column of a few of a CPU's vectors.
fn is_short_transposed(call: &Call, a: &Matrix) -> bool {
    let most_rows =
        || call.expected_shape(Kernel::MatvecShortTransposed).tile_rows() / call.precision().parts();
    call.style() == Style::Cpu && a.transposed && a.is_dense() && a.stored_rows <= most_rows()
}

fn short_transposed(
    call: &mut Call,
    scalars: [Scalar; 2],
    a: Matrix,
    x: Vector,
    output: Matrix,
) -> Result<()> {
    let program = call.program(Kernel::MatvecShortTransposed)?;
    let columns = program.shape.depth * program.shape.width / call.precision().parts();
    call.launch(program, a.stored_columns.div_ceil(columns), &[&a, &x, &output, &scalars])
}

/// The most terms in any sum.
fn terms(a: &Matrix) -> usize {
    let diagonals =
        if a.mirror == Mirror::Zeros { (a.below + a.above + 1) as usize } else { 2 * a.bandwidth() + 1 };
    diagonals.min(a.columns())
}

/// Whether the columns are too short for a tile or a vector, or the whole too small for two launches.
fn is_thin(call: &Call, a: &Matrix) -> bool {
    const SMALL_SIDE: usize = 1100;
    match call.style() {
        Style::Gpu => {
            terms(a) <= FEW_TERMS
                || (terms(a) <= SMALL_SIDE && a.rows() * terms(a) <= SMALL_SIDE * SMALL_SIDE)
        }
        Style::Cpu => terms(a) <= 8 && (a.transposed || terms(a) < a.columns()),
    }
}

fn thin(call: &mut Call, scalars: [Scalar; 2], a: Matrix, x: Vector, output: Matrix) -> Result<()> {
    let program = call.program(Kernel::MatvecThin)?;
    // Sharing a few terms gains nothing, unless it makes neighbours read neighbours.
    let sharers = if terms(&a) <= FEW_TERMS && !a.transposed { 1 } else { sharers(program, terms(&a)) };
    let groups = a.rows().div_ceil(program.group_size / sharers * program.shape.item_rows);
    call.launch(program, groups, &[&a, &x, &output, &scalars, &sharers])
}

/// How groups share a matrix: each owns a block of the output, and walks one span of the input.
struct Walk {
    blocks: usize,
    splits: usize,
    span: usize,
    /// Whether the last group of each block adds up its partial results, which saves a launch.
    finishes_itself: bool,
}

impl Walk {
    fn new(call: &Call, program: &Compiled, a: &Matrix, is_symmetric: bool) -> Self {
        /// One group adds this many partial results in less time than a launch takes.
        const MOST_PARTIALS: usize = 8192;

        let (rows, columns) = (strip(call, program), program.shape.tile_columns());
        let (outputs, owned, inputs, pace) = match is_symmetric || a.transposed {
            true => (a.stored_columns, columns * program.shape.depth, a.stored_rows, rows),
            false => (a.stored_rows, rows, a.stored_columns, columns),
        };
        let blocks = outputs.div_ceil(owned);
        let length = inputs.min((a.below + a.above).max(0) as usize + owned);

        // Partial results have to be added up, so a short walk stays whole, and blocks that fill a GPU by
        // themselves are split less.
        let units = call.device().compute_units;
        let (groups_per_unit, least_span, longest_whole) = match call.style() {
            Style::Gpu if is_symmetric => (24, 2 * pace, 12 * pace),
            Style::Gpu => (24, if blocks < units { 4 } else { 8 } * pace, 12 * pace),
            Style::Cpu => (4, (1 << 18) / owned.min(outputs), (1 << 19) / owned.min(outputs)),
        };
        let wanted = (units * groups_per_unit / blocks).max(1);
        let finishes_itself = !is_symmetric && blocks <= call.counters();
        let wanted = if finishes_itself { wanted.min(MOST_PARTIALS.div_ceil(owned)) } else { wanted };
        let span = if length <= longest_whole { length } else { length.div_ceil(wanted).max(least_span) };
        let span = span.next_multiple_of(pace);
        Self { blocks, splits: length.div_ceil(span), span, finishes_itself }
    }

    /// Runs the walk into `count` partial results, and adds those up. False if there is no workspace.
    fn run_split(
        &self,
        call: &mut Call,
        program: &Compiled,
        count: usize,
        operands: Operands,
    ) -> Result<bool> {
        let (scalars, a, x, output) = operands;
        let size = output.columns();
        let bytes = count * size * call.precision().value_bytes();
        call.with_workspace(bytes..=bytes, |call, Workspace { buffer, counters, .. }| {
            let (groups, counters) =
                (self.blocks * self.splits, if self.finishes_itself { counters } else { Mem::NULL });
            let arguments: &[&dyn Argument] =
                &[&a, &x, &output, &scalars, &buffer, &counters, &self.splits, &self.span];
            if self.finishes_itself {
                return call.launch(program, groups, arguments);
            }
            call.launch_before_more(program, groups, arguments)?;
            combine(call, Partials { buffer, count, size, step: 1 }, scalars, output)
        })
    }
}

type Operands = ([Scalar; 2], Matrix, Vector, Matrix);

/// Uses only the stored elements, whatever the view's mirror.
fn one_sided(call: &mut Call, scalars: [Scalar; 2], a: Matrix, x: Vector, output: Matrix) -> Result<()> {
    /// Up to here the usual strips make too few blocks to keep a GPU busy.
    const SHORT_ROWS: usize = 768;
    let is_short = call.style() == Style::Gpu && a.stored_rows <= SHORT_ROWS;
    let program = call.program(match (a.transposed, is_short) {
        (true, _) => Kernel::MatvecTransposed,
        (false, true) => Kernel::MatvecShort,
        (false, false) => Kernel::Matvec,
    })?;
    let walk = Walk::new(call, program, &a, false);
    if walk.splits > 1 && walk.run_split(call, program, walk.splits, (scalars, a, x, output))? {
        return Ok(());
    }
    call.launch(program, walk.blocks, &[&a, &x, &output, &scalars, &Mem::NULL, &Mem::NULL, &1usize, &x.len])
}

fn symmetric(
    call: &mut Call,
    [alpha, beta]: [Scalar; 2],
    a: Matrix,
    x: Vector,
    output: Matrix,
) -> Result<()> {
    let reflected = |a: Matrix| if a.mirror == Mirror::Hermitian { a.adjoint() } else { a.transposed() };
    let a = if a.transposed { reflected(a) } else { a };

    // Reading the triangle once takes a partial result for each block of columns, which a band does not repay.
    if a.bandwidth() >= x.len / 2 {
        let program = call.program(Kernel::MatvecSymmetric)?;
        let walk = Walk::new(call, program, &Matrix { below: x.len as i64, ..a }, true);
        if walk.run_split(call, program, walk.splits + walk.blocks, ([alpha, beta], a, x, output))? {
            return Ok(());
        }
    }
    one_sided(call, [alpha, beta], a, x, output)?;
    one_sided(call, [alpha, Scalar::ONE], reflected(a).without_diagonal(), x, output)
}
