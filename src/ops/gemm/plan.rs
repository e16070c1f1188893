//! How one kernel's groups share a task, and the workspace that they need.

use super::task::Task;
use crate::error::Result;
use crate::kernel::{Kernel, Shape, Source};
use crate::model::{Engine, Matrix, Precision, Style};
use crate::runtime::{Argument, Arguments, Call};

/// The alignment of each region of the workspace.
const ALIGNMENT: usize = 256;

/// Sizes are in elements. `Plan` in `kernels/gemm/job.cl` is the other side.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub kernel: Kernel,
    pub shape: Shape,
    style: Style,
    precision: Precision,
    pub tile_rows: usize,
    pub tile_columns: usize,
    pub tiles_down: usize,
    pub tiles_across: usize,
    depth: usize,
    pub splits: usize,
    span: usize,
    products: usize,
    strides: [usize; 3],
}

impl Plan {
    /// A plan that leaves the depth whole.
    pub fn new(call: &Call, task: &Task, kernel: Kernel, shape: Shape) -> Self {
        let (precision, style) = (call.precision(), kernel.style_in(call.style()));
        let (tile_rows, tile_columns) = match style {
            Style::Gpu => (shape.tile_rows() / precision.parts(), shape.tile_columns()),
            Style::Cpu => cpu_tile(call, task, shape),
        };
        Self {
            kernel,
            shape,
            style,
            precision,
            tile_rows,
            tile_columns,
            tiles_down: task.rows().div_ceil(tile_rows),
            tiles_across: task.columns().div_ceil(tile_columns),
            depth: task.depth(),
            splits: 1,
            span: task.depth(),
            products: task.count,
            strides: task.strides,
        }
    }

    /// Cuts the depth into at most `splits` parts of whole steps.
    pub fn split(self, splits: usize) -> Self {
        let span = self.depth.div_ceil(splits).max(1).next_multiple_of(self.step());
        Self { splits: self.depth.div_ceil(span).max(1), span, ..self }
    }

    fn step(&self) -> usize {
        self.shape.depth / self.precision.parts()
    }

    pub fn steps_per_group(&self) -> usize {
        self.span.div_ceil(self.step())
    }

    pub fn groups(&self) -> usize {
        self.tiles_down * self.tiles_across * self.splits * self.products
    }

    /// Whether no group writes what another has yet to read, when C is also an operand.
    pub fn is_safe_in_place(&self, task: &Task) -> bool {
        let spans_triangle = |lines: &Matrix, tiles: usize| lines.is_general() || tiles == 1;
        self.kernel.is_packed()
            || (spans_triangle(&task.a_lines, self.tiles_down)
                && spans_triangle(&task.b_lines, self.tiles_across))
    }

    /// Lines of reals in a tile of A, and of B.
    fn real_lines(&self) -> [usize; 2] {
        [self.tile_rows * self.precision.parts(), self.tile_columns]
    }

    /// The bytes that one tile's lines take when packed. The kernels' layout files are the other side.
    fn tile_bytes(&self, lines: usize) -> usize {
        const EXPONENT_BYTES: usize = 128;
        let (reals, steps) = (lines * self.shape.depth, self.depth.div_ceil(self.step()));
        match (self.kernel.engine(), self.precision) {
            (Some(Engine::Vector), _) => lines * self.depth * self.precision.value_bytes(),
            (Some(Engine::Tensor), Precision::Half) => steps * reals * 2,
            (Some(Engine::Tensor), Precision::Single | Precision::ComplexSingle) => {
                steps * (reals * 6 + EXPONENT_BYTES)
            }
            (Some(Engine::Tensor | Engine::Portable), _) => steps * reals * self.precision.real_bytes(),
            _ => 0,
        }
    }

    /// The same tiles and splits, and so the same sums, for a part of the task.
    pub fn for_part(self, part: &Task) -> Self {
        Self {
            tiles_down: part.rows().div_ceil(self.tile_rows),
            tiles_across: part.columns().div_ceil(self.tile_columns),
            ..self
        }
    }

