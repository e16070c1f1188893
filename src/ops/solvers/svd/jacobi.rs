//! The whole SVD of small matrices, in one launch.

use super::Sides;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, files};
use crate::model::{Stack, Style};
use crate::ops::solvers::scaling::EXPONENT;
use crate::ops::solvers::{NUMBERS, REFLECTOR};
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Grid};

/// A matrix fails after so many sweeps and one for each column. Steeply graded rows take about a third of that.
const SPARE_SWEEPS: usize = 30;
/// Enough for a matrix of order 3 for each of a GPU's work-items.
const NOTES_PER_DEPTH: usize = 6;
/// A work-item adds up a whole column by itself.
const MOST_ROWS: usize = 256;

pub static JACOBI: Kernel = Kernel::new("svd_jacobi", |on| {
    let parts = on.precision.parts();
    let memory = |shape: Shape, parts: usize| {
        vectors_in(shape, parts) * shape.width + NOTES_PER_DEPTH * shape.depth * (parts + 2) + 1
    };
    let shape = match on.style {
        Style::Cpu => [1, 1, 1, 1, 64, on.width()],
        Style::Gpu => {
            let room = on.device.local_bytes / on.precision.real_bytes();
            let shapes = [32, 24, 16, 8, 4].map(|order| [64, 1, 1, 1, order, parts]);
            let fitting = shapes.into_iter().find(|&shape| memory(Shape::from_values(shape), parts) <= room);
            fitting.unwrap_or([64, 1, 1, 1, 2, parts])
        }
    };
    let own = files!(
        "solvers/svd/jacobi/team",
        "solvers/svd/jacobi/rotations",
        "solvers/svd/jacobi/basis",
        "solvers/svd/jacobi/jacobi"
    );
    let sources = [files!("common/wide"), STACK, NUMBERS, REFLECTOR, EXPONENT, own];
    Description {
        shape,
        memory,
        options: vec![("SPARE_SWEEPS", SPARE_SWEEPS), ("NOTES_PER_DEPTH", NOTES_PER_DEPTH)],
        shrunk: Shape::with_half_the_items,
        ..Description::new(on, c"jacobi", &sources).without_half(on)
    }
});

fn vectors_in(shape: Shape, parts: usize) -> usize {
    shape.depth * (2 * shape.depth * parts / shape.width + 1)
}

/// How matrices lie in a group's memory.
struct Layout {
    /// Vectors from one column to the next.
    pitch: usize,
    /// Matrices in a group, which is a power of two.
    teams: usize,
    /// The most that a work-item's loops take.
    turns: usize,
}

impl Layout {
    /// `left` and `right` are the columns of each side.
    fn new(call: &Call, shape: Shape, [m, n]: [usize; 2], [left, right]: [usize; 2]) -> Option<Self> {
        let parts = call.precision().parts();
        let [top, bottom] = [m, right].map(|rows| rows.div_ceil(shape.width / parts));
        // An odd pitch keeps a GPU's columns in different banks.
        let pitch = (top + bottom) | usize::from(call.style() == Style::Gpu);
        let room = vectors_in(shape, parts) / pitch / n.max(left);
        let most = room.min(NOTES_PER_DEPTH * shape.depth / n).min(shape.group_size());
        let teams = 1 << most.checked_ilog2().filter(|_| m <= MOST_ROWS)?;
        let (members, pairs) = (shape.group_size() / teams, n / 2);
        let round = pairs.div_ceil(members) * (top + 1) + pairs * (pitch.div_ceil(members) + 1);
        let basis = 3 * n * (left.div_ceil(members) + 2) * top;
        Some(Self { pitch, teams, turns: (SPARE_SWEEPS + n) * n * round + basis })
    }
}

/// Whether the kernel can take a matrix that is not wide, with so many columns on each side.
pub fn fits(call: &Call, sizes: [usize; 2], sides: [usize; 2]) -> bool {
    let layout = Layout::new(call, call.expected_shape(&JACOBI), sizes, sides);
    layout.is_some_and(|layout| call.device().allows_turns(layout.turns))
}

/// What becomes of `info` on success.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Info {
    Written,
    Kept,
}

/// For matrices that [`fits`] has accepted.
pub fn decompose(
    call: &mut Call,
    a: Stack,
    values: Stack,
    sides: Sides,
    info: Stack,
    on_success: Info,
) -> Result<()> {
    const USUAL_SWEEPS: usize = 10;
    let [left, right] = sides.map(|side| side.unwrap_or(a.with_columns(0..0)));
    call.with_entry(&JACOBI, c"jacobi", |call, program| {
        let layout =
            Layout::new(call, program.shape, [a.rows(), a.columns()], [left.columns(), right.columns()]);
        let Layout { pitch, teams, turns } = layout.expect("a simpler form has the same memory");
        call.device().admit_turns(turns)?;
        let teams = teams.min(a.count.next_power_of_two());
        let products = (USUAL_SWEEPS * 6 * a.columns()) as f64 * a.elements() as f64;
        let keeps_info = usize::from(on_success == Info::Kept);
        let grid = Grid::multiplying(a.count.div_ceil(teams), products);
        call.launch(
            program,
            grid,
            &[&a, &values, &left, &right, &info, &a.count, &teams, &pitch, &keeps_info],
        )
    })
}
