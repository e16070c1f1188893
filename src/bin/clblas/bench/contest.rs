//! Timing one row in every library.

use std::cell::RefCell;
use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::first_call::time_in_new_process;
use super::report::{Record, Target, Timing};
use super::rows::{Measure, Row, Yardstick};
use super::timing::{time_call, time_copy};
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
    pub budget: Duration,
    /// The budget is spent in this many turns.
    pub rounds: u32,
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

/// A library, and the peer that it is if it is not this one.
type Entrant<'a> = (Option<&'a Peer>, &'a Library);

impl Contest<'_> {
    /// The median of each entrant's rounds. In turns, all meet the same changes in the machine's speed.
    fn time_in_turns(&self, row: &Row, entrants: &[Entrant]) -> Vec<Result<f64>> {
        let (call, inputs) = (&row.call, Inputs::plain(&row.call));
        let budget = self.budget / self.rounds;
        let time = |&(peer, library): &Entrant| match peer {
            _ if row.measure == Measure::FirstCall => time_in_new_process(call, peer, self.device),
            None => call.conditions.during(|| time_call(library, call, &inputs, budget)),
            Some(peer) => {
                let seconds = time_call(library, call, &inputs, budget);
                if peer.name == OPENBLAS {
                    std::thread::sleep(OPENBLAS_SPIN);
                }
                seconds
            }
        };
        let mut results: Vec<_> = entrants.iter().map(|entrant| Ok(vec![time(entrant)?])).collect();
        for _ in 1..self.rounds {
            for (entrant, result) in entrants.iter().zip(&mut results) {
                // One round is enough of a call that takes longer than a round should.
                if let Ok(rounds) = result
                    && (row.measure == Measure::FirstCall || rounds[0] < budget.as_secs_f64())
                    && let Err(error) = time(entrant).map(|seconds| rounds.push(seconds))
                {
                    *result = Err(error);
                }
            }
        }
        let median = |mut rounds: Vec<f64>| {
            rounds.sort_by(f64::total_cmp);
            rounds[rounds.len() / 2]
        };
        results.into_iter().map(|result| result.map(median)).collect()
    }

    /// A failure is part of the record, and ends nothing.
    pub fn hold(&self, row: &Row) -> Record {
        let call = &row.call;
        let mut record = Record {
            name: row.name(),
            unit: unit(row).into(),
            timings: Vec::new(),
            targets: Vec::new(),
            cliff: None,
        };
        let mut note = |name: &str, outcome: Result<f64>| {
            let (seconds, error) =
                (outcome.as_ref().ok().copied(), outcome.err().map(|error| format!("{error:#}")));
            record.timings.push(Timing {
                name: name.into(),
                seconds,
                value: seconds.map(|seconds| value(row, seconds)),
                error,
            });
        };
        if let Err(error) = self.device.admit(call) {
            note(self.ours.name, Err(error));
            return record;
        }
        let peers = self.peers.iter().filter(|(peer, library)| {
            library.offers(call) && !self.refusals.borrow().contains(&(peer.name, call.function.symbol))
        });
        let peers = peers.filter(|(_, library)| row.measure != Measure::FirstCall || library.uses_opencl());
        let entrants: Vec<Entrant> = std::iter::once((None, &self.ours))
            .chain(peers.map(|(peer, library)| (Some(peer), library)))
            .collect();
        for (&(peer, library), outcome) in entrants.iter().zip(self.time_in_turns(row, &entrants)) {
            match (peer, outcome) {
                (Some(peer), Err(error)) if error.is::<Refusal>() => {
                    _ = self.refusals.borrow_mut().insert((peer.name, call.function.symbol))
                }
                (_, outcome) => note(peer.map_or(library.name, |peer| peer.name), outcome),
            }
        }
        for &(yardstick, _) in &row.targets {
            match yardstick {
                Yardstick::Peer(_) => {}
                Yardstick::Copy => {
                    note(&yardstick.name(), time_copy(&self.ours, call.traffic(), self.budget))
                }
                Yardstick::Calls(count, other) => {
                    let time =
                        |other: Call| time_call(&self.ours, &other, &Inputs::plain(&other), self.budget);
                    note(
                        &yardstick.name(),
                        other.parse().and_then(time).map(|seconds| seconds * f64::from(count)),
                    );
                }
            }
        }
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
