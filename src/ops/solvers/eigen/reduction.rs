//! Tridiagonalisation by reflectors. A column takes two launches, and a panel of them one gemm.

use super::{COMMON, REFLECT};
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Scalar, Stack, Style, Triangle};
use crate::ops::solvers::scaling::EXPONENT;
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::{STACK, gemm};
use crate::runtime::{Bind, Binder, Call, Grid};

/// The most reflectors in a panel.
const PANEL: usize = 32;
/// The columns of the work after the matrix's own, as in `reduction/work.cl`.
const LEFT: usize = 1;
const RIGHT: usize = LEFT + 2 * PANEL;
const TAUS: usize = RIGHT + 2 * PANEL + 1;
const SUMS: usize = TAUS + 3;

pub static REDUCTION: Kernel = Kernel::new("eigen_reduction", |on| {
    let own = files!(
        "solvers/eigen/reduction/work",
        "solvers/eigen/reduction/copies",
        "solvers/eigen/reduction/multiply",
        "solvers/eigen/reduction/advance"
    );
    let parts = on.precision.parts();
    let description = Description {
        options: vec![("PANEL", PANEL), ("GRAIN", grain(on.style))],
        shape: match on.style {
            Style::Gpu => [32, 8, 2, on.by_size([8, 8, 4]), 1, parts],
            Style::Cpu => [1, 1, 2, if on.has_many_registers() { 8 } else { 4 } / parts, 1, on.width()],
        },
        memory: |shape, parts| {
            let exchange =
                (shape.group_rows + 1) * shape.tile_columns().max(shape.group_columns * shape.item_rows);
            exchange.max(4 * PANEL + 2 * shape.group_size()) * parts + 4 * shape.group_size()
        },
        shrunk: Shape::with_half_the_items,
        ..Description::new(on, c"multiply", &[WIDE, STACK, EXPONENT, COMMON, REFLECT, own]).without_half(on)
    };
    let entries = [c"advance", c"load_triangle", c"widen", c"reduce_panel"];
    description.with_register_limit(128).with_entries(&entries[..if on.is_gpu_style() { 3 } else { 4 }])
});

/// A multiple of every strip and slab of the kernels.
fn grain(style: Style) -> usize {
    if style == Style::Gpu { 64 } else { 32 }
}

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

/// How matrices of one order are shared among groups.
pub struct Reduction {
    order: usize,
    grain: usize,
    /// The rows of tiles that fill the device.
    tiles: usize,
    least_tile: usize,
    most_tile: usize,
    /// Up to so many rows, a core is quicker by itself than with a launch for every step.
    alone: usize,
}

impl Reduction {
    pub fn new(call: &Call, order: usize, count: usize) -> Result<Self> {
        /// Every group of the next launch adds up a part from each tile.
        const MOST_TILES: usize = 32;
        let (program, units) = (call.program(&REDUCTION)?, call.device().compute_units);
        let (groups, least_tile, most_tile, alone) = match call.style() {
            Style::Gpu => (8 * units, 64, 512, 0),
            Style::Cpu => (
                if count >= units { 1 } else { 4 * units },
                128,
                2048,
                call.target().by_size([640, 512, 320]),
            ),
        };
        let tiles = (2 * groups / count).isqrt().clamp(1, MOST_TILES);
        let (tile, shape) = (order.div_ceil(tiles).clamp(least_tile, most_tile), program.shape);
        let blocks = tile.div_ceil(program.strip()) * tile.div_ceil(shape.tile_columns());
        call.device().admit_turns((4 * blocks).max(order / program.group_size))?;
        Ok(Self { order, grain: grain(call.style()), tiles, least_tile, most_tile, alone })
    }

    fn rows(&self) -> usize {
        self.order.next_multiple_of(self.grain).max(2 * PANEL)
    }

    pub fn part(&self) -> Part {
        let tiles =
            self.tiles.max(self.order.div_ceil(self.most_tile)).min(self.order.div_ceil(self.least_tile));
        Part::values(self.rows(), self.rows() + SUMS + tiles + 1)
    }

    fn step(&self, head: usize, held: usize) -> Step {
        let origin = head / self.grain * self.grain;
        let live = self.order - origin;
        let tiles = if live <= self.alone { 1 } else { self.tiles };
        let tile = live.div_ceil(tiles).next_multiple_of(self.grain).clamp(self.least_tile, self.most_tile);
        Step { order: self.order, head, held, origin, tile, tiles: live.div_ceil(tile) }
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
        for first in (0..order - 1).step_by(PANEL) {
            let end = (first + PANEL).min(order - 1);
            self.clear_columns(call, first, end, work, bands)?;
            if end < order - 1 {
                let [left, right] =
                    [LEFT, RIGHT].map(|at| work.submatrix(end..order, rows + at..rows + at + 2 * PANEL));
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
        let (count, start) = (work.count, self.step(first + 1, 0));
        let triangles = (self.order - start.origin).pow(2) / 2 * count;
        if call.style() == Style::Cpu && start.tiles == 1 {
            return call.with_entry(&REDUCTION, c"reduce_panel", |call, program| {
                let grid = Grid::moving(count, triangles * PANEL);
                call.launch_before_more(program, grid, &[&work, &start, &diagonal, &beside, &(end + 1)])
            });
        }
        (first..end).map(|column| self.step(column + 1, column - first)).try_for_each(|step| {
            call.with_entry(&REDUCTION, c"multiply", |call, program| {
                let groups = step.tiles * (step.tiles + 3) / 2;
                call.launch_before_more(program, Grid::moving(groups * count, triangles), &[&work, &step])
            })?;
            let (live, span) =
                (self.rows() - step.origin, if call.style() == Style::Cpu { step.tile } else { 32 });
            call.with_entry(&REDUCTION, c"advance", |call, program| {
                let grid = Grid::moving(
                    live.div_ceil(span) * count,
                    live * (2 * step.held + step.tiles + 8) * count,
                );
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
