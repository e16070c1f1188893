//! Tridiagonalisation by reflectors. A column takes two stages, and a panel of them one gemm.

use super::COMMON;
use super::copies::{COPIES, load_triangle};
use super::resident::Resident;
use super::tasks::{self, GRAIN, Stages, TASKS, Words};
use super::tiling::Tiling;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Scalar, Stack, Style, Triangle};
use crate::ops::solvers::REFLECTOR;
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::{STACK, gemm};
use crate::runtime::Call;

/// The most reflectors in a panel. The kernel's depth is how many it takes.
pub const PANEL: usize = 32;
/// The columns of the work after the matrix's own, as in `reduction/work.cl`.
const LEFT: usize = 1;
const RIGHT: usize = LEFT + 2 * PANEL;
const TAUS: usize = RIGHT + 2 * PANEL + 1;
const SUMS: usize = TAUS + 4;
pub const WORK: &str = files!("solvers/eigen/reduction/work");

pub static REDUCTION: Kernel = Kernel::new("eigen_reduction", |on| {
    let multiply = match on.style {
        Style::Cpu => files!("solvers/eigen/reduction/multiply_cpu"),
        Style::Gpu => files!("solvers/eigen/reduction/multiply_gpu"),
    };
    let end = files!("solvers/eigen/reduction/advance", "solvers/eigen/reduction/reduce");
    let sources = [WIDE, STACK, COMMON, REFLECTOR, TASKS, WORK, multiply, end];
    // Each reflector needs four elements of local memory, and they may have half of it.
    let depth = (on.device.local_bytes / 8 / on.precision.value_bytes()).clamp(1, PANEL);
    let columns_on_cpu = if on.has_many_registers() { 8 } else { 4 } / on.precision.parts();
    let description = Description {
        options: [tasks::options(on), vec![("PANEL", PANEL)]].concat(),
        shape: match on.style {
            Style::Gpu => [32, 8, on.by_size([2, 4, 4]), 4, depth, on.width()],
            Style::Cpu => [1, 1, 2, columns_on_cpu, depth, on.width()],
        },
        memory: |shape, parts| {
            let columns = 8 * shape.group_columns * (shape.group_rows + 1);
            let exchange = columns.max(shape.group_size() * shape.item_rows * shape.width);
            exchange + (2 * shape.width + 4) * shape.group_size() + (4 * shape.depth + 2) * parts + 1
        },
        shrunk: Shape::with_half_the_items,
        ..Description::new(on, c"reduce", &sources).without_half(on)
    };
    description.with_register_limit(128)
});

/// The tridiagonalisation of matrices of one order.
pub struct Reduction {
    order: usize,
    depth: usize,
    sums: usize,
    resident: Resident,
}

impl Reduction {
    /// For at most `count` at a time.
    pub fn new(call: &Call, order: usize, count: usize) -> Result<Self> {
        call.program(&COPIES)?;
        let resident = Resident::new(call, order);
        if resident.members(call, order, count).is_none() {
            let (program, largest) = (call.program(&REDUCTION)?, Tiling::new(call, order, usize::MAX));
            let strips = largest.height.div_ceil(program.strip())
                * largest.width.div_ceil(program.shape.tile_columns());
            call.device().admit_turns((4 * strips).max(order / program.group_size))?;
        }
        let depth = call.expected_shape(&REDUCTION).depth;
        Ok(Self { order, depth, sums: Tiling::most_sums(call, order), resident })
    }

    fn rows(&self) -> usize {
        self.order.next_multiple_of(GRAIN).max(2 * PANEL)
    }

    pub fn parts(&self, call: &Call) -> [Part; 2] {
        [Part::values(self.rows(), self.rows() + SUMS + self.sums), self.resident.part(call)]
    }

    /// Writes the `bands` of `lower / 2^exponents`. Returns the reflectors and their taus, for the rows after the first.
    pub fn run<'a>(
        &self,
        call: &mut Call,
        lower: Stack,
        exponents: Stack,
        parts @ [work, _]: [Stack<'a>; 2],
        bands: [Stack; 2],
    ) -> Result<[Stack<'a>; 2]> {
        let (order, rows) = (self.order, self.rows());
        load_triangle(call, lower, exponents, work, bands[0])?;
        for first in (0..order - 1).step_by(self.depth) {
            if self.resident.finish(call, first, parts, bands)? {
                break;
            }
            let end = (first + self.depth).min(order - 1);
            self.clear_columns(call, first, end, work, bands)?;
            if end < order - 1 {
                let [left, right] =
                    [LEFT, RIGHT].map(|at| work.submatrix(end..order, rows + at..rows + at + 2 * self.depth));
                let rest = work.submatrix(end..order, end..order).triangle(Triangle::Lower);
                gemm(call, Scalar::MINUS_ONE, left, right.adjoint(), Scalar::ONE, rest)?;
            }
        }
        Ok([
            work.submatrix(1..order, 0..order - 1),
            work.submatrix(0..order - 1, rows + TAUS..rows + TAUS + 1),
        ])
    }

    fn clear_columns(
        &self,
        call: &mut Call,
        first: usize,
        end: usize,
        work: Stack,
        [diagonal, beside]: [Stack; 2],
    ) -> Result<()> {
        let origin = first / GRAIN * GRAIN;
        let tiling @ Tiling { height, width, team, .. } = Tiling::new(call, self.order - origin, work.count);
        let live = self.rows() - origin;
        let span = match call.style() {
            Style::Cpu => height,
            Style::Gpu => live.div_ceil(team).next_multiple_of(GRAIN).min(64 * GRAIN),
        };
        // `Panel` in `reduction/work.cl`.
        let panel =
            Words([self.order, first + 1, origin, height, width, tiling.bands(), tiling.tiles(), span]);
        let tasks = [tiling.tiles(), live.div_ceil(span)];
        let stages =
            Stages { stages: 2 * (end - first), tasks, elements: live * live / 2, count: work.count, team };
        stages.run(call, &REDUCTION, &[&work, &panel, &diagonal, &beside])
    }
}
