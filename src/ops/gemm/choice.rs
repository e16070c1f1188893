//! Which kernel runs a task, and into how many parts its depth is split.

use super::estimate;
use super::plan::Plan;
use super::task::Task;
use crate::diag::settings::MEGABYTE;
use crate::kernel::Kernel::{self, *};
use crate::model::{Engine, Precision, Style};
use crate::runtime::Call;

/// With less workspace than this, parts that fit it are slower than not packing at all.
const LEAST_ROOM_FOR_PARTS: usize = 8 * MEGABYTE;
/// Enough for a few steps of any engine's tile.
const LEAST_ROOM_FOR_A_TILE: usize = MEGABYTE / 2;

/// The plan's least part fits the workspace, unless it [`is_too_deep`].
pub fn choose(call: &Call, task: &Task) -> Plan {
    let forced = call.forced_engine().and_then(|engine| {
        quickest(call, task, kernels_of(call, task, engine).iter().filter(|kernel| call.may_force(**kernel)))
    });
    let chosen = forced.or_else(|| match call.style() {
        Style::Cpu => for_cpu(call, task),
        Style::Gpu => for_gpu(call, task),
    });
    chosen.unwrap_or_else(|| plan(call, task, Direct))
}

fn plan(call: &Call, task: &Task, kernel: Kernel) -> Plan {
    Plan::new(call, task, kernel, call.expected_shape(kernel))
}

fn kernels_of(call: &Call, task: &Task, engine: Engine) -> &'static [Kernel] {
    match engine {
        Engine::Direct if call.style() == Style::Cpu => {
            // A small product is not worth the building of a second kernel.
            let usual = call.expected_shape(Direct);
            let half_fills_tile = 2 * task.rows() * call.precision().parts() <= usual.item_rows * usual.width;
            let is_small = task.columns() * task.depth() * task.count < 1 << 14;
            if half_fills_tile && !is_small { &[DirectWide] } else { &[Direct] }
        }
        Engine::Direct if task.in_place || !task.has_general_operands() => &[Direct],
        Engine::Direct => &[DirectSmall, DirectMedium, DirectLarge, DirectTall, DirectWide],
        Engine::Vector => &[Vector],
        Engine::Portable => &[Portable],
        Engine::Tensor if !call.uses_tensor_cores() => &[],
        Engine::Tensor if call.precision() == Precision::Half => &[Tensor],
        Engine::Tensor => &[Tensor, TensorSmall],
    }
}

/// The direct kernel packs each operand again for every tile of the other, which costs less than a
/// launch unless there are many tiles both ways.
fn for_cpu(call: &Call, task: &Task) -> Option<Plan> {
    let direct = quickest(call, task, kernels_of(call, task, Engine::Direct));
    let repacks_little = |direct: &Plan| {
        direct.tiles_down.min(direct.tiles_across) <= 2 && (!task.in_place || direct.is_safe_in_place(task))
    };
    direct.filter(repacks_little).or_else(|| quickest(call, task, &[Vector])).or(direct)
}

fn for_gpu(call: &Call, task: &Task) -> Option<Plan> {
    // Here the smallest tile always wins.
    const SMALL: usize = 256;
    let direct = kernels_of(call, task, Engine::Direct);
    if task.rows().max(task.columns()).max(task.depth()) <= SMALL / call.precision().parts()
        && !task.is_batch()
        && !task.in_place
    {
        return Some(plan(call, task, direct[0]));
    }
    let packed = if call.uses_tensor_cores() { Engine::Tensor } else { Engine::Portable };
    quickest(call, task, direct.iter().chain(kernels_of(call, task, packed)))
}

fn quickest<'a>(
    call: &Call,
    task: &Task,
    kernels: impl IntoIterator<Item = &'a Kernel> + Clone,
) -> Option<Plan> {
    let wholes = || {
        kernels
            .clone()
            .into_iter()
            .map(|kernel| plan(call, task, *kernel))
            .filter(|whole| can_run(call, task, whole))
    };
    let timed = |plan: Plan| (estimate::cycles(call, task, &plan), plan);
    let mut best = wholes().map(timed).min_by(|(one, _), (other, _)| one.total_cmp(other))?;
    // Weighing every split would take longer than a small call does.
    if best.0 <= estimate::LEAST_WHEN_SPLIT {
        return Some(best.1);
    }

    let room = call.workspace_room();
    let fits = |plan: &Plan| {
        plan.partial_bytes() <= room / 4
            && (plan.least_part().workspace_bytes() <= room || is_too_deep(call, task, plan))
    };
    for whole in wholes() {
        for splits in estimate::promising_splits(call, task, &whole, best.0) {
            let candidate = timed(whole.split(splits));
            if candidate.0 < best.0 && fits(&candidate.1) {
                best = candidate;
            }
        }
    }
    Some(best.1)
}

/// A half-precision C would round the sum between two halves of the depth.
fn can_halve_depth(call: &Call, task: &Task) -> bool {
    !task.is_batch() && call.precision() != Precision::Half && call.workspace_room() >= LEAST_ROOM_FOR_A_TILE
}

/// Whether the depth should be halved first. One tile gets only a small share of the room, so that
/// many queues can each have theirs.
pub fn is_too_deep(call: &Call, task: &Task, plan: &Plan) -> bool {
    // Counting at least this many lines has every GPU engine cut alike, and so round alike.
    const NOMINAL_LINES: usize = 512;
    let tile_bytes =
        || plan.least_part().panel_bytes().max(task.depth() * call.precision().value_bytes() * NOMINAL_LINES);
    plan.kernel.is_packed()
        && can_halve_depth(call, task)
        && tile_bytes() > (call.workspace_room() / 16).max(LEAST_ROOM_FOR_A_TILE)
}

fn can_run(call: &Call, task: &Task, plan: &Plan) -> bool {
    if !plan.kernel.is_packed() {
        return !task.in_place || plan.is_safe_in_place(task);
    }
    let room = call.workspace_room();
    let parts_pay = !task.is_batch() && (room >= LEAST_ROOM_FOR_PARTS || call.forced_engine().is_some());
    let parts_fit = can_halve_depth(call, task) || plan.least_part().panel_bytes() <= room;
    task.depth() > 0 && (plan.panel_bytes() <= room || (parts_pay && parts_fit))
}
