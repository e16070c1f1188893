//! Takes a task down from choice to plan to launch, and again from the top if the driver refuses something.

use super::choice::{choose, stand_in};
use super::engine::{Choice, Engine};
use super::kinds::ENGINES;
use super::kinds::direct::{ANY, Direct};
use super::plan::Plan;
use super::shared::packing::is_too_deep;
use super::task::Task;
use super::{launch, proof};
use crate::diag::log;
use crate::error::{Cause, Error, Result};
use crate::kernel::Kernel;
use crate::model::Precision;
use crate::runtime::{Call, is_of_program};

#[must_use]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Enqueued,
    /// Nothing has been enqueued. The caller has to cut the depth, the triangle or the batch, and run the pieces.
    MustBeCut,
}

pub fn run(call: &mut Call, task: &Task) -> Result<Outcome> {
    let (mut declined, mut failure) = (Vec::new(), None);
    call.retrying(|call| match choose(call, task, &declined) {
        Some(choice) => attempt(call, task, choice, &declined).map_err(|error| {
            let kernels = given_up(call, choice, &error);
            if kernels.is_empty() {
                return error;
            }
            declined.extend(kernels);
            if error.cause() != Cause::Unsuited {
                failure = Some(error.clone());
            }
            error.into_setback()
        }),
        // Smaller triangles have other plans.
        None => {
            failure.take().filter(|_| !task.in_place || task.depth() == 1).map_or(Ok(Outcome::MustBeCut), Err)
        }
    })
}

/// For a routine that writes its output between products. A proof that is held up must stop it before the first
/// write or not at all, so this has a kernel proven that takes any product.
pub fn prove_last_resort(call: &Call) -> Result<()> {
    match call.prove(&ANY, |private, queue| proof::trial(private, queue, &Direct, &ANY)) {
        Err(error) if error.cause() == Cause::Unproven => Err(error),
        // Another kernel may still work.
        _ => Ok(()),
    }
}

fn attempt(call: &mut Call, task: &Task, choice: Choice, declined: &[&Kernel]) -> Result<Outcome> {
    let Some(plan) = prepare(call, task, choice)? else { return Ok(Outcome::MustBeCut) };
    let mut second = None;
    if choice.0.needs_stand_in() {
        let other = stand_in(call, task, declined).ok_or_else(|| unsuited(plan.kernel))?;
        let Some(plan) = prepare(call, task, other)? else { return Ok(Outcome::MustBeCut) };
        second = Some(plan);
    }
    launch::in_workspace(call, task, plan, second).map(|()| Outcome::Enqueued)
}

/// Builds and proves what a choice needs. There is no plan if the task must be cut first.
fn prepare(call: &Call, task: &Task, (engine, chosen): Choice) -> Result<Option<Plan>> {
    if is_too_deep(call, task, &chosen) {
        return Ok(None);
    }
    let plan = as_built(call, task, engine, chosen)?.with_short_sums(call, task);
    // A half-precision C would round the sum between two halves of the depth.
    let can_halve = !task.is_batch() && task.depth() > 1 && call.precision() != Precision::Half;
    match plan.is_too_long(call) {
        true if can_halve || task.is_batch() => return Ok(None),
        true if plan.truncates => return Err(unsuited(plan.kernel)),
        _ => {}
    }
    if let Err(error) = call.device().admit_turns(plan.loop_turns(task)) {
        return if can_halve { Ok(None) } else { Err(error) };
    }
    call.prove(plan.kernel, |private, queue| proof::trial(private, queue, engine, plan.kernel))?;

    let (rows, columns, depth, name) = (task.rows(), task.columns(), task.depth(), engine.name());
    log::trace(format_args!(
        "{rows}x{columns}x{depth} on the {name} engine: kernel {}, depth in {} parts",
        plan.kernel.name, plan.splits
    ));
    Ok(Some(plan))
}

/// Builds the kernel, which may come out smaller than the choice expected.
fn as_built(call: &Call, task: &Task, engine: &dyn Engine, chosen: Plan) -> Result<Plan> {
    let shape = call.program(chosen.kernel)?.shape;
    if shape == chosen.shape {
        return Ok(chosen);
    }
    let plan = engine.plan(call, task, chosen.kernel, shape);
    plan.map(|plan| plan.split(chosen.splits)).ok_or_else(|| unsuited(chosen.kernel))
}

#[cold]
fn unsuited(kernel: &Kernel) -> Error {
    Error::new(Cause::Unsuited, format!("kernel {} cannot run this product", kernel.name))
}

/// The kernels that an error rules out. There are none if it is no kernel's fault, or if a simpler form is left.
#[cold]
fn given_up(call: &Call, (engine, plan): Choice, error: &Error) -> Vec<&'static Kernel> {
    if error.cause() == Cause::Unproven {
        log::info(format_args!("looking for a kernel that has passed its proof: {error}"));
        let kernels = ENGINES.iter().flat_map(|engine| engine.kernels()).copied();
        return kernels.filter(|kernel| *kernel == plan.kernel || !call.has_proven(kernel)).collect();
    }
    if error.cause() == Cause::Unsuited {
        return vec![plan.kernel];
    }
    if error.is_setback() || !is_of_program(error) {
        return Vec::new();
    }
    let next = engine.supersedes().map_or("another kernel".into(), |other| format!("the {other} engine"));
    let (routine, kernel, engine) = (call.routine_name(), plan.kernel.name, engine.name());
    log::info(format_args!(
        "{routine}: kernel {kernel} of the {engine} engine failed, falling back to {next}"
    ));
    vec![plan.kernel]
}
