//! The standard rows and their targets. A target is a ratio to a yardstick timed in the same run.

use clBLAS::cl::DeviceInfo;

use crate::call::Call;
use crate::library::peer::{CLBLAST, CUBLAS, OPENBLAS, OTHER_CLBLAS};

/// The ratio that still counts as "no slower", given the noise of a run.
pub const LEVEL: f64 = 0.95;

#[derive(Clone, Copy, PartialEq)]
pub enum Yardstick {
    Peer(&'static str),
    /// The device copying as many bytes as the call moves.
    Copy,
    /// Another call of this library, made so many times.
    Calls(u32, &'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Rate,
    /// For calls so small that their launch is all that counts.
    Latency,
    /// In a new process with every cache empty.
    FirstCall,
}

#[derive(Clone)]
pub struct Row {
    pub call: Call,
    pub measure: Measure,
    pub targets: Vec<(Yardstick, f64)>,
}

impl Row {
    pub fn new(call: Call) -> Self {
        Self { call, measure: Measure::Rate, targets: Vec::new() }
    }

    pub fn name(&self) -> String {
        format!("{}{}", if self.measure == Measure::FirstCall { "first " } else { "" }, self.call)
    }

    /// Adds a target, unless there is one against that yardstick.
    pub fn against(mut self, yardstick: Yardstick, ratio: f64) -> Self {
        if self.targets.iter().all(|&(known, _)| known != yardstick) {
            self.targets.push((yardstick, ratio));
        }
        self
    }
}

const AGAINST_CUBLAS: &[(&str, f64)] = &[
    ("sgemm:8192", 2.2),
    ("sgemm:4096", 2.1),
    ("sgemm:4097x4095x4093:TN", 1.9),
    ("sgemm:4096:engine=portable", 0.8),
    ("cgemm:4096", 2.0),
    ("dgemm:4096", 0.9),
    ("dgemm:4096:engine=portable", 0.35),
    ("zgemm:2048", 0.85),
    ("sgemm:1024", 0.9),
    ("sgemm:4096x16x4096", 1.2),
    ("sgemm:64x64x262144:TN", 1.0),
    ("ssyrk:4096", 1.9),
    ("ssymm:4096", 2.4),
    ("strmm:4096", 2.2),
    ("strsm:4096", 1.2),
    ("dtrsm:4096", 1.0),
    ("sgemv:16384:N,T", 0.95),
    ("ssymv:16384", 0.95),
    ("sger:16384", 1.1),
    ("strsv:8192", 0.7),
    ("saxpy:2^26", 1.05),
    ("sdot:2^26", 0.95),
    ("snrm2:2^26", 1.15),
    ("hgemm:8192", 0.7),
];

const LATENCY_AGAINST_CUBLAS: &[(&str, f64)] = &[("sgemm:256", 1.0), ("sgemm:32", 1.5), ("saxpy:1024", 0.8)];

const AGAINST_COPY: &[(&str, f64)] =
    &[("somatcopy:8192:T", 0.8), ("saxpby:2^26", 0.8), ("skron,ckron:128x128x64x64", 0.8)];

const AGAINST_OPENBLAS: &[(&str, f64)] = &[
    ("sgemm,dgemm:1024", 0.75),
    ("sgemm,dgemm:2048", 0.85),
    ("cgemm,zgemm:1024", 0.8),
    ("ssyrk,ssymm,strmm,strsm:2048", 0.75),
    ("sgemv:8192:N,T", 0.9),
    ("sdot,saxpy:2^25", 0.9),
];

const BATCHES: &[(&str, f64)] = &[
    ("sgemmstridedbatched:16:batch=10000", 0.9),
    ("sgemmstridedbatched:64:batch=1000", 0.9),
    ("sgemmstridedbatched:256:batch=100", 0.9),
];

fn rows_of(pattern: &str) -> impl Iterator<Item = Row> {
    Call::expand(pattern).expect("the standard rows are well formed").into_iter().map(Row::new)
}

fn table(table: &'static [(&str, f64)], yardstick: Yardstick) -> impl Iterator<Item = Row> {
    table
        .iter()
        .flat_map(move |&(pattern, ratio)| rows_of(pattern).map(move |row| row.against(yardstick, ratio)))
}

pub fn standard_rows(device: &DeviceInfo) -> Vec<Row> {
    let [cublas, clblast] = [CUBLAS, CLBLAST].map(Yardstick::Peer);
    let mut rows = Vec::new();
    if device.is_gpu {
        rows.extend(table(AGAINST_CUBLAS, cublas));
        rows.extend(table(LATENCY_AGAINST_CUBLAS, cublas).map(|row| {
            Row { measure: Measure::Latency, ..row }.against(Yardstick::Peer(OTHER_CLBLAS), LEVEL)
        }));
        rows.extend(table(AGAINST_COPY, Yardstick::Copy));
    } else {
        rows.extend(table(AGAINST_OPENBLAS, Yardstick::Peer(OPENBLAS)));
    }
    rows.extend(table(BATCHES, cublas).map(|row| row.against(clblast, 1.0)));
    // Shapes that users of other libraries have found slow.
    rows.extend(
        rows_of("sgemm:8x3200x3200").map(|row| row.against(Yardstick::Calls(8, "sgemv:3200:T"), LEVEL)),
    );
    rows.extend(
        rows_of("sgemm:3200x1x3200").map(|row| row.against(Yardstick::Calls(1, "sgemv:3200"), LEVEL)),
    );
    rows.extend(rows_of("sgemm:128x361x1152:row"));
    if !device.is_gpu {
        rows.extend(
            rows_of("sgemm:1024").map(|row| Row { measure: Measure::FirstCall, ..row }.against(clblast, 5.0)),
        );
    }
    rows.into_iter().map(|row| row.against(clblast, LEVEL)).collect()
}
