//! How a task is run: a list of stages, the tiles that their groups share, and the regions of workspace between them.

mod pace;
mod teams;

pub use self::pace::Pace;
pub use self::teams::Teams;
use super::task::Task;
use crate::combine::LONGEST_SUM;
use crate::error::Result;
use crate::kernel::{Kernel, Shape};
use crate::model::{Precision, Style};
use crate::runtime::{Bind, Binder, Call, Grid, Workspace};

/// The alignment of each region of the workspace.
const ALIGNMENT: usize = 256;
/// The last group of a tile reads all its parts, while the others idle.
pub const MOST_PARTS_OF_A_TAIL: usize = 6;

/// What a plan does next, which is usually one launch.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    /// It runs once, before any other, however many parts the task is then cut into.
    ForTheWhole(fn(&mut Call, &Part) -> Result<()>),
    /// It may change what the later ones take for the operands.
    ForEachPart(fn(&mut Call, &mut Part) -> Result<()>),
}

/// The regions of the workspace, in their order.
#[derive(Clone, Copy, Debug)]
pub enum Region {
    /// What a guard has found. It is about the whole task, and so must not move when that is cut.
    Findings,
    Partials,
    PanelsOfA,
    PanelsOfB,
    TensorMaps,
}

const REGIONS: [Region; 5] =
    [Region::Findings, Region::Partials, Region::PanelsOfA, Region::PanelsOfB, Region::TensorMaps];

/// One tile's lines of an operand, packed by so many work-items.
#[derive(Clone, Copy, Debug, Default)]
pub struct Panel {
    pub bytes: usize,
    pub items: usize,
}

/// Sizes are in elements.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub stages: &'static [Stage],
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
    /// The first tiles, which a split leaves whole. Only a kernel that finishes itself can have any.
    pub whole_tiles: usize,
    products: usize,
    /// Each group takes several jobs if there are more than this.
    pub resident_limit: Option<usize>,
    /// Whether those groups draw their jobs from a counter.
    pub draws_jobs: bool,
    /// Of the tensor maps that its groups make.
    pub maps_bytes: usize,
    /// For a kernel that is told its tile.
    pub teams: Option<Teams>,
    /// Whether even an unsplit product goes through a partial result, because C is an operand.
    pub needs_partial: bool,
    /// Whether its running sums are truncated rather than rounded, so that long ones drift.
    pub truncates: bool,
    /// The counters that its kernel can use, to add up a split depth without the combine kernel.
    pub counters: Option<usize>,
    /// What a guard finds of one product. It is about the whole depth, so the combine kernel cannot join its parts.
    pub findings_bytes: usize,
    /// A part of the depth has a multiple of so many steps, unless it is the last.
    pub step_multiple: usize,
    /// What each tile leaves among the partial results for a later stage of its own.
    pub tile_bytes: usize,
    /// For a stand-in, the byte of the workspace whose word may call its launches off. Otherwise 0.
    pub gate: usize,
}

