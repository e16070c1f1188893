//! Timing a group of rows in every library.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::first_call::time_in_new_process;
use super::report::{Record, Target, Timing};
use super::rows::{Measure, Row, Yardstick};
use super::timing::{median, time_call, time_copy};
use crate::call::Call;
use crate::check::Inputs;
use crate::device::{Device, HostCopies};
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

/// Everything in a group is timed `count` times in turn, and so meets the same changes in the machine's speed.
#[derive(Clone, Copy)]
pub struct Turns {
    pub count: u32,
    pub length: Duration,
}

impl Yardstick {
    fn name(self) -> String {
        match self {
            Self::Peer(name) => name.into(),
            Self::Copy => "copy".into(),
            Self::Calls(1, call) => call.into(),
            Self::Calls(count, call) => format!("{count} {call}"),
        }
    }
}

/// What is timed for a row.
#[derive(Clone, Copy)]
enum Entrant<'a> {
    Ours,
    Peer(&'a Peer, &'a Library),
    Copy,
    Calls(u32, &'static str),
}

struct Entry<'a> {
    name: String,
    entrant: Entrant<'a>,
    /// The seconds of each turn so far, until one fails.
    turns: Result<Vec<f64>>,
}

impl Contest<'_> {
    /// A failure is part of a record, and ends nothing.
    pub fn hold(&self, group: &[Row], turns: Turns) -> Vec<Record> {
        let mut heats: Vec<_> = group.iter().map(|row| (row, self.entries(row), OnceCell::new())).collect();
        for _ in 0..turns.count {
            for (row, entries, inputs) in &mut heats {
                for entry in entries {
                    let Ok(times) = &mut entry.turns else { continue };
                    // One turn is enough of a call that takes longer than a turn should.
                    let is_slow = times.first().is_some_and(|&first| first >= turns.length.as_secs_f64());
                    if is_slow && row.measure != Measure::FirstCall {
                        continue;
                    }
                    let inputs = inputs.get_or_init(|| Inputs::plain(&row.call));
                    match self.time(row, inputs, entry.entrant, turns.length) {
                        Ok(seconds) => times.push(seconds),
                        Err(error) => entry.turns = Err(error),
                    }
                }
            }
        }
        heats.into_iter().map(|(row, entries, _)| self.record(row, entries)).collect()
    }

    fn entries(&self, row: &Row) -> Vec<Entry<'_>> {
        let (call, entry) = (&row.call, |name, entrant| Entry { name, entrant, turns: Ok(Vec::new()) });
        let ours = entry(self.ours.name.into(), Entrant::Ours);
        let copies = Inputs::plain_copies(call);
        if let Err(error) = self.device.find_room(call, HostCopies { of_inputs: copies, of_outputs: copies })
        {
            return vec![Entry { turns: Err(error), ..ours }];
        }
        let peers = self.peers.iter().filter(|(peer, library)| {
            library.offers(call)
                && !self.refusals.borrow().contains(&(peer.name, call.function.symbol))
                && (row.measure != Measure::FirstCall || library.uses_opencl())
        });
        let peers = peers.map(|(peer, library)| entry(peer.name.into(), Entrant::Peer(peer, library)));
        let yardsticks = row.targets.iter().filter_map(|&(yardstick, _)| match yardstick {
            Yardstick::Peer(_) => None,
            Yardstick::Copy => Some(entry(yardstick.name(), Entrant::Copy)),
            Yardstick::Calls(count, other) => Some(entry(yardstick.name(), Entrant::Calls(count, other))),
        });
        std::iter::once(ours).chain(peers).chain(yardsticks).collect()
    }

    fn time(&self, row: &Row, inputs: &Inputs, entrant: Entrant, budget: Duration) -> Result<f64> {
        let (call, is_first_call) = (&row.call, row.measure == Measure::FirstCall);
        match entrant {
            Entrant::Ours if is_first_call => time_in_new_process(call, None, self.device),
            Entrant::Peer(peer, _) if is_first_call => time_in_new_process(call, Some(peer), self.device),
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
        }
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
            let seconds = turns.ok().and_then(median);
            Some(Timing { name, seconds, value: seconds.map(|seconds| value(row, seconds)), error })
        };
        let record = Record {
            name: row.name(),
            unit: unit(row).into(),
            timings: entries.into_iter().filter_map(timing).collect(),
            targets: Vec::new(),
            cliff: None,
        };
        let judge = |&(yardstick, wanted): &(Yardstick, f64)| {
            let ratio = record.ratio(&yardstick.name())?;
            Some(Target { against: yardstick.name(), wanted, ratio, met: ratio >= wanted })
        };
        Record { targets: row.targets.iter().filter_map(judge).collect(), ..record }
    }
}

fn unit(row: &Row) -> &'static str {
    match row.measure {
        Measure::FirstCall => "s",
        Measure::Latency => "us",
        Measure::Rate if row.call.operations().is_some() => "GFLOP/s",
        Measure::Rate => "GB/s",
    }
}

fn value(row: &Row, seconds: f64) -> f64 {
    match row.measure {
        Measure::FirstCall => seconds,
        Measure::Latency => seconds * 1e6,
        Measure::Rate => row.call.operations().unwrap_or_else(|| row.call.traffic() as f64) / seconds / 1e9,
    }
}
