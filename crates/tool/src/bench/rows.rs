//! What one line of the benchmark times, and the standard lines.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use clBLAS::model::Precision;

use crate::call::{Batching, Call, Family};
use crate::library::peer;
use crate::typed;

/// The columns that a step of an LU decomposition takes.
const PANEL: usize = 256;
const STANDARD_LU: usize = 8000;

/// What a row is compared with, in the same run.
#[derive(Clone, PartialEq)]
pub enum Yardstick {
    Peer(&'static str),
    /// The device copying as many bytes as the call moves.
    Copy,
    /// Another call of this library, made so many times.
    Calls(u32, String),
}

impl fmt::Display for Yardstick {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Peer(name) => formatter.write_str(name),
            Self::Copy => formatter.write_str("copy"),
            Self::Calls(1, call) => formatter.write_str(call),
            Self::Calls(count, call) => write!(formatter, "{count} {call}"),
        }
    }
}

impl FromStr for Yardstick {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = typed::word(text);
        if text == "copy" {
            Ok(Self::Copy)
        } else if text.contains(':') {
            let counted = text.split_once(' ').and_then(|(count, call)| Some((count.parse().ok()?, call)));
            let (count, call) = counted.filter(|&(count, _)| count > 0).unwrap_or((1, &text));
            Ok(Self::Calls(count, call.parse::<Call>()?.to_string()))
        } else {
            typed::choose(&text, &peer::NAMES, |name| name)
                .map(Self::Peer)
                .context("expected a peer, `copy` or a call")
        }
    }
}

#[derive(Clone)]
pub enum Measure {
    Rate,
    /// For calls so small that their launch is all that counts.
    Latency,
    /// Of all these calls, in a new process with every cache empty.
    FirstRun(Vec<Call>),
}

/// The least ratio of a row to a yardstick.
#[derive(Clone)]
pub struct Goal {
    pub against: Yardstick,
    pub ratio: f64,
}

/// The most seconds that a first run may spend on something.
#[derive(Clone, Copy)]
pub struct Limit {
    pub on: Spending,
    pub seconds: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spending {
    Builds,
    LongestBuild,
}

impl Spending {
    pub fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::LongestBuild => "longest_build",
        }
    }
}

#[derive(Clone)]
pub struct Row {
    pub name: String,
    /// Of several, the largest.
    pub call: Call,
    pub measure: Measure,
    /// In a list of calls.
    pub group: Option<String>,
    /// To be timed whether or not a goal names it.
    pub yardstick: Option<Yardstick>,
    pub goals: Vec<Goal>,
    pub limits: Vec<Limit>,
}

impl Row {
    pub fn new(call: Call) -> Self {
        Self {
            name: call.to_string(),
            call,
            measure: Measure::Rate,
            group: None,
            yardstick: None,
            goals: Vec::new(),
            limits: Vec::new(),
        }
    }

    /// Reads calls, `first` and calls, or `first lu:ORDER`.
    pub fn expand(pattern: &str, precisions: &[Precision]) -> Result<Vec<Self>> {
        let folded = typed::word(pattern);
        let first = folded.strip_prefix("first");
        if let ["lu", order] = typed::items(first.unwrap_or(&folded), ':')[..] {
            let order = order.parse().ok().filter(|order| (1..=100_000).contains(order));
            return Ok(vec![Self::first_lu(order.context("lu takes one size, up to 100000")?)]);
        }
        let row = |call| if first.is_some() { Self::first_call(call) } else { Self::new(call) };
        Ok(Call::expand(first.unwrap_or(pattern), precisions)?.into_iter().map(row).collect())
    }

    /// For a routine that has no standard row: a size at which launches no longer count.
    pub fn at_a_usual_size(plain: &Call, is_gpu: bool) -> Option<Self> {
        let is_small = plain.routine.batching == Batching::Strided && plain.family() != Family::Gemm;
        let (on_a_cpu, on_a_gpu) = match plain.family() {
            _ if is_small => (32, 32),
            Family::Kron | Family::Im2col | Family::Col2im | Family::Convgemm => (48, 96),
            family if family.level() == 1 => (1 << 22, 1 << 24),
            family if family.level() == 2 => (2048, 4096),
            _ => (512, 2048),
        };
        let (name, batch) = (plain.function.name(), if is_small { ":batch=1000" } else { "" });
        let sized = format!("{name}:{}{batch}", if is_gpu { on_a_gpu } else { on_a_cpu });
        // rotg and rotmg have no size.
        sized.parse().or_else(|_| name.parse()).ok().map(Self::new)
    }

