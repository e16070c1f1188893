//! Runs a task: the engine's preparations, the multiply, and the combine of a split depth.

use std::sync::atomic::Ordering::Relaxed;

use super::choice::{Choice, choose};
use super::combine::{Partials, combine};
use super::shared::packing::is_too_deep;
use super::{Engine, Plan, Task};
use crate::cl::{Mem, Trouble};
use crate::diag::log;
use crate::error::{Error, Result};
use crate::runtime::{Call, Workspace};

/// In more parts than this, packing again and again costs more than the engine gains.
const MOST_SHRINKING: usize = 256;

/// Returns false, with nothing enqueued, if the task has to be cut up first. A batch never has.
///
/// The loop turns only when the device refuses a build, a launch or memory, and goes on to the next best.
pub fn run(call: &mut Call, task: &Task) -> Result<bool> {
    let mut declined = Vec::new();
    while let Some((engine, chosen)) = choose(call, task, &declined) {
        if is_too_deep(call, task, &chosen) {
            break;
        }
        let (kernel, mut wrote_output) = (chosen.kernel, false);
        let plan = match call.program(kernel) {
            Ok(built) if built.shape == chosen.shape => Some(chosen),
            Ok(built) => engine.plan(call, task, kernel, built.shape).map(|plan| plan.split(chosen.splits)),
            Err(error) => {
                excuse(call, engine, error)?;
                call.slot(kernel).is_retired.store(true, Relaxed);
                None
            }
        };
        match plan.map(|plan| launch_with_workspace(call, task, (engine, plan), &mut wrote_output)) {
            Some(Ok(true)) => return Ok(true),
            // The call now counts on no workspace.
            Some(Ok(false)) => continue,
            Some(Err(error)) if wrote_output => return Err(error),
            Some(Err(error)) => excuse(call, engine, error)?,
            None => {}
        }
        declined.push(kernel);
    }
    Ok(false)
}

/// Hands an error back, unless it is the engine's own and another can take over.
#[cold]
fn excuse(call: &Call, engine: &dyn Engine, error: Error) -> Result<()> {
    use Trouble::{CallersObject, NoDeviceMemory, NoHostMemory};
    let is_own = !matches!(Trouble::of(&error), Some(CallersObject | NoHostMemory | NoDeviceMemory));
    let Some(other) = engine.supersedes().filter(|_| is_own) else { return Err(error) };
    let (routine, failed) = (call.routine_name(), engine.name());
    log::info(format_args!(
        "{routine}: the {failed} engine failed, falling back to the {other} engine: {error}"
    ));
    Ok(())
}

/// Returns false if the workspace was refused.
fn launch_with_workspace(
    call: &mut Call,
    task: &Task,
    choice: Choice,
    wrote_output: &mut bool,
) -> Result<bool> {
    let (engine, plan) = choice;
    let (rows, columns, depth) = (task.rows(), task.columns(), task.depth());
    log::trace(format_args!(
        "{rows}x{columns}x{depth} on the {} engine: kernel {}, depth in {} parts",
        engine.name(),
        plan.kernel.name,
        plan.splits
    ));
    let most = plan.workspace_bytes();
    if most == 0 {
        return launch(call, task, engine, &plan, Mem::NULL).map(|()| true);
    }
    let least = plan.least_part().workspace_bytes().max(most.min(call.workspace_room()) / MOST_SHRINKING);
    call.with_workspace(least..=most, |call, workspace| {
        launch_in_parts(call, task, choice, workspace, wrote_output)
    })
}

/// Cuts C between tiles until each part fits. The results are the same, bit for bit, in any parts.
fn launch_in_parts(
    call: &mut Call,
    task: &Task,
    (engine, plan): Choice,
    workspace: Workspace,
    wrote_output: &mut bool,
) -> Result<()> {
    if plan.workspace_bytes() <= workspace.bytes {
        return launch(call, task, engine, &plan, workspace.buffer).inspect(|()| *wrote_output = true);
    }
    let through_rows = plan.tiles_across == 1
        || (plan.tiles_down > 1 && task.rows() * call.precision().parts() > task.columns());
    let at = if through_rows {
        plan.tiles_down / 2 * plan.tile_rows
    } else {
        plan.tiles_across / 2 * plan.tile_columns
    };
    task.cut(through_rows, at).iter().try_for_each(|part| {
        launch_in_parts(call, part, (engine, plan.for_part(part)), workspace, wrote_output)
    })
}

/// Only the last launch writes C.
fn launch(call: &mut Call, task: &Task, engine: &dyn Engine, plan: &Plan, workspace: Mem) -> Result<()> {
    let Task { scalars, a_lines, b_lines, c, entries, .. } = engine.prepare(call, task, plan, workspace)?;
    let (multiply, groups) = (call.program(plan.kernel)?, plan.groups());
    if plan.splits == 1 {
        return call.launch(
            multiply,
            groups,
            &[&a_lines, &b_lines, &c, &scalars, &Mem::NULL, &entries, plan],
        );
    }
    call.launch_before_more(
        multiply,
        groups,
        &[&a_lines, &b_lines, &c, &scalars, &workspace, &entries, plan],
    )?;
    let (step, size) = plan.partial_layout();
    combine(call, Partials { buffer: workspace, count: plan.splits, size, step }, scalars, c)
}
