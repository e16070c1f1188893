//! Timing neighbouring rows in every library.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::first_run::time_in_new_process;
use super::report::{Builds, Record, Target, TimeTarget, Timing};
use super::rows::{Goal, Limit, Measure, Row, Spending, Yardstick};
use super::timing::{find_room, time_call, time_copy};
use super::work;
use crate::call::Call;
use crate::check::Inputs;
use crate::device::Device;
use crate::library::peer::{OPENBLAS, Peer};
use crate::library::{Library, Refusal};

/// OpenBLAS's threads spin for a while after a call, on the cores that the next library needs.
const OPENBLAS_SPIN: Duration = Duration::from_millis(150);

pub struct Contest<'a> {
    pub device: &'a Device,
    /// Peers, each with a function that it exports but has refused to run on this device.
    pub refusals: RefCell<HashSet<(&'static str, &'static str)>>,
    pub ours: Library,
    pub peers: Vec<(Peer, Library)>,
}

/// Everything in a neighbourhood is timed `count` times in turn, and so meets the same changes in the machine's speed.
#[derive(Clone, Copy)]
pub struct Turns {
    pub count: u32,
    pub length: Duration,
}

/// What is timed for a row.
#[derive(Clone, Copy)]
enum Entrant<'a> {
    Ours,
    Peer(&'a Peer, &'a Library),
    Copy,
    Calls(u32, &'a str),
}

struct Entry<'a> {
    name: String,
    entrant: Entrant<'a>,
    /// Each so far, until one fails.
    turns: Result<Vec<Turn>>,
}

struct Turn {
    seconds: f64,
    builds: Option<Builds>,
}

impl Contest<'_> {
    /// A failure is part of a record, and ends nothing.
    pub fn hold(&self, neighbours: &[Row], turns: Turns) -> Vec<Record> {
        let mut heats: Vec<_> =
            neighbours.iter().map(|row| (row, self.entries(row), OnceCell::new())).collect();
        for _ in 0..turns.count {
            for (row, entries, inputs) in &mut heats {
                for entry in entries {
                    let Ok(times) = &mut entry.turns else { continue };
                    // One turn is enough of a call that takes longer than a turn should.
                    let is_slow =
                        times.first().is_some_and(|first| first.seconds >= turns.length.as_secs_f64());
                    if is_slow && !row.is_first_run() {
                        continue;
                    }
                    let inputs = inputs.get_or_init(|| Inputs::plain(&row.call));
                    match self.time(row, inputs, entry.entrant, turns.length) {
                        Ok(turn) => times.push(turn),
                        Err(error) => entry.turns = Err(error),
                    }
                }
            }
        }
        heats.into_iter().map(|(row, entries, _)| self.record(row, entries)).collect()
    }

    fn entries<'a>(&'a self, row: &'a Row) -> Vec<Entry<'a>> {
        let (call, entry) = (&row.call, |name, entrant| Entry { name, entrant, turns: Ok(Vec::new()) });
        let ours = entry(self.ours.name.into(), Entrant::Ours);
        if let Err(error) = find_room(self.device, call) {
            return vec![Entry { turns: Err(error), ..ours }];
        }
        let peers = self.peers.iter().filter(|(peer, library)| {
            library.offers(call)
                && !self.refusals.borrow().contains(&(peer.name, call.function.symbol))
                && (!row.is_first_run() || library.uses_opencl())
        });
        let peers = peers.map(|(peer, library)| entry(peer.name.into(), Entrant::Peer(peer, library)));
        let of_goals = row.goals.iter().map(|goal| &goal.against);
        let yardsticks =
            row.yardstick.iter().chain(of_goals.filter(|&it| Some(it) != row.yardstick.as_ref()));
        let yardsticks = yardsticks.filter_map(|yardstick| match yardstick {
            Yardstick::Peer(_) => None,
            Yardstick::Copy => Some(entry(yardstick.to_string(), Entrant::Copy)),
            Yardstick::Calls(count, other) => {
                Some(entry(yardstick.to_string(), Entrant::Calls(*count, other)))
            }
        });
        std::iter::once(ours).chain(peers).chain(yardsticks).collect()
    }

    fn time(&self, row: &Row, inputs: &Inputs, entrant: Entrant, budget: Duration) -> Result<Turn> {
        let call = &row.call;
        let first_run = |peer| {
            let (seconds, builds) = time_in_new_process(row.calls(), peer, self.device)?;
            Ok(Turn { seconds, builds: Some(builds) })
        };
        let seconds = match entrant {
            Entrant::Ours if row.is_first_run() => return first_run(None),
            Entrant::Peer(peer, _) if row.is_first_run() => return first_run(Some(peer)),
            Entrant::Ours => call.conditions.during(|| time_call(&self.ours, call, inputs, budget)),
            Entrant::Peer(peer, library) => {
                let seconds = time_call(library, call, inputs, budget);
                if peer.name == OPENBLAS {
                    std::thread::sleep(OPENBLAS_SPIN);
                }
                seconds
            }
            Entrant::Copy => time_copy(&self.ours, call.traffic(), budget),
            Entrant::Calls(count, other) => {
                let other: Call = other.parse()?;
                Ok(time_call(&self.ours, &other, &Inputs::plain(&other), budget)? * f64::from(count))
            }
        };
        Ok(Turn { seconds: seconds?, builds: None })
    }

    fn record(&self, row: &Row, entries: Vec<Entry>) -> Record {
        let timing = |Entry { name, entrant, turns }| {
            if let (Entrant::Peer(peer, _), Err(error)) = (entrant, &turns)
                && error.is::<Refusal>()
            {
                self.refusals.borrow_mut().insert((peer.name, row.call.function.symbol));
                return None;
            }
            let error = turns.as_ref().err().map(|error| format!("{error:#}"));
            let mut turns = turns.unwrap_or_default();
            turns.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            let median = turns.get(turns.len() / 2);
            let (seconds, builds) =
                (median.map(|turn| turn.seconds), median.and_then(|turn| turn.builds.clone()));
            Some(Timing { name, seconds, value: seconds.map(|seconds| value(row, seconds)), builds, error })
        };
        let record = Record {
            name: row.name.clone(),
            group: row.group.clone(),
            unit: unit(row).into(),
            timings: entries.into_iter().filter_map(timing).collect(),
            ..Record::default()
        };
        let judge = |&Goal { ref against, ratio: wanted }| {
            let ratio = record.ratio(&against.to_string())?;
            Some(Target { against: against.to_string(), wanted, ratio, met: ratio >= wanted })
        };
        let judge_time = |&Limit { on, seconds: most }| {
            let builds = record.timings.first()?.builds.as_ref()?;
            let seconds = match on {
                Spending::Builds => builds.seconds,
                Spending::LongestBuild => {
                    builds.programs.iter().map(|build| build.seconds).reduce(f64::max)?
                }
            };
            Some(TimeTarget { of: on.name().into(), most, seconds, met: seconds <= most })
        };
        let targets = row.goals.iter().filter_map(judge).collect();
        Record { targets, time_targets: row.limits.iter().filter_map(judge_time).collect(), ..record }
    }
}

fn unit(row: &Row) -> &'static str {
    match row.measure {
        Measure::FirstRun(_) => "s",
        Measure::Latency => "us",
        Measure::Rate => work::amount(&row.call).1,
    }
}

fn value(row: &Row, seconds: f64) -> f64 {
    match row.measure {
        Measure::FirstRun(_) => seconds,
        Measure::Latency => seconds * 1e6,
        Measure::Rate => work::amount(&row.call).0 / seconds,
    }
}
