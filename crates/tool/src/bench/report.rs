//! What a run of the benchmark found. This is also the form of its JSON.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::call::{Call, Family};

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub device: String,
    pub driver: String,
    /// This library first.
    pub libraries: Vec<Contender>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<Draw>,
    pub rows: Vec<Record>,
    /// Of a draw or a list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub summaries: Vec<Summary>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Draw {
    pub count: u32,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Contender {
    pub name: String,
    pub version: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    pub unit: String,
    /// This library first, then each peer that has the routine, then the other yardsticks.
    pub timings: Vec<Timing>,
    pub targets: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub time_targets: Vec<TimeTarget>,
    /// In a sweep: the share of its neighbours' rate, if that is under a half.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cliff: Option<f64>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Timing {
    pub name: String,
    pub seconds: Option<f64>,
    /// In the row's unit.
    pub value: Option<f64>,
    /// In a first run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub builds: Option<Builds>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Builds {
    /// How much longer the first run took than a second one.
    pub seconds: f64,
    /// From this library's log.
    pub programs: Vec<Build>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Build {
    pub name: String,
    pub seconds: f64,
}

/// A goal, and how the row did.
#[derive(Serialize, Deserialize)]
pub struct Target {
    pub against: String,
    pub wanted: f64,
    pub ratio: f64,
    pub met: bool,
}

#[derive(Serialize, Deserialize)]
pub struct TimeTarget {
    pub of: String,
    pub most: f64,
    pub seconds: f64,
    pub met: bool,
}

/// Some of a run's rows.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Set {
    Precision(char),
    /// The calls of gemm in a precision. Peers are at their best there.
    Gemm(char),
    Group(String),
    All,
}

/// The ratios of a set of rows to one peer.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub set: Set,
    pub against: String,
    pub calls: usize,
    /// The calls that have a ratio.
    pub compared: usize,
    /// Geometric.
    pub mean: f64,
    pub worst: f64,
    pub worst_call: String,
    pub targets: Vec<SetTarget>,
}

#[derive(Serialize, Deserialize)]
pub struct SetTarget {
    /// `mean` or `worst`.
    pub of: String,
    pub wanted: f64,
    pub met: bool,
}

impl Record {
    pub fn timing(&self, name: &str) -> Option<&Timing> {
        self.timings.iter().find(|timing| timing.name == name)
    }

    /// How many times faster this library is than `name`.
    pub fn ratio(&self, name: &str) -> Option<f64> {
        Some(self.timing(name)?.seconds? / self.timings.first()?.seconds?)
    }

    pub fn has_targets(&self) -> bool {
        !self.targets.is_empty() || !self.time_targets.is_empty()
    }

    pub fn misses(&self) -> bool {
        self.targets.iter().any(|target| !target.met) || self.time_targets.iter().any(|target| !target.met)
    }

    pub fn is_flagged(&self) -> bool {
        self.misses() || self.cliff.is_some()
    }

    /// Whether this library gave an error or a wrong result.
    pub fn failed(&self) -> bool {
        self.timings.first().is_some_and(|timing| timing.error.is_some())
    }

    /// The call of a row that has only one, and has run it before.
    pub fn call(&self) -> Option<Call> {
        self.name.parse().ok()
    }
}

impl Set {
    pub fn holds(&self, record: &Record) -> bool {
        match self {
            Self::Precision(letter) => record.call().is_some_and(|call| call.precision().letter() == *letter),
            Self::Gemm(letter) => record
                .call()
                .is_some_and(|call| call.precision().letter() == *letter && call.family() == Family::Gemm),
            Self::Group(group) => record.group.as_ref() == Some(group),
            Self::All => true,
        }
    }
}

impl fmt::Display for Set {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Precision(letter) => write!(formatter, "{}", letter.to_uppercase()),
            Self::Gemm(letter) => write!(formatter, "{letter}gemm"),
            Self::Group(group) => formatter.write_str(group),
            Self::All => formatter.write_str("all"),
        }
    }
}

impl Report {
    pub fn peers(&self) -> impl Iterator<Item = &str> {
        self.libraries.iter().skip(1).map(|library| library.name.as_str())
    }

    /// The device, and the version of each library.
    pub fn caption(&self) -> String {
        let libraries: Vec<_> =
            self.libraries.iter().map(|library| format!("{} {}", library.name, library.version)).collect();
        format!("{}, driver {}; {}", self.device, self.driver, libraries.join("; "))
    }
}
