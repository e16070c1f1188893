//! What a run of the benchmark found. This is also the form of its JSON.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub device: String,
    pub driver: String,
    /// This library first.
    pub libraries: Vec<Contender>,
    pub rows: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
pub struct Contender {
    pub name: String,
    pub version: String,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub unit: String,
    /// This library first, then each peer that has the routine, then the other yardsticks.
    pub timings: Vec<Timing>,
    pub targets: Vec<Target>,
    /// In a sweep: the share of its neighbours' rate, if that is under a half.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cliff: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Timing {
    pub name: String,
    pub seconds: Option<f64>,
    /// In the row's unit.
    pub value: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Target {
    pub against: String,
    pub wanted: f64,
    pub ratio: f64,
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

    pub fn misses(&self) -> bool {
        self.targets.iter().any(|target| !target.met)
    }

    pub fn is_flagged(&self) -> bool {
        self.misses() || self.cliff.is_some()
    }

    /// Whether this library gave an error or a wrong result.
    pub fn failed(&self) -> bool {
        self.timings.first().is_some_and(|timing| timing.error.is_some())
    }

    /// The figure of `name` as a table shows it.
    pub fn cell(&self, name: &str) -> String {
        self.timing(name).map_or("-".into(), |timing| timing.value.map_or("failed".into(), figure))
    }

    pub fn ratio_cell(&self, name: &str) -> String {
        self.ratio(name).map_or("-".into(), |ratio| format!("{ratio:.2}"))
    }

    /// The first target, and any other that is missed.
    pub fn verdict(&self) -> String {
        let shown = self.targets.iter().enumerate().filter(|&(index, target)| index == 0 || !target.met);
        let targets = shown.map(|(_, Target { against, wanted, ratio, met })| {
            format!("{wanted} x {against}: {} ({ratio:.2})", if *met { "met" } else { "MISSED" })
        });
        let cliff = self.cliff.map(|share| format!("CLIFF: {share:.2} of its neighbours"));
        targets.chain(cliff).collect::<Vec<_>>().join("; ")
    }
}

/// At least three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

impl Report {
    fn peers(&self) -> impl Iterator<Item = &str> {
        self.libraries.iter().skip(1).map(|library| library.name.as_str())
    }

    /// The device, and the version of each library.
    pub fn caption(&self) -> String {
        let libraries: Vec<_> =
            self.libraries.iter().map(|library| format!("{} {}", library.name, library.version)).collect();
        format!("{}, driver {}; {}", self.device, self.driver, libraries.join("; "))
    }

    pub fn headings(&self) -> Vec<String> {
        let ours = self.libraries.first().map_or("", |library| &library.name);
        let peers = self.peers().flat_map(|peer| [peer, "ratio"]);
        ["call", "us", "unit", ours].into_iter().chain(peers).chain(["target"]).map(String::from).collect()
    }

    /// One for each heading.
    pub fn cells(&self, record: &Record) -> Vec<String> {
        let ours = self.libraries.first().map_or("", |library| &library.name);
        let time = record
            .timing(ours)
            .and_then(|timing| timing.seconds)
            .map_or("-".into(), |seconds| figure(seconds * 1e6));
        let peers = self.peers().flat_map(|peer| [record.cell(peer), record.ratio_cell(peer)]);
        [record.name.clone(), time, record.unit.clone(), record.cell(ours)]
            .into_iter()
            .chain(peers)
            .chain([record.verdict()])
            .collect()
    }
}