impl Plan {
    /// A plan with the shape's own tile, that leaves the depth whole and needs no workspace.
    pub fn new(
        call: &Call,
        task: &Task,
        (kernel, shape): (&'static Kernel, Shape),
        pace: Pace,
        stages: &'static [Stage],
    ) -> Self {
        let (tile_rows, tile_columns) = (shape.tile_rows() / call.precision().parts(), shape.tile_columns());
        Self {
            stages,
            kernel,
            shape,
            style: call.form(kernel).description.style,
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
            whole_tiles: 0,
            products: task.count,
            resident_limit: None,
            draws_jobs: false,
            maps_bytes: 0,
            teams: None,
            needs_partial: false,
            truncates: false,
            counters: None,
            findings_bytes: 0,
            step_multiple: 1,
            tile_bytes: 0,
            gate: 0,
        }
    }

    /// Cuts the depth into at most `splits` parts of whole steps. A guarded plan stays whole unless it then finishes itself.
    pub fn split(self, splits: usize) -> Self {
        if splits == 1 {
            return self;
        }
        let span = self.depth.div_ceil(splits).max(1).next_multiple_of(self.step() * self.step_multiple);
        let split = Self { splits: self.depth.div_ceil(span).max(1), span, ..self };
        if self.findings_bytes > 0 && !split.finishes_itself() { self } else { split }
    }

    /// Cuts the depth of only the last `tiles`, into at most `splits` parts.
    pub fn with_tail(self, tiles: usize, splits: usize) -> Self {
        let span = self.steps().div_ceil(splits).next_multiple_of(self.step_multiple) * self.step();
        Self { whole_tiles: self.tiles() - tiles, splits: self.depth.div_ceil(span), span, ..self }
    }

    /// The most depth for one group: its sums have to stay accurate, and it has to end within a launch's time.
    fn longest_span(&self, call: &Call) -> usize {
        // A CPU sums each step by itself.
        let accurate = LONGEST_SUM * if self.style == Style::Cpu { self.step() } else { 1 };
        let steps_in_time = call.device().longest_launch.map(|cycles| (cycles / self.step_cycles()) as usize);
        steps_in_time.map_or(accurate, |steps| steps.max(1).saturating_mul(self.step()).min(accurate))
    }

    pub fn is_too_long(&self, call: &Call) -> bool {
        self.tile_span() > self.longest_span(call)
    }

    /// If there is room, has the combine kernel join what would otherwise be too long a sum, or be rounded too often.
    pub fn with_short_sums(self, call: &Call, task: &Task) -> Self {
        let is_too_long = if self.findings_bytes > 0 {
            self.depth > self.longest_span(call)
        } else {
            self.is_too_long(call)
        };
        if task.is_batch() || !(task.continues || is_too_long) {
            return self;
        }
        // The combine kernel takes the parts of all tiles or of none.
        let even = if self.whole_tiles > 0 || self.findings_bytes > 0 {
            Self { whole_tiles: 0, splits: 1, span: self.depth, ..self }
        } else {
            self
        };
        // Nor can it take those of a guarded engine, whose depth the caller halves instead.
        let splits = if self.findings_bytes > 0 { 1 } else { self.depth.div_ceil(self.longest_span(call)) };
        let mut careful = even.split(splits.max(even.splits));
        if task.continues {
            careful.needs_partial |= self.style == Style::Cpu;
            careful.counters = self.counters.map(|_| 0);
        }
        if careful.least_part().workspace_bytes() <= call.workspace_room() / 2 { careful } else { self }
    }

    pub fn step_cycles(&self) -> f64 {
        (self.shape.tile_rows() * self.shape.tile_columns() * self.shape.depth) as f64 / self.pace.rate
    }

    /// Of the multiply kernel.
    pub fn grid(&self) -> Grid {
        let job_cycles = self.steps_per_group() as f64 * self.step_cycles() + self.pace.ends;
        let groups = self.jobs().min(self.resident_limit.unwrap_or(usize::MAX));
        Grid::taking(groups, self.jobs() as f64 * job_cycles)
    }

    fn step(&self) -> usize {
        self.shape.depth / self.precision.parts()
    }

    pub fn steps(&self) -> usize {
        self.depth.div_ceil(self.step())
    }

    /// The most depth that one group sums for a tile.
    fn tile_span(&self) -> usize {
        if self.whole_tiles > 0 { self.depth } else { self.span }
    }

    pub fn steps_per_group(&self) -> usize {
        self.tile_span().div_ceil(self.step())
    }

    pub fn steps_per_part(&self) -> usize {
        self.span.div_ceil(self.step())
    }

    pub fn tiles(&self) -> usize {
        self.tiles_down * self.tiles_across * self.products
    }

    /// The tiles that are multiplied in parts.
    pub fn tail_tiles(&self) -> usize {
        if self.splits > 1 || self.needs_partial { self.tiles() - self.whole_tiles } else { 0 }
    }

    /// The most turns that a work-item makes in all its loops, if it has to mend every sum of a structured product.
    pub fn loop_turns(&self, task: &Task) -> usize {
        let mending = self.shape.held_reals()
            * (self.tile_span() + self.tile_rows.max(self.tile_columns) + self.step());
        2 * self.steps_per_group() + if task.has_general_operands() { 0 } else { mending }
    }

    pub fn jobs(&self) -> usize {
        self.tiles() + self.tail_tiles() * (self.splits - 1)
    }

    /// Lines of reals in a tile of A, and of B.
    pub fn real_lines(&self) -> [usize; 2] {
        [self.tile_rows * self.precision.parts(), self.tile_columns]
    }

    pub fn with_tile(self, task: &Task, (tile_rows, tile_columns): (usize, usize)) -> Self {
        Self { tile_rows, tile_columns, ..self }.for_part(task)
    }

    /// The same tiles and splits, and so the same sums, for a part of the task.
    pub fn for_part(self, part: &Task) -> Self {
        Self {
            tiles_down: part.rows().div_ceil(self.tile_rows),
            tiles_across: part.columns().div_ceil(self.tile_columns),
            // The combine kernel rounds in another way.
            counters: self.counters.map(|counters| if self.finishes_itself() { counters } else { 0 }),
            ..self
        }
    }

    /// The smallest part: one tile of C, or the whole of a batch or of a product that is split only in places.
    pub fn least_part(self) -> Self {
        if self.products > 1 || self.whole_tiles > 0 {
            self
        } else {
            Self { tiles_down: 1, tiles_across: 1, ..self }
        }
    }

    pub fn bytes_of(&self, region: Region) -> usize {
        let bytes = match region {
            Region::Findings => self.products * self.findings_bytes,
            Region::Partials => {
                let tiles = self.tail_tiles() * self.splits * if self.style == Style::Cpu { 2 } else { 1 };
                tiles * self.tile_rows * self.tile_columns * self.precision.value_bytes()
                    + self.tiles() * self.tile_bytes
            }
            Region::PanelsOfA => self.tiles_down * self.products * self.panels[0].bytes,
            Region::PanelsOfB => self.tiles_across * self.products * self.panels[1].bytes,
            Region::TensorMaps => self.maps_bytes,
        };
        bytes.next_multiple_of(ALIGNMENT)
    }

    pub fn start_of(&self, region: Region) -> usize {
        REGIONS[..region as usize].iter().map(|&earlier| self.bytes_of(earlier)).sum()
    }

    pub fn workspace_bytes(&self) -> usize {
        // Counters come only with a workspace.
        let least = if self.draws_jobs { ALIGNMENT } else { 0 };
        REGIONS.iter().map(|&region| self.bytes_of(region)).sum::<usize>().max(least)
    }

    pub fn panel_bytes(&self) -> usize {
        self.bytes_of(Region::PanelsOfA) + self.bytes_of(Region::PanelsOfB)
    }

    /// Elements between the columns of a partial result, and between partial results.
    pub fn partial_layout(&self) -> (usize, usize) {
        let step = self.tiles_down * self.tile_rows;
        (step, step * self.tiles_across * self.tile_columns)
    }

    /// Those for the combine kernel. A CPU leaves two for each split: its sums, and what rounding has taken from them.
    pub fn partial_results(&self) -> usize {
        let is_combined = (self.splits > 1 || self.needs_partial) && !self.finishes_itself();
        let splits = if is_combined { self.splits } else { 0 };
        splits * if self.style == Style::Cpu { 2 } else { 1 }
    }

    /// Whether the last group at each tile of the tail adds up the parts of its sums.
    pub fn finishes_itself(&self) -> bool {
        /// One group reads so much in the time of the combine kernel.
        const MOST_BYTES: usize = 256 << 10;
        let part_bytes = self.tile_rows * self.tile_columns * self.precision.value_bytes();
        (2..=(MOST_BYTES / part_bytes).clamp(MOST_PARTS_OF_A_TAIL, 32)).contains(&self.splits)
            && !self.needs_partial
            && self
                .counters
                .is_some_and(|counters| self.tail_tiles() + usize::from(self.draws_jobs) <= counters)
    }

    /// Whether no group writes what another has yet to read, if C is also an operand.
    pub fn is_safe_in_place(&self, task: &Task) -> bool {
        let lines = [(task.a_lines, self.tiles_down), (task.b_lines, self.tiles_across)];
        !task.in_place || lines.iter().all(|(lines, tiles)| lines.is_general() || *tiles == 1)
    }
}

/// What a stage works on: a task, or as much of one as the workspace has room for.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub task: Task<'a>,
    pub plan: Plan,
    pub workspace: Workspace<'a>,
}

