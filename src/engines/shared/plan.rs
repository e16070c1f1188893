//! How one kernel's groups share a task, and the workspace that they need.

use super::estimate::Pace;
use super::task::Task;
use crate::error::Result;
use crate::kernel::{Kernel, Shape};
use crate::model::{Precision, Style};
use crate::runtime::{Bind, Binder, Call};

/// The alignment of each region of the workspace.
const ALIGNMENT: usize = 256;
pub const MAP_BYTES: usize = 128;

/// One tile's lines of an operand, packed by so many work-items.
#[derive(Clone, Copy, Debug, Default)]
pub struct Panel {
    pub bytes: usize,
    pub items: usize,
}

/// Sizes are in elements. `Plan` in `kernels/gemm/job.cl` is the other side.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub kernel: &'static Kernel,
    pub shape: Shape,
    pub style: Style,
    pub pace: Pace,
    precision: Precision,
    pub tile_rows: usize,
    pub tile_columns: usize,
    pub tiles_down: usize,
    pub tiles_across: usize,
    /// Of A and of B. Empty for an engine that does not pack.
    pub panels: [Panel; 2],
    depth: usize,
    pub splits: usize,
    span: usize,
    products: usize,
    strides: [usize; 3],
    has_entries: bool,
    is_structured: bool,
    /// Each group takes several jobs if there are more than this. It then has two tensor maps of its own.
    pub resident_limit: Option<usize>,
    /// Whether even an unsplit product goes through a partial result, because C is an operand.
    pub is_staged: bool,
    /// The counters that its kernel can use, to add up a split depth without the combine kernel.
    pub counters: Option<usize>,
    /// What a survey leaves at the start of the workspace. It is about the whole depth, which is then not split.
    pub findings_bytes: usize,
    corner: [usize; 2],
}

impl Plan {
    /// A plan with the shape's own tile, that leaves the depth whole and needs no workspace.
    pub fn new(call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape, pace: Pace) -> Self {
        let (tile_rows, tile_columns) = (shape.tile_rows() / call.precision().parts(), shape.tile_columns());
        Self {
            kernel,
            shape,
            style: call.slot(kernel).description.style,
            pace,
            precision: call.precision(),
            tile_rows,
            tile_columns,
            tiles_down: task.rows().div_ceil(tile_rows),
            tiles_across: task.columns().div_ceil(tile_columns),
            panels: Default::default(),
            depth: task.depth(),
            splits: 1,
            span: task.depth(),
            products: task.count,
            strides: task.strides,
            has_entries: !task.entries.is_null(),
            is_structured: !task.has_general_operands(),
            resident_limit: None,
            is_staged: false,
            counters: None,
            findings_bytes: 0,
            corner: task.corner,
        }
    }

    /// Cuts the depth into at most `splits` parts of whole steps.
    pub fn split(self, splits: usize) -> Self {
        if splits == 1 || self.findings_bytes > 0 {
            return self;
        }
        let span = self.depth.div_ceil(splits).max(1).next_multiple_of(self.step());
        Self { splits: self.depth.div_ceil(span).max(1), span, ..self }
    }

    fn step(&self) -> usize {
        self.shape.stint / self.precision.parts()
    }

    pub fn steps(&self) -> usize {
        self.depth.div_ceil(self.step())
    }

    pub fn steps_per_group(&self) -> usize {
        self.span.div_ceil(self.step())
    }

    /// The most turns that a work-item makes in all its loops, if it has to mend every sum of a structured product.
    pub fn loop_turns(&self, task: &Task) -> usize {
        let mending =
            self.shape.held_reals() * (self.span + self.tile_rows.max(self.tile_columns) + self.step());
        2 * self.steps_per_group() + if task.has_general_operands() { 0 } else { mending }
    }

    pub fn jobs(&self) -> usize {
        self.tiles_down * self.tiles_across * self.splits * self.products
    }

    /// Lines of reals in a tile of A, and of B.
    pub fn real_lines(&self) -> [usize; 2] {
        [self.tile_rows * self.precision.parts(), self.tile_columns]
    }

    pub fn with_tile(self, task: &Task, (tile_rows, tile_columns): (usize, usize)) -> Self {
        Self { tile_rows, tile_columns, ..self }.for_part(task)
    }

    pub fn with_strides(self, strides: [usize; 3]) -> Self {
        Self { strides, ..self }
    }

    /// The same tiles and splits, and so the same sums, for a part of the task.
    pub fn for_part(self, part: &Task) -> Self {
        Self {
            tiles_down: part.rows().div_ceil(self.tile_rows),
            tiles_across: part.columns().div_ceil(self.tile_columns),
            corner: part.corner,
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
        (tiles * self.panels[operand].bytes).next_multiple_of(ALIGNMENT)
    }

    pub fn panel_bytes(&self) -> usize {
        self.operand_bytes(0) + self.operand_bytes(1)
    }

    /// Elements between the columns of a partial result, and between partial results.
    pub fn partial_layout(&self) -> (usize, usize) {
        let step = self.tiles_down * self.tile_rows;
        (step, step * self.tiles_across * self.tile_columns)
    }

    /// Partial results or findings come first in the workspace, then panels, then tensor maps.
    pub fn partial_bytes(&self) -> usize {
        let results = if self.splits > 1 || self.is_staged { self.splits } else { 0 };
        (results * self.partial_layout().1 * self.precision.value_bytes()).next_multiple_of(ALIGNMENT)
    }

    pub fn panel_starts(&self) -> [usize; 2] {
        let first = self.partial_bytes() + self.findings_bytes.next_multiple_of(ALIGNMENT);
        [first, first + self.operand_bytes(0)]
    }

    pub fn workspace_bytes(&self) -> usize {
        self.panel_starts()[1] + self.operand_bytes(1) + self.resident_limit.unwrap_or(0) * 2 * MAP_BYTES
    }

    /// Whether the last group of each tile adds up its partial results.
    pub fn finishes_itself(&self) -> bool {
        const MOST_FOR_ONE_GROUP: usize = 12;
        let tiles = self.tiles_down * self.tiles_across;
        (2..=MOST_FOR_ONE_GROUP).contains(&self.splits)
            && !self.is_staged
            && self.counters.is_some_and(|counters| tiles <= counters)
    }

    /// Whether no group writes what another has yet to read, if C is also an operand.
    pub fn is_safe_in_place(&self, task: &Task) -> bool {
        let lines = [(task.a_lines, self.tiles_down), (task.b_lines, self.tiles_across)];
        !task.in_place || lines.iter().all(|(lines, tiles)| lines.is_general() || *tiles == 1)
    }
}

impl Bind for Plan {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        let [a_start, b_start] = self.panel_starts();
        let tiling = [self.tile_rows, self.tile_columns, self.tiles_down, self.tiles_across, self.span];
        let starts = [a_start, b_start, b_start + self.operand_bytes(1)];
        let rest = [self.has_entries.into(), self.is_structured.into(), self.jobs()];
        let mut words = tiling.into_iter().chain(self.strides).chain(starts).chain(rest).chain(self.corner);
        binder.words(&std::array::from_fn::<_, 16, _>(|_| words.next().unwrap_or(0) as i64))
    }
}
