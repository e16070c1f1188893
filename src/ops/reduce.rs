//! The level-1 routines that give one number. Partial results go in the caller's scratch buffer, or else
//! in the workspace.

use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Target, WIDE, files};
use crate::model::{Style, Vector};
use crate::runtime::{Call, Grid};

/// A second launch costs about as much as this many elements. It also keeps the partial results well
/// within a scratch buffer as long as the vector.
const LEAST_GPU_SPAN: usize = 1 << 13;
/// Long enough to stream, and short enough that each running sum stays accurate.
const CPU_SPAN: usize = 1 << 17;
const GPU_GROUPS_PER_UNIT: usize = 32;
/// In the largest partial result.
const PARTIAL_REALS: usize = 3;

pub static DOT: Kernel = Kernel::new("dot", |on| reduction(on, files!("level1/dot")));
pub static SUM: Kernel = Kernel::new("asum", |on| reduction(on, files!("level1/sum")));
pub static NORM: Kernel = Kernel::new("nrm2", |on| reduction(on, files!("level1/norm")));
pub static LARGEST: Kernel = Kernel::new("iamax", |on| reduction(on, files!("level1/largest")));

fn reduction(on: Target, source: &'static str) -> Description {
    let usual = Description::new(
        on,
        c"reduce",
        &[WIDE, files!("level1/real_result"), source, files!("level1/reduce")],
    );
    match on.style {
        Style::Cpu => Description {
            shape: [1, 1, 4, 1, 1, on.width()],
            choices: [FIXED, FIXED, FEW, FIXED, FIXED, FEW],
            ..usual
        },
        Style::Gpu => Description {
            shape: [256, 1, 4, 1, 1, on.width()],
            choices: [LINE, FIXED, FEW, FIXED, FIXED, WIDTHS],
            memory: |shape, parts| PARTIAL_REALS * shape.group_size() * parts,
            ..usual
        },
    }
}

/// Bits of the variants of `kernels/level1/sum.cl` and `largest.cl`.
const SIGNED: usize = 1;
const NEGATED: usize = 2;
const COUNTS_FROM_ONE: usize = 4;

/// Where a reduction's number goes, and the caller's scratch buffer if there is one.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub result: Vector<'a>,
    pub scratch: Option<Mem<'a>>,
}

/// The element that is looked for. Complex numbers are always compared by `|re| + |im|`.
#[derive(Clone, Copy, Debug)]
pub struct Extreme {
    pub is_smallest: bool,
    pub is_signed: bool,
}

fn reduce(
    call: &mut Call,
    kernel: &'static Kernel,
    variant: usize,
    [x, y]: [Vector; 2],
    to: Destination,
) -> Result<()> {
    let (program, Vector { buffer: result, offset, .. }) = (call.program(kernel)?, to.result);
    let span = match call.style() {
        Style::Cpu => CPU_SPAN,
        Style::Gpu if x.len <= 2 * LEAST_GPU_SPAN => 2 * LEAST_GPU_SPAN,
        Style::Gpu => x.len.div_ceil(call.device().compute_units * GPU_GROUPS_PER_UNIT).max(LEAST_GPU_SPAN),
    }
    .next_multiple_of(program.strip());
    let (groups, lone_group) = (x.len.div_ceil(span), Grid::in_one_piece(1));
    let admit = |call: &Call, span: usize| call.device().admit_turns(2 * span / program.strip());
    let in_two_steps = |call: &mut Call, partials: Mem| {
        admit(call, span)?;
        call.launch_before_more(
            program,
            Grid::moving(groups, 2 * x.len),
            &[&x, &y, &variant, &span, &partials, &0usize, &result, &offset],
        )?;
        call.launch(program, lone_group, &[&x, &y, &variant, &span, &partials, &groups, &result, &offset])
    };
    if groups > 1 {
        if let Some(scratch) = to.scratch {
            return in_two_steps(call, scratch);
        }
        let bytes = groups * PARTIAL_REALS * call.precision().real_bytes();
        if call.with_workspace(bytes..=bytes, |call, workspace| in_two_steps(call, workspace.buffer))? {
            return Ok(());
        }
    }
    admit(call, x.len)?;
    // A GPU's group has enough running sums for any length.
    let span = if call.style() == Style::Cpu { span } else { x.len };
    // A lone group has no partial results, so any buffer will do for them.
    call.launch(program, lone_group, &[&x, &y, &variant, &span, &result, &0usize, &result, &offset])
}

pub fn dot(call: &mut Call, x: Vector, y: Vector, to: Destination) -> Result<()> {
    reduce(call, &DOT, x.conjugated.into(), [x, y], to)
}

pub fn norm(call: &mut Call, x: Vector, to: Destination) -> Result<()> {
    reduce(call, &NORM, 0, [x, x], to)
}

pub fn sum(call: &mut Call, x: Vector, to: Destination) -> Result<()> {
    reduce(call, &SUM, SIGNED, [x, x], to)
}

pub fn sum_of_magnitudes(call: &mut Call, x: Vector, to: Destination) -> Result<()> {
    reduce(call, &SUM, 0, [x, x], to)
}

pub fn index_of(
    call: &mut Call,
    extreme: Extreme,
    counts_from_one: bool,
    x: Vector,
    to: Destination,
) -> Result<()> {
    let bits =
        [(extreme.is_signed, SIGNED), (extreme.is_smallest, NEGATED), (counts_from_one, COUNTS_FROM_ONE)];
    reduce(call, &LARGEST, bits.into_iter().map(|(is_set, bit)| usize::from(is_set) * bit).sum(), [x, x], to)
}