/// The fields of `Plan` in `kernels/gemm/job.cl`, and how each follows from a part.
macro_rules! fields {
    (|$task:ident, $plan:ident| { $($name:ident: $value:expr,)* }) => {
        #[cfg(test)]
        const FIELDS: &[&str] = &[$(stringify!($name)),*];

        impl Bind for Part<'_> {
            fn bind(&self, binder: &mut Binder) -> Result<()> {
                let Self { $task, $plan, .. } = self;
                binder.words(&[$($value as i64),*])
            }
        }
    };
}

fields!(|task, plan| {
    tile_rows: plan.tile_rows,
    tile_columns: plan.tile_columns,
    tiles_down: plan.tiles_down,
    tiles_across: plan.tiles_across,
    span: plan.span,
    has_partials: plan.partial_results() > 0,
    partials_start: plan.start_of(Region::Partials),
    is_structured: !task.has_general_operands(),
    jobs: plan.jobs(),
    gate: plan.gate,
    whole_tiles: plan.tiles() - plan.tail_tiles(),
    tail_tiles: plan.tail_tiles(),
    splits: plan.splits,
    a_stride: task.strides[0],
    b_stride: task.strides[1],
    c_stride: task.strides[2],
    has_entries: !task.entries.is_null(),
    first_row: task.corner[0],
    first_column: task.corner[1],
    continues: task.continues,
    a_start: plan.start_of(Region::PanelsOfA),
    b_start: plan.start_of(Region::PanelsOfB),
    findings_stride: plan.findings_bytes,
    draws_counter: if plan.finishes_itself() { plan.tail_tiles() } else { 0 },
    log_warps_down: plan.teams.unwrap_or_default().log_warps_down,
    stages: plan.teams.unwrap_or_default().stages,
    in_halves: plan.teams.unwrap_or_default().in_halves,
});

#[test]
fn kernels_have_the_same_fields() {
    let source = super::task::JOB.split_once("} Plan;").unwrap().0.rsplit_once("typedef struct {").unwrap().1;
    let lines = source.lines().filter_map(|line| line.trim().strip_prefix("long ")?.strip_suffix(';'));
    assert_eq!(lines.flat_map(|names| names.split(", ")).collect::<Vec<_>>(), FIELDS);
}
