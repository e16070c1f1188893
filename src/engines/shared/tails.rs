//! The tiles of a last wave that would leave compute units idle, and how they could share out their depth.

use crate::engines::plan::{MOST_PARTS_OF_A_TAIL, Plan};
use crate::engines::task::Task;
use crate::runtime::Call;

/// A shorter part would spend most of its time on its ends.
pub const LEAST_STEPS: usize = 4;
/// After so many waves, a last one that is half empty no longer shows.
const MOST_WAVES: usize = 32;

/// Plans in which only the last tiles are split. They need a kernel that finishes itself, and tiles of equal work.
pub fn promising(call: &Call, task: &Task, whole: Plan) -> impl Iterator<Item = Plan> + use<> {
    let (units, tiles, steps) = (call.device().compute_units, whole.tiles(), whole.steps());
    let is_even = task.c.is_general() && task.is_plain() && !whole.is_too_long(call);
    let is_apt =
        whole.counters.is_some() && is_even && steps >= 2 * LEAST_STEPS && tiles < MOST_WAVES * units;
    let is_batch = task.count > 1;
    let places = units * whole.pace.resident_groups;
    let tails = [tiles % units, if tiles % places >= units { tiles % places } else { 0 }];
    // One product whose tiles are all split has the usual splits.
    let is_tail = move |tail: &usize| is_apt && *tail > 0 && (*tail < tiles || is_batch);
    let with_parts = move |tail: usize| {
        let most = (steps / LEAST_STEPS).min(MOST_PARTS_OF_A_TAIL);
        [2, 3, places / tail]
            .into_iter()
            .filter(move |&parts| parts >= 2)
            .map(move |parts| whole.with_tail(tail, parts.min(most)))
    };
    tails.into_iter().filter(is_tail).flat_map(with_parts).filter(Plan::finishes_itself)
}
