//! Tridiagonalisation by reflectors. A column takes two launches, and a panel of them one gemm.

use super::COMMON;
use super::tiling::{Tiling, grain};
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Scalar, Stack, Style, Triangle};
use crate::ops::solvers::REFLECTOR;
use crate::ops::solvers::scaling::EXPONENT;
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::{STACK, gemm};
use crate::runtime::{Bind, Binder, Call, Grid};

/// The most reflectors in a panel. The kernel's depth is how many it takes.
const PANEL: usize = 32;
/// The columns of the work after the matrix's own, as in `reduction/work.cl`.
const LEFT: usize = 1;
const RIGHT: usize = LEFT + 2 * PANEL;
const TAUS: usize = RIGHT + 2 * PANEL + 1;
const SUMS: usize = TAUS + 3;
/// The rows that a GPU's group advances.
const ROWS_ABREAST: usize = 32;

pub static REDUCTION: Kernel = Kernel::new("eigen_reduction", |on| {
    let own = files!(
        "solvers/eigen/reduction/work",
        "solvers/eigen/reduction/copies",
        "solvers/eigen/reduction/multiply",
        "solvers/eigen/reduction/advance"
    );
    let parts = on.precision.parts();
    // Each reflector needs four elements of local memory, and they may have half of it.
    let depth = (on.device.local_bytes / 8 / on.precision.value_bytes()).clamp(1, PANEL);
    let description = Description {
        options: vec![("PANEL", PANEL), ("GRAIN", grain(on.style))],
        shape: match on.style {
            Style::Gpu => [32, 8, 2, on.by_size([8, 8, 4]), depth, parts],
            Style::Cpu => [1, 1, 2, if on.has_many_registers() { 8 } else { 4 } / parts, depth, on.width()],
        },
        memory: |shape, parts| {
            let exchange =
                (shape.group_rows + 1) * shape.tile_columns().max(shape.group_columns * shape.item_rows);
            exchange.max(4 * shape.depth + 2 * shape.group_size()) * parts + 4 * shape.group_size()
        },
        shrunk: Shape::with_half_the_items,
        ..Description::new(on, c"multiply", &[WIDE, STACK, EXPONENT, COMMON, REFLECTOR, own]).without_half(on)
    };
    let entries = [c"advance", c"load_triangle", c"widen", c"reduce_panel"];
    description.with_register_limit(128).with_entries(&entries[..if on.is_gpu_style() { 3 } else { 4 }])
});

/// `Step` in `reduction/work.cl`.
#[derive(Clone, Copy)]
struct Step {
    order: usize,
    head: usize,
    held: usize,
    origin: usize,
    tile: usize,
    tiles: usize,
}

impl Bind for Step {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        let Self { order, head, held, origin, tile, tiles } = *self;
        binder.words(&[order, head, held, origin, tile, tiles].map(|word| word as i64))
    }
}

/// The tridiagonalisation of matrices of one order.
pub struct Reduction {
    order: usize,
    depth: usize,
    tiling: Tiling,
}

impl Reduction {
    pub fn new(call: &Call, order: usize) -> Result<Self> {
        let (program, tiling) = (call.program(&REDUCTION)?, Tiling::new(call));
        let tile = tiling.longest_side(order);
        let strips = tile.div_ceil(program.strip()) * tile.div_ceil(program.shape.tile_columns());
        call.device().admit_turns((4 * strips).max(order / program.group_size))?;
        Ok(Self { order, depth: program.shape.depth, tiling })
    }

    fn rows(&self) -> usize {
        self.order.next_multiple_of(self.tiling.grain).max(2 * PANEL)
    }

    pub fn part(&self) -> Part {
        Part::values(self.rows(), self.rows() + SUMS + self.tiling.most_tiles(self.order) + 1)
    }

    fn step(&self, head: usize, held: usize, count: usize) -> Step {
        let origin = head / self.tiling.grain * self.tiling.grain;
        let tile = self.tiling.side(self.order - origin, count);
        Step { order: self.order, head, held, origin, tile, tiles: (self.order - origin).div_ceil(tile) }
    }

    /// Writes the `bands` of `lower / 2^exponents`. Returns the reflectors and their taus, for the rows after the first.
    pub fn run<'a>(
        &self,
        call: &mut Call,
        lower: Stack,
        exponents: Stack,
        work: Stack<'a>,
        bands: [Stack; 2],
    ) -> Result<[Stack<'a>; 2]> {
        let (order, rows) = (self.order, self.rows());
        call.with_entry(&REDUCTION, c"load_triangle", |call, program| {
            let grid = Grid::moving(rows * work.count, 2 * lower.elements());
            call.launch_before_more(program, grid, &[&lower, &exponents, &work, &bands[0]])
        })?;
        for first in (0..order - 1).step_by(self.depth) {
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
        let (count, start) = (work.count, self.step(first + 1, 0, work.count));
        let triangles = (self.order - start.origin).pow(2) / 2 * count;
        if call.style() == Style::Cpu && start.tiles == 1 {
            return call.with_entry(&REDUCTION, c"reduce_panel", |call, program| {
                let grid = Grid::moving(count, triangles * self.depth);
                call.launch_before_more(program, grid, &[&work, &start, &diagonal, &beside, &(end + 1)])
            });
        }
        (first..end).map(|column| self.step(column + 1, column - first, count)).try_for_each(|step| {
            call.with_entry(&REDUCTION, c"multiply", |call, program| {
                let groups = step.tiles * (step.tiles + 3) / 2;
                call.launch_before_more(program, Grid::moving(groups * count, triangles), &[&work, &step])
            })?;
            let span = if call.style() == Style::Cpu { step.tile } else { ROWS_ABREAST };
            let live = self.rows() - step.origin;
            let elements = live * (2 * step.held + step.tiles) * count;
            call.with_entry(&REDUCTION, c"advance", |call, program| {
                let grid = Grid::moving(live.div_ceil(span) * count, elements);
                call.launch_before_more(program, grid, &[&work, &step, &diagonal, &beside, &span])
            })
        })
    }
}

/// Copies real matrices to `to`, whose storage has the layout of `from`.
pub fn widen(call: &mut Call, from: Stack, to: Stack) -> Result<()> {
    let to = if to.first.transposed { to.transposed() } else { to };
    call.with_entry(&REDUCTION, c"widen", |call, program| {
        call.launch(program, Grid::moving(to.columns() * to.count, 2 * to.elements()), &[&from, &to])
    })
}
