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

impl Contest<'_> {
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
        if row.measure == Measure::FirstCall {
            note(self.ours.name, time_in_new_process(call, None, self.device));
            for (peer, _) in peers.filter(|(_, library)| library.uses_opencl()) {
                note(peer.name, time_in_new_process(call, Some(peer), self.device));
            }
        } else {
            let inputs = Inputs::plain(call);
            note(
                self.ours.name,
                call.conditions.during(|| time_call(&self.ours, call, &inputs, self.budget)),
            );
            for (peer, library) in peers {
                match time_call(library, call, &inputs, self.budget) {
                    Err(error) if error.is::<Refusal>() => {
                        _ = self.refusals.borrow_mut().insert((peer.name, call.function.symbol))
                    }
                    outcome => note(peer.name, outcome),
                }
                if peer.name == OPENBLAS {
                    std::thread::sleep(OPENBLAS_SPIN);
                }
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
