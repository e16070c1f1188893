//! Runs a task: pack, multiply, and combine, as far as its plan needs them.

use super::choice::choose;
use super::plan::Plan;
use super::task::Task;
use crate::cl::Mem;
use crate::diag::log;
use crate::error::Result;
use crate::model::{Engine, Matrix};
use crate::ops::combine::{Partials, combine};
use crate::runtime::Call;

enum Outcome {
    Launched,
    TooLarge,
    /// Workspace was refused, or the kernel came out smaller than expected. The call now knows better.
    ChooseAgain,
}

/// Returns false, with nothing enqueued, if the task has to be cut up first. A batch never has.
pub fn try_launch(call: &mut Call, task: &Task) -> Result<bool> {
    loop {
        let chosen = choose(call, task);
        match attempt(call, task, chosen) {
            Ok(Outcome::Launched) => return Ok(true),
            Ok(Outcome::TooLarge) => return Ok(false),
            Ok(Outcome::ChooseAgain) => {}
            // Only the last launch writes C, so after any failure the task can start again.
            Err(error)
                if chosen.kernel.engine() == Some(Engine::Tensor) && !is_callers_fault(error.status) =>
            {
                call.give_up_tensor_cores(&error)
            }
            Err(error) => return Err(error),
        }
    }
}

/// Such a failure says nothing about the engine.
fn is_callers_fault(status: i32) -> bool {
    use cl_sys::*;
    [
        CL_INVALID_CONTEXT,
        CL_INVALID_COMMAND_QUEUE,
        CL_INVALID_MEM_OBJECT,
        CL_INVALID_EVENT_WAIT_LIST,
        CL_MISALIGNED_SUB_BUFFER_OFFSET,
    ]
    .contains(&status)
}

fn attempt(call: &mut Call, task: &Task, plan: Plan) -> Result<Outcome> {
    if plan.workspace_bytes() > call.workspace_room() || (task.in_place && !plan.is_safe_in_place(task)) {
        return Ok(Outcome::TooLarge);
    }
    if call.program(plan.kernel)?.shape != plan.shape {
        return Ok(Outcome::ChooseAgain);
    }
    let (engine, kernel) = (plan.kernel.engine().map_or("", Engine::name), plan.kernel.name());
    let (rows, columns, depth, splits) = (task.rows(), task.columns(), task.depth(), plan.splits);
    log::trace(format_args!(
        "{rows}x{columns}x{depth} on the {engine} engine: kernel {kernel}, depth in {splits} parts"
    ));

    let launched = match plan.workspace_bytes() {
        0 => launch(call, task, &plan, Mem::NULL).map(|()| true)?,
        bytes => call.with_workspace(bytes, |call, workspace| launch(call, task, &plan, workspace))?,
    };
    Ok(if launched { Outcome::Launched } else { Outcome::ChooseAgain })
}

fn launch(call: &mut Call, task: &Task, plan: &Plan, workspace: Mem) -> Result<()> {
    let Task { scalars, mut a_lines, mut b_lines, c, entries, .. } = *task;
    if plan.kernel.is_packed() {
        let pack = call.pack_program(plan.kernel)?;
        call.launch(
            pack,
            plan.pack_groups(pack.group_size),
            &[&a_lines, &b_lines, &workspace, &entries, plan],
        )?;
        [a_lines, b_lines] = [a_lines, b_lines].map(|lines| Matrix { buffer: workspace, ..lines });
    }
    let partials = if plan.splits > 1 { workspace } else { Mem::NULL };
    call.launch(
        call.program(plan.kernel)?,
        plan.groups(),
        &[&a_lines, &b_lines, &c, &scalars, &partials, &entries, plan],
    )?;
    if plan.splits > 1 {
        let (step, size) = plan.partial_layout();
        combine(call, Partials { buffer: workspace, count: plan.splits, size, step }, scalars, c)?;
    }
    Ok(())
}
