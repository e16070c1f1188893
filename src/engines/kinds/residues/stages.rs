//! The engine's launches, and the workspace between them.

use super::moduli;
use crate::cl::Mem;
use crate::engines::plan::{Panel, Part, Plan, Stage};
use crate::engines::shared::verdict;
use crate::engines::task::Task;
use crate::error::Result;
use crate::runtime::{Bind, Call, Grid, OrBlank};

pub const GROUP_SIZE: usize = 256;
const SURVEYED_LINES: usize = 16;
/// Sums that the survey follows, a group each.
const SAMPLES: usize = 8;
const REBUILT_COLUMNS: usize = 4;
pub const OPTIONS: [(&str, usize); 3] =
    [("REBUILT_COLUMNS", REBUILT_COLUMNS), ("SURVEYED_LINES", SURVEYED_LINES), ("SAMPLES", SAMPLES)];
/// Of the `Findings` in `findings.cl`, and of a line in a `Sheet`.
const FINDINGS_BYTES: (usize, usize) = (8 + 8 * SAMPLES, 12);
/// Of `layout.cl`.
pub const BLOCK_DEPTH: usize = 128;
/// Reals that a work-item packs.
const SHARE: usize = 16;

pub const STAGES: &[Stage] =
    &[Stage::ForTheWhole(survey), Stage::ForTheWhole(judge), Stage::ForEachPart(form)];

/// The workspace has room for the most that the guard may ask for.
fn most_planes(call: &Call) -> usize {
    moduli::counts(call.precision()).end() * call.precision().parts()
}

pub fn with_regions(call: &Call, task: &Task, mut plan: Plan) -> Plan {
    let (planes, depth) = (most_planes(call), task.depth().next_multiple_of(BLOCK_DEPTH));
    let panel = |lines: usize| Panel {
        bytes: planes * lines * depth,
        items: lines * depth * call.precision().parts() / SHARE,
    };
    let lines = (plan.tiles_down * plan.tile_rows).max(plan.tiles_across * plan.tile_columns);
    plan.panels = [plan.tile_rows, plan.tile_columns].map(panel);
    plan.tile_bytes = planes * plan.tile_rows * plan.tile_columns;
    plan.findings_bytes = FINDINGS_BYTES.0 + 2 * lines * FINDINGS_BYTES.1;
    plan
}

/// Whether the lines that are surveyed and packed for A serve B too, which then has no more of them.
pub fn shares_lines(task: &Task, plan: &Plan) -> bool {
    task.has_one_operand() && plan.tiles_down * plan.tile_rows >= plan.tiles_across * plan.tile_columns
}

fn survey(call: &mut Call, Part { task, plan, workspace }: &Part) -> Result<()> {
    let [a_sheets, b_sheets] = [plan.tiles_down * plan.tile_rows, plan.tiles_across * plan.tile_columns]
        .map(|lines| lines / SURVEYED_LINES);
    let (a_sheets, b_sheets) = if shares_lines(task, plan) { (0, a_sheets) } else { (a_sheets, b_sheets) };
    let grid = Grid::moving(SAMPLES + a_sheets + b_sheets, (task.rows() + task.columns()) * task.depth());
    let program = call.preparation(plan.kernel, c"survey")?;
    call.launch_before_more(program, grid, &[&task.a_lines, &task.b_lines, &workspace.buffer, &a_sheets])
}

fn judge(call: &mut Call, part: &Part) -> Result<()> {
    let (program, Part { task, workspace, .. }) = (call.preparation(part.plan.kernel, c"judge")?, part);
    call.launch_before_more(
        program,
        Grid::in_one_piece(1),
        &[&task.depth(), &workspace.buffer, &workspace.bytes, part],
    )?;
    verdict::note(call, workspace.buffer)
}

/// Packs, multiplies and rebuilds, unless the part lies in the triangle of C that is left alone.
fn form(call: &mut Call, part: &mut Part) -> Result<()> {
    let Part { task, plan, workspace } = &*part;
    let Task { scalars, a_lines, b_lines, c, .. } = task;
    if -c.above >= c.shift + c.stored_rows as i64 || c.shift - c.stored_columns as i64 >= c.below {
        return Ok(());
    }
    let is_conjugated = call.precision().is_complex() && a_lines.conjugated != b_lines.conjugated;
    let sharing = if shares_lines(task, plan) { 1 + usize::from(is_conjugated) } else { 0 };
    let values: &[&dyn Bind] =
        &[a_lines, b_lines, c, scalars, &OrBlank(Mem::NULL), &workspace.buffer, &Mem::NULL, part, &sharing];

    let items = plan.tiles_down * plan.panels[0].items
        + if sharing == 0 { plan.tiles_across * plan.panels[1].items } else { 0 };
    call.launch_before_more(
        call.preparation(plan.kernel, c"pack")?,
        Grid::moving(items / GROUP_SIZE, 3 * SHARE * items),
        values,
    )?;

    let (tiles, tile) = (plan.tiles_down * plan.tiles_across, plan.tile_rows * plan.tile_columns);
    let jobs = most_planes(call) * tiles;
    let groups =
        if plan.kernel == &super::tiles::WGMMA { jobs.min(call.device().compute_units) } else { jobs };
    let cycles = jobs as f64 * (tile * task.depth()) as f64 / plan.pace.rate;
    call.launch_before_more(call.program(plan.kernel)?, Grid::taking(groups, cycles), values)?;

    let grid = Grid::moving(tiles * tile / (4 * REBUILT_COLUMNS * GROUP_SIZE), 4 * tiles * tile);
    call.launch(call.preparation(plan.kernel, c"rebuild")?, grid, values)
}
