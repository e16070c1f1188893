//! Runs the stages of a plan.

use super::plan::{Part, Plan, Stage};
use super::task::Task;
use crate::cl::Mem;
use crate::error::{Cause, Error, Result};
use crate::runtime::{Call, Workspace};

/// In more parts than this, packing again and again costs more than the engine gains.
const MOST_SHRINKING: usize = 256;
pub const GATE_BYTES: usize = size_of::<i32>();

/// A stand-in uses the same workspace after the plan. Its gate lies just past what the two are given.
pub fn in_workspace(call: &mut Call, task: &Task, plan: Plan, stand_in: Option<Plan>) -> Result<()> {
    let for_both = |bytes: fn(&Plan) -> usize| {
        stand_in.as_ref().map_or(bytes(&plan), |other| bytes(&plan).max(bytes(other)) + GATE_BYTES)
    };
    let most = for_both(Plan::workspace_bytes);
    let launch = |call: &mut Call, workspace: Workspace| {
        let Some(mut stand_in) = stand_in else { return stages(call, Part { task: *task, plan, workspace }) };
        stand_in.gate = (workspace.bytes / GATE_BYTES - 1) * GATE_BYTES;
        let workspace = Workspace { bytes: stand_in.gate, ..workspace };
        stages(call, Part { task: *task, plan, workspace })?;
        // C may have been written by now, so a refused launch can only be tried again under the same plan.
        call.retrying(|call| match call.program(stand_in.kernel)?.shape == stand_in.shape {
            true => stages(call, Part { task: *task, plan: stand_in, workspace }),
            false => Err(Error::new(
                Cause::BeyondDriver,
                format!("the driver refuses kernel {}", stand_in.kernel.name),
            )),
        })
    };
    if most == 0 {
        return launch(call, Workspace { buffer: Mem::NULL, bytes: 0, counters: Mem::NULL });
    }
    let least = for_both(|plan| plan.least_part().workspace_bytes())
        .max(most.min(call.workspace_room()) / MOST_SHRINKING);
    match call.with_workspace(least..=most, launch)? {
        true => Ok(()),
        // The call now counts on none.
        false => Err(Error::new(Cause::BeyondDriver, "there is no workspace").into_setback()),
    }
}

pub fn stages(call: &mut Call, whole: Part) -> Result<()> {
    for stage in whole.plan.stages {
        if let Stage::ForTheWhole(run) = stage {
            run(call, &whole)?;
        }
    }
    in_parts(call, whole)
}

/// Cuts C between tiles until each part fits. The results are the same, bit for bit, in any parts.
fn in_parts(call: &mut Call, mut part: Part) -> Result<()> {
    let Part { task, plan, workspace } = &part;
    if plan.workspace_bytes() <= workspace.bytes {
        return plan.stages.iter().try_for_each(|stage| match stage {
            Stage::ForTheWhole(_) => Ok(()),
            Stage::ForEachPart(run) => run(call, &mut part),
        });
    }
    let through_rows = plan.tiles_across == 1
        || (plan.tiles_down > 1 && task.rows() * call.precision().parts() > task.columns());
    let at = if through_rows {
        plan.tiles_down / 2 * plan.tile_rows
    } else {
        plan.tiles_across / 2 * plan.tile_columns
    };
    let halves = task.cut(through_rows, at);
    halves
        .into_iter()
        .try_for_each(|task| in_parts(call, Part { task, plan: plan.for_part(&task), workspace: *workspace }))
}
