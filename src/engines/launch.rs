//! Runs a task: the engine's preparations, the multiply, and the combine of a split depth.

use super::choice::{Choice, choose};
use super::combine::{Partials, combine};
use super::shared::packing::is_too_deep;
use super::{ENGINES, Engine, Plan, Task, proof};
use crate::cl::Mem;
use crate::diag::log;
use crate::error::{Cause, Result};
use crate::model::Precision;
use crate::runtime::{Bind, Call, OrBlank, Workspace, is_of_program};

/// In more parts than this, packing again and again costs more than the engine gains.
const MOST_SHRINKING: usize = 256;

/// Returns false, with nothing enqueued, if the task has to be cut up first.
///
/// The loop turns only when the device refuses a build, a launch or memory, or a program fails its proof. The
/// kernel's simpler forms come first, and then the next best plan.
pub fn run(call: &mut Call, task: &Task) -> Result<bool> {
    let (mut declined, mut failure) = (Vec::new(), None);
    while let Some((engine, chosen)) = choose(call, task, &declined) {
        if is_too_deep(call, task, &chosen) {
            return Ok(false);
        }
        let kernel = chosen.kernel;
        let plan = match call.program(kernel) {
            Ok(built) if built.shape == chosen.shape => Some(chosen),
            Ok(built) => engine.plan(call, task, kernel, built.shape).map(|plan| plan.split(chosen.splits)),
            Err(error) if !is_of_program(&error) => return Err(error),
            Err(error) => {
                let (routine, name) = (call.routine_name(), engine.name());
                let next = engine
                    .supersedes()
                    .map_or("another kernel".into(), |other| format!("the {other} engine"));
                log::info(format_args!(
                    "{routine}: kernel {} of the {name} engine failed, falling back to {next}",
                    kernel.name
                ));
                failure = Some(error);
                None
            }
        };
        let Some(plan) = plan.map(|plan| plan.with_short_sums(call)) else {
            declined.push(kernel);
            continue;
        };
        if plan.is_too_long(call) && (task.is_batch() || can_be_cut(call, task)) {
            return Ok(false);
        }
        if plan.is_too_long(call) && plan.truncates {
            declined.push(kernel);
            continue;
        }
        if let Err(error) = call.device().admit_turns(plan.loop_turns(task)) {
            return if can_be_cut(call, task) { Ok(false) } else { Err(error) };
        }
        let mut wrote_output = false;
        let outcome = call
            .prove(kernel, |private| proof::trial(private, engine, kernel))
            .and_then(|()| launch_with_workspace(call, task, (engine, plan), &mut wrote_output));
        match outcome {
            Ok(true) => return Ok(true),
            Err(error) if wrote_output => return Err(error),
            Err(error) if error.cause() == Cause::Unproven => {
                log::info(format_args!("looking for a kernel that has passed its proof: {error}"));
                let kernels = ENGINES.iter().flat_map(|engine| engine.kernels());
                declined.extend(kernels.filter(|kernel| !call.has_proven(kernel)).chain([&kernel]));
                failure = Some(error);
            }
            // No form is left of a kernel that runs before or after the multiply.
            Err(error) if !call.may_fare_better() => {
                if !is_of_program(&error) {
                    return Err(error);
                }
                declined.push(kernel);
                failure = Some(error);
            }
            // The call now counts on no workspace, or knows of the refusal.
            _ => {}
        }
    }
    failure.filter(|_| !task.in_place || task.depth() == 1).map_or(Ok(false), Err)
}

/// A half-precision C would round the sum between two halves of the depth.
fn can_be_cut(call: &Call, task: &Task) -> bool {
    !task.is_batch() && task.depth() > 1 && call.precision() != Precision::Half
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
        return launch(
            call,
            task,
            engine,
            &plan,
            Workspace { buffer: Mem::NULL, bytes: 0, counters: Mem::NULL },
        )
        .map(|()| true);
    }
    let least = plan.least_part().workspace_bytes().max(most.min(call.workspace_room()) / MOST_SHRINKING);
    call.with_workspace(least..=most, |call, workspace| {
        engine.survey(call, task, &plan, workspace.buffer)?;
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
        return launch(call, task, engine, &plan, workspace).inspect(|()| *wrote_output = true);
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
pub fn launch(
    call: &mut Call,
    task: &Task,
    engine: &dyn Engine,
    plan: &Plan,
    workspace: Workspace,
) -> Result<()> {
    let Task { scalars, a_lines, b_lines, c, entries, strides, .. } =
        engine.prepare(call, task, plan, workspace.buffer)?;
    let (multiply, plan) = (call.program(plan.kernel)?, &plan.with_strides(strides));
    let partials = if plan.partial_bytes() > 0 { workspace.buffer } else { Mem::NULL };
    let counters = if plan.finishes_itself() { workspace.counters } else { Mem::NULL };
    let values: &[&dyn Bind] =
        &[&a_lines, &b_lines, &c, &scalars, &partials, &OrBlank(entries), plan, &workspace.buffer, &counters];
    let surplus = match (plan.counters.is_some(), plan.findings_bytes > 0) {
        (true, _) => 0,
        // It takes the workspace, but cannot finish itself.
        (false, true) => 1,
        (false, false) => 2,
    };
    let values = &values[..values.len() - surplus];
    if partials.is_null() || plan.finishes_itself() {
        return call.launch(multiply, plan.grid(), values);
    }
    call.launch_before_more(multiply, plan.grid(), values)?;
    let (step, size) = plan.partial_layout();
    combine(call, Partials { buffer: partials, count: plan.partial_results(), size, step }, scalars, c)
}
