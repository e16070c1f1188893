//! Which engine and kernel run a task, and into how many parts its depth is split.

use super::engine::{Choice, Engine};
use super::kinds::{ENGINES, named};
use super::plan::{Plan, Region};
use super::recent;
use super::shared::{estimate, packing, tails};
use super::staples;
use super::task::Task;
use crate::kernel::Kernel;
use crate::runtime::Call;

/// A guarded engine is taken only if data that it turns away keeps nine tenths of the rate that it would otherwise have.
const MOST_LOSS: f64 = 1.0 / 9.0;

/// The plan's least part fits the workspace, unless it [`packing::is_too_deep`]. There is none only for a
/// product in place that has to be cut up first, and when every kernel is `declined`.
pub fn choose(call: &Call, task: &Task, declined: &[&Kernel]) -> Option<Choice> {
    match declined {
        [] => recent::recall_or(call, task, || weigh(call, task, declined, Tails::Weighed)),
        _ => weigh(call, task, declined, Tails::Weighed),
    }
}

/// What forms the product if the guard of an engine that [`Engine::needs_stand_in`] turns it away.
pub fn stand_in(call: &Call, task: &Task, declined: &[&Kernel]) -> Option<Choice> {
    let unfit = ENGINES.iter().filter(|engine| engine.needs_stand_in()).flat_map(|engine| engine.kernels());
    weigh(call, task, &declined.iter().chain(unfit).copied().collect::<Vec<_>>(), Tails::Never)
}

pub fn takes_guarded_engine(call: &Call, task: &Task) -> bool {
    choose(call, task, &[])
        .is_some_and(|(engine, plan)| engine.cycles_if_turned_away(call, task, &plan).is_some())
}

/// Whether the task would go to an engine that needs a stand-in, and be so much quicker than on that. It then pays to cut
/// such a task out of one that the engine cannot take.
pub fn is_worth_singling_out(call: &Call, task: &Task) -> bool {
    const LEAST_GAIN: f64 = 1.3;
    let cycles = |(engine, plan): Choice| engine.cycles(call, task, &plan);
    ENGINES.iter().any(|engine| engine.needs_stand_in() && !engine.candidates(call, task).is_empty())
        && choose(call, task, &[])
            .filter(|(engine, _)| engine.needs_stand_in())
            .is_some_and(|choice| stand_in(call, task, &[]).map(cycles) > Some(LEAST_GAIN * cycles(choice)))
}

/// A plan with a tail cannot be cut into parts, as the engine before a stand-in can. So a stand-in has none, and gives
/// the same bits in a small workspace as in a large one.
#[derive(Clone, Copy, PartialEq)]
enum Tails {
    Weighed,
    Never,
}

fn weigh(call: &Call, task: &Task, declined: &[&Kernel], tails: Tails) -> Option<Choice> {
    let offers = |engine: &'static dyn Engine| {
        let can_run = engine.obstacle(call.target(), call.settings()).is_none();
        let kernels = if can_run { engine.candidates(call, task) } else { &[] };
        kernels.iter().filter(|kernel| !declined.contains(kernel)).map(move |&kernel| (engine, kernel))
    };
    let plan = |(engine, kernel): (&'static dyn Engine, _)| {
        Some((engine, engine.plan(call, task, kernel, call.expected_shape(kernel))?))
    };
    // Among the kernels with these names, or among all.
    let usual = |names: Option<&[&str]>| {
        if let Some(outright) =
            ENGINES.iter().find_map(|&engine| Some((engine, engine.outright(call, task)?)))
            && !declined.contains(&outright.1)
            && names.is_none()
        {
            return plan(outright);
        }
        let is_superseded = |engine: &dyn Engine| {
            ENGINES
                .iter()
                .any(|other| other.supersedes() == Some(engine.name()) && offers(*other).next().is_some())
        };
        let offers =
            ENGINES.iter().filter(|engine| !is_superseded(**engine)).flat_map(|engine| offers(*engine));
        let offers = offers.filter(|(_, kernel)| names.is_none_or(|names| names.contains(&kernel.name)));
        let plans = offers.filter(|(_, kernel)| call.form(kernel).description.is_used).filter_map(plan);
        let at_worst = |(engine, plan): &Choice| engine.cycles_if_turned_away(call, task, plan);
        let (guarded, others): (Vec<_>, Vec<_>) = plans.partition(|choice| at_worst(choice).is_some());
        let sure = quickest(call, task, tails, others.into_iter())?;
        let cycles = |(engine, plan): &Choice| engine.cycles(call, task, plan);
        // Those that need a stand-in come last, and so are weighed against it.
        Some(guarded.into_iter().fold(sure, |best, choice| {
            let (choice, most) = if choice.0.needs_stand_in() {
                (choice, MOST_LOSS * cycles(&best))
            } else {
                let choice = quickest(call, task, tails, [choice].into_iter()).unwrap_or(choice);
                (choice, (1.0 + MOST_LOSS) * cycles(&sure))
            };
            if at_worst(&choice) <= Some(most) && cycles(&choice) < cycles(&best) { choice } else { best }
        }))
    };
    let among_staples = || {
        let (names, mut all) = (staples::of(call), ENGINES.iter().flat_map(|engine| offers(*engine)));
        names.first().filter(|first| all.any(|(_, kernel)| kernel.name == **first))?;
        usual(Some(names))
    };
    // A kernel of the other style is slow, but shares the least code with those that have failed.
    let last_resort = || {
        let engines = ENGINES.iter().filter(|_| !declined.is_empty());
        engines.flat_map(|engine| offers(*engine)).find_map(plan)
    };
    let is_wanted =
        |(_, kernel): &(_, &Kernel)| call.settings().gemm_kernel.is_none_or(|name| name == kernel.name);
    call.settings()
        .engine
        .and_then(named)
        .and_then(|engine| quickest(call, task, tails, offers(engine).filter(is_wanted).filter_map(plan)))
        .or_else(among_staples)
        .or_else(|| usual(None))
        .or_else(last_resort)
}

fn quickest(call: &Call, task: &Task, tails: Tails, wholes: impl Iterator<Item = Choice>) -> Option<Choice> {
    let timed = |(engine, plan): Choice| (engine.cycles(call, task, &plan), (engine, plan));
    let wholes: Vec<_> = wholes.collect();
    let mut best = wholes.iter().copied().map(timed).min_by(|(one, _), (other, _)| one.total_cmp(other))?;
    // Weighing every split would take longer than a small call does.
    if best.0 <= estimate::least_when_split(call) || call.settings().keeps_depth_whole {
        return Some(best.1);
    }

    let room = call.workspace_room();
    let fits = |plan: &Plan| {
        // A plan that cannot be cut into parts must leave room for other queues.
        (plan.whole_tiles == 0 || plan.workspace_bytes() <= packing::share_of_a_queue(call))
            && plan.bytes_of(Region::Partials) <= room / 4
            && (plan.least_part().workspace_bytes() <= room || packing::is_too_deep(call, task, plan))
    };
    // A plan with teams has weighed its splits together with its tile.
    for (engine, whole) in wholes.into_iter().filter(|(_, plan)| plan.teams.is_none()) {
        let splits = estimate::promising_splits(call, task, &whole, best.0).map(|splits| whole.split(splits));
        for plan in splits.chain(tails::promising(call, task, whole).filter(|_| tails == Tails::Weighed)) {
            let candidate = timed((engine, plan));
            if candidate.0 < best.0 && fits(&candidate.1.1) {
                best = candidate;
            }
        }
    }
    Some(best.1)
}
