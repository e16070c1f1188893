//! The stages that several engines have.

use crate::cl::Mem;
use crate::combine::{self, Partials};
use crate::engines::plan::{Part, Plan, Region, Stage};
use crate::engines::task::Task;
use crate::error::Result;
use crate::model::Style;
use crate::runtime::{Bind, Call, Grid, OrBlank};

pub const FROM_OPERANDS: &[Stage] = &[MULTIPLY, COMBINE];
pub const FROM_PANELS: &[Stage] = &[PACK, MULTIPLY, COMBINE];

/// Copies both operands into zero-padded panels. Transposition, conjugation, structure and ragged edges end there.
pub const PACK: Stage = Stage::ForEachPart(pack);
/// Writes C, or partial results.
pub const MULTIPLY: Stage = Stage::ForEachPart(multiply);
/// Adds partial results into C, if the multiply has left any.
pub const COMBINE: Stage = Stage::ForEachPart(combine);

fn pack(call: &mut Call, part: &mut Part) -> Result<()> {
    let (Part { task, plan, workspace }, program) = (&*part, call.preparation(part.plan.kernel, c"pack")?);
    let items = [plan.tiles_down * plan.panels[0].items, plan.tiles_across * plan.panels[1].items];
    let groups = items.iter().map(|items| items.div_ceil(program.group_size) * task.count).sum();
    let grid = Grid::moving(groups, 2 * plan.panel_bytes() / call.precision().element_bytes());
    call.launch_before_more(
        program,
        grid,
        &[&task.a_lines, &task.b_lines, &OrBlank(task.entries), &workspace.buffer, part],
    )
}

fn leaves_partials(plan: &Plan) -> bool {
    plan.partial_results() > 0
}

fn multiply(call: &mut Call, part: &mut Part) -> Result<()> {
    let Part { task: Task { scalars, a_lines, b_lines, c, entries, .. }, plan, workspace } = &*part;
    let launch = |call: &mut Call, grid: Grid, counters: Mem| {
        let values: &[&dyn Bind] = &[
            a_lines,
            b_lines,
            c,
            scalars,
            &OrBlank(*entries),
            &OrBlank(workspace.buffer),
            &counters,
            &*part,
        ];
        let launch = if leaves_partials(plan) { Call::launch_before_more } else { Call::launch };
        launch(call, call.program(plan.kernel)?, grid, values)
    };
    if plan.style == Style::Cpu && !leaves_partials(plan) {
        return call.with_rota(plan.grid(), launch);
    }
    launch(
        call,
        plan.grid(),
        if plan.finishes_itself() || plan.draws_jobs { workspace.counters } else { Mem::NULL },
    )
}

fn combine(call: &mut Call, Part { task, plan, workspace }: &mut Part) -> Result<()> {
    if !leaves_partials(plan) {
        return Ok(());
    }
    let (first, (step, size)) =
        (plan.start_of(Region::Partials) / call.precision().value_bytes(), plan.partial_layout());
    let partials = Partials { buffer: workspace.buffer, first, count: plan.partial_results(), size, step };
    combine::combine_behind(call, plan.gate, partials, task.scalars, task.c)
}