    /// The smallest part: one tile of C, or the whole of a batch.
    pub fn least_part(self) -> Self {
        if self.products > 1 { self } else { Self { tiles_down: 1, tiles_across: 1, ..self } }
    }

    /// The panels of A, or of B.
    pub fn operand_bytes(&self, operand: usize) -> usize {
        let tiles = [self.tiles_down, self.tiles_across][operand] * self.products;
        (tiles * self.tile_bytes(self.real_lines()[operand])).next_multiple_of(ALIGNMENT)
    }

    pub fn panel_bytes(&self) -> usize {
        self.operand_bytes(0) + self.operand_bytes(1)
    }

    /// Elements between the columns of a partial result, and between partial results.
    pub fn partial_layout(&self) -> (usize, usize) {
        let step = self.tiles_down * self.tile_rows;
        (step, step * self.tiles_across * self.tile_columns)
    }

    /// Partial results come first in the workspace, and panels after them.
    pub fn partial_bytes(&self) -> usize {
        let results = if self.splits > 1 { self.splits } else { 0 };
        (results * self.partial_layout().1 * self.precision.value_bytes()).next_multiple_of(ALIGNMENT)
    }

    pub fn workspace_bytes(&self) -> usize {
        self.partial_bytes() + self.panel_bytes()
    }

    pub fn pack_groups(&self, group_size: usize) -> usize {
        let runs_per_line = self.depth.div_ceil(self.step()) * self.shape.depth * self.precision.real_bytes()
            / Source::GPU_PACK_BYTES;
        let [a_lines, b_lines] = self.real_lines();
        let per_product = match self.style {
            Style::Cpu => (self.tiles_down + self.tiles_across) * self.depth.div_ceil(Source::CPU_PACK_DEPTH),
            Style::Gpu => [self.tiles_down * a_lines, self.tiles_across * b_lines]
                .map(|lines| (lines * runs_per_line).div_ceil(group_size))
                .iter()
                .sum(),
        };
        per_product * self.products
    }
}

impl Argument for Plan {
    fn set(&self, arguments: &mut Arguments) -> Result<()> {
        let [a_stride, b_stride, c_stride] = self.strides;
        let (a_start, b_start) = (self.partial_bytes(), self.partial_bytes() + self.operand_bytes(0));
        let tiling = [self.tile_rows, self.tile_columns, self.tiles_down, self.tiles_across];
        let [rows, columns, down, across] = tiling;
        let words = [rows, columns, down, across, self.span, a_stride, b_stride, c_stride, a_start, b_start];
        arguments.words(&words.map(|word| word as i64))
    }
}

/// A CPU kernel takes any tile up to its shape's. Equal tiles, in a number that the cores share
/// evenly, keep them all busy to the end.
fn cpu_tile(call: &Call, task: &Task, shape: Shape) -> (usize, usize) {
    const LEAST_WORK_PER_TILE: usize = 1 << 19;
    let (cores, parts) = (call.device().compute_units, call.precision().parts());
    let (row_unit, column_unit) = (shape.item_rows * shape.width / parts, shape.item_columns);
    let (row_units, column_units) = (task.rows().div_ceil(row_unit), task.columns().div_ceil(column_unit));
    let (mut down, mut across) =
        (row_units.div_ceil(shape.group_rows), column_units.div_ceil(shape.group_columns));

    let work = (task.rows() * task.columns()).saturating_mul(task.depth() * task.count * parts * parts);
    let may_cut = |lines: &Matrix| !task.in_place || lines.is_general();
    loop {
        let tiles = down * across * task.count;
        if tiles.is_multiple_of(cores) || tiles >= 8 * cores || work / (tiles + 1) < LEAST_WORK_PER_TILE {
            break;
        }
        let (rows_can, columns_can) =
            (down < row_units && may_cut(&task.a_lines), across < column_units && may_cut(&task.b_lines));
        match (rows_can, columns_can) {
            (false, false) => break,
            (true, _) if !columns_can || task.rows() / down > task.columns() / across => down += 1,
            _ => across += 1,
        }
    }
    (row_units.div_ceil(down) * row_unit, column_units.div_ceil(across) * column_unit)
}