    fn first_call(call: Call) -> Self {
        Self {
            name: format!("first {call}"),
            measure: Measure::FirstRun(vec![call.clone()]),
            ..Self::new(call)
        }
    }

    /// The calls of clMAGMA's LU decomposition in single precision.
    fn first_lu(order: usize) -> Self {
        let step = |rest| {
            [
                format!("strsm:{PANEL}x{PANEL}:right:upper:unit"),
                format!("sgemm:{PANEL}x{rest}x{PANEL}:alpha=-1:beta=1"),
                format!("strsm:{rest}x{PANEL}:right:upper:unit"),
                format!("sgemm:{rest}x{rest}x{PANEL}:alpha=-1:beta=1"),
            ]
        };
        let texts = (1..=order).rev().step_by(PANEL).flat_map(step);
        let calls: Vec<Call> = texts.map(|text| text.parse().expect("the calls are well formed")).collect();
        let largest = calls[3].clone();
        Self { name: format!("first lu:{order}"), measure: Measure::FirstRun(calls), ..Self::new(largest) }
    }

    pub fn is_first_run(&self) -> bool {
        matches!(self.measure, Measure::FirstRun(_))
    }

    pub fn calls(&self) -> &[Call] {
        match &self.measure {
            Measure::FirstRun(calls) => calls,
            Measure::Rate | Measure::Latency => std::slice::from_ref(&self.call),
        }
    }
}

const ON_A_GPU: &[&str] = &[
    "sgemm:8192,4096",
    "sgemm:4097x4095x4093:TN",
    "sgemm:4096:engine=portable",
    "cgemm,dgemm:4096",
    "dgemm:4096:engine=portable",
    "zgemm:2048",
    "sgemm:1024,4096x16x4096",
    "sgemm:64x64x262144:TN",
    "ssyrk,ssymm,strmm,strsm,dtrsm:4096",
    "sgemv:16384:N,T",
    "ssymv,sger:16384",
    "strsv:8192",
    "saxpy,sdot,snrm2:2^26",
    "hgemm:8192",
];
const LAUNCHES_ON_A_GPU: &[&str] = &["sgemm:256,32", "saxpy:1024"];
const COPIES_ON_A_GPU: &[&str] = &["somatcopy:8192:T", "saxpby:2^26", "skron,ckron:128x128x64x64"];

const ON_A_CPU: &[&str] = &[
    "sgemm,dgemm:1024",
    "sgemm,dgemm:2048",
    "cgemm,zgemm:1024",
    "ssyrk,ssymm,strmm,strsm:2048",
    "sgemv:8192:N,T",
    "sdot,saxpy:2^25",
];

const BATCHES: &[&str] = &[
    "sgemmstridedbatched:16:batch=10000",
    "sgemmstridedbatched:64:batch=1000",
    "sgemmstridedbatched:256:batch=100",
];

fn rows_of(patterns: &[&str]) -> impl Iterator<Item = Row> {
    patterns.iter().flat_map(|pattern| Row::expand(pattern, &[]).expect("the standard rows are well formed"))
}

pub fn standard_rows(is_gpu: bool) -> Vec<Row> {
    let beside = |yardstick: Yardstick| move |row| Row { yardstick: Some(yardstick.clone()), ..row };
    let mut rows: Vec<_> = rows_of(if is_gpu { ON_A_GPU } else { ON_A_CPU }).collect();
    if is_gpu {
        rows.extend(rows_of(LAUNCHES_ON_A_GPU).map(|row| Row { measure: Measure::Latency, ..row }));
        rows.extend(rows_of(COPIES_ON_A_GPU).map(beside(Yardstick::Copy)));
    }
    rows.extend(rows_of(BATCHES));
    // Sizes that users of other libraries have found slow.
    rows.extend(rows_of(&["sgemm:8x3200x3200"]).map(beside(Yardstick::Calls(8, "sgemv:3200:T".into()))));
    rows.extend(rows_of(&["sgemm:3200x1x3200"]).map(beside(Yardstick::Calls(1, "sgemv:3200".into()))));
    rows.extend(rows_of(&["sgemm:128x361x1152:row"]));
    if is_gpu {
        rows.push(Row::first_lu(STANDARD_LU));
    } else {
        rows.extend(rows_of(&["first sgemm:1024"]));
    }
    rows
}
