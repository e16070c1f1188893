//! Runs a task: pack, multiply, and combine, as far as its plan needs them.

use super::choice::{choose, is_too_deep};
use super::plan::Plan;
use super::task::Task;
use crate::cl::Mem;
use crate::diag::log;
use crate::error::Result;
use crate::model::{Engine, Matrix};
use crate::ops::combine::{Partials, combine};
use crate::runtime::{Call, Workspace};

/// In more parts than this, packing again and again costs more than the engine gains.
const MOST_SHRINKING: usize = 256;

/// Returns false, with nothing enqueued, if the task has to be cut up first. A batch never has.
pub fn try_launch(call: &mut Call, task: &Task) -> Result<bool> {
    loop {
        let plan = choose(call, task);
        if is_too_deep(call, task, &plan) || (task.in_place && !plan.is_safe_in_place(task)) {
            return Ok(false);
        }
        let mut wrote_output = false;
        match attempt(call, task, &plan, &mut wrote_output) {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(error)
                if plan.kernel.engine() == Some(Engine::Tensor)
                    && !wrote_output
                    && !is_circumstantial(error.status()) =>
            {
                call.give_up_tensor_cores(&error)
            }
            Err(error) => return Err(error),
        }
    }
}

/// Whether a failure is the caller's or a passing one, and so says nothing about the engine.
fn is_circumstantial(status: i32) -> bool {
    use cl_sys::*;
    matches!(
        status,
        CL_INVALID_CONTEXT
            | CL_INVALID_COMMAND_QUEUE
            | CL_INVALID_MEM_OBJECT
            | CL_MISALIGNED_SUB_BUFFER_OFFSET
            | CL_INVALID_EVENT
            | CL_INVALID_EVENT_WAIT_LIST
            | CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
            | CL_OUT_OF_HOST_MEMORY
            | CL_MEM_OBJECT_ALLOCATION_FAILURE
    )
}

/// Returns false if the kernel came out smaller than expected, or workspace was refused. The call
/// then knows better, and will choose otherwise.
fn attempt(call: &mut Call, task: &Task, plan: &Plan, wrote_output: &mut bool) -> Result<bool> {
    if call.program(plan.kernel)?.shape != plan.shape {
        return Ok(false);
    }
    let (engine, kernel) = (plan.kernel.engine().map_or("", Engine::name), plan.kernel.name());
    let (rows, columns, depth, splits) = (task.rows(), task.columns(), task.depth(), plan.splits);
    log::trace(format_args!(
        "{rows}x{columns}x{depth} on the {engine} engine: kernel {kernel}, depth in {splits} parts"
    ));

    let most = plan.workspace_bytes();
    if most == 0 {
        return launch(call, task, plan, Mem::NULL).map(|()| true);
    }
    let least = plan.least_part().workspace_bytes().max(most.min(call.workspace_room()) / MOST_SHRINKING);
    call.with_workspace(least..=most, |call, workspace| {
        launch_in_parts(call, task, plan, workspace, wrote_output)
    })
}

/// Cuts C between tiles until each part fits. The results are the same, bit for bit, in any parts.
fn launch_in_parts(
    call: &mut Call,
    task: &Task,
    plan: &Plan,
    workspace: Workspace,
    wrote_output: &mut bool,
) -> Result<()> {
    if plan.workspace_bytes() <= workspace.bytes {
        return launch(call, task, plan, workspace.buffer).inspect(|()| *wrote_output = true);
    }
    let through_rows = plan.tiles_across == 1
        || (plan.tiles_down > 1 && task.rows() * call.precision().parts() > task.columns());
    let at = if through_rows {
        plan.tiles_down / 2 * plan.tile_rows
    } else {
        plan.tiles_across / 2 * plan.tile_columns
    };
    task.cut(through_rows, at)
        .iter()
        .try_for_each(|part| launch_in_parts(call, part, &plan.for_part(part), workspace, wrote_output))
}

/// Only the last launch writes C.
fn launch(call: &mut Call, task: &Task, plan: &Plan, workspace: Mem) -> Result<()> {
    let Task { scalars, mut a_lines, mut b_lines, c, entries, .. } = *task;
    if plan.kernel.is_packed() {
        let pack = call.pack_program(plan.kernel)?;
        call.launch_before_more(
            pack,
            plan.pack_groups(pack.group_size),
            &[&a_lines, &b_lines, &workspace, &entries, plan],
        )?;
        [a_lines, b_lines] = [a_lines, b_lines].map(|lines| Matrix { buffer: workspace, ..lines });
    }
    let multiply = call.program(plan.kernel)?;
    if plan.splits == 1 {
        return call.launch(
            multiply,
            plan.groups(),
            &[&a_lines, &b_lines, &c, &scalars, &Mem::NULL, &entries, plan],
        );
    }
    call.launch_before_more(
        multiply,
        plan.groups(),
        &[&a_lines, &b_lines, &c, &scalars, &workspace, &entries, plan],
    )?;
    let (step, size) = plan.partial_layout();
    combine(call, Partials { buffer: workspace, count: plan.splits, size, step }, scalars, c)
}
