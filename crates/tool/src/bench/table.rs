//! A report as cells of text, for the terminal and for Markdown.

use super::report::{Record, Report, SetTarget, Summary, Target, TimeTarget};

/// The first and the last column hold words, and the others figures.
pub struct Table {
    pub headings: Vec<String>,
    pub lines: Vec<Vec<String>>,
}

impl Table {
    pub fn of_rows(report: &Report) -> Self {
        let peers = report.peers().flat_map(|peer| [peer, "ratio"]);
        let headings = ["call", "us", "unit", ours(report)].into_iter().chain(peers).chain(["target"]);
        Self {
            headings: headings.map(String::from).collect(),
            lines: report.rows.iter().map(|record| cells(report, record)).collect(),
        }
    }

    pub fn of_summaries(report: &Report) -> Self {
        let line = |summary: &Summary| {
            let Summary { set, against, calls, compared, mean, worst, worst_call, targets } = summary;
            let targets =
                targets.iter().map(|SetTarget { of, wanted, met }| format!("{of} {wanted}: {}", word(*met)));
            let notes: Vec<_> = [worst_call.clone()].into_iter().chain(targets).collect();
            let count = if compared == calls { calls.to_string() } else { format!("{compared} of {calls}") };
            vec![
                set.to_string(),
                against.clone(),
                count,
                format!("{mean:.2}"),
                format!("{worst:.2}"),
                notes.join("; "),
            ]
        };
        Self {
            headings: ["set", "against", "calls", "mean", "worst", "worst call; targets"]
                .map(String::from)
                .into(),
            lines: report.summaries.iter().map(line).collect(),
        }
    }
}

fn ours(report: &Report) -> &str {
    report.libraries.first().map_or("", |library| &library.name)
}

/// One for each heading of [`Table::of_rows`].
pub fn cells(report: &Report, record: &Record) -> Vec<String> {
    let value =
        |name| record.timing(name).map_or("-".into(), |timing| timing.value.map_or("failed".into(), figure));
    let ratio = |name| record.ratio(name).map_or("-".into(), |ratio| format!("{ratio:.2}"));
    let seconds = record.timing(ours(report)).and_then(|timing| timing.seconds);
    let time = seconds.map_or("-".into(), |seconds| figure(seconds * 1e6));
    [record.name.clone(), time, record.unit.clone(), value(ours(report))]
        .into_iter()
        .chain(report.peers().flat_map(|peer| [value(peer), ratio(peer)]))
        .chain([verdict(report, record)])
        .collect()
}

/// The first target and any other that is not met, and whatever else has no column.
fn verdict(report: &Report, record: &Record) -> String {
    let shown = record.targets.iter().enumerate().filter(|&(index, target)| index == 0 || !target.met);
    let mut notes: Vec<_> = shown
        .map(|(_, Target { against, wanted, ratio, met })| {
            format!("{wanted} x {against}: {} ({ratio:.2})", word(*met))
        })
        .collect();
    for name in record.timings.iter().map(|timing| &timing.name) {
        let is_library = report.libraries.iter().any(|library| library.name == *name);
        if !is_library && record.targets.iter().all(|target| target.against != *name) {
            notes.extend(record.ratio(name).map(|ratio| format!("{ratio:.2} x {name}")));
        }
    }
    for TimeTarget { of, most, seconds, met } in &record.time_targets {
        notes.push(format!("{of} {most} s: {} ({seconds:.2})", word(*met)));
    }
    notes.extend(record.cliff.map(|share| format!("CLIFF: {share:.2} of its neighbours")));
    notes.join("; ")
}

fn word(is_met: bool) -> &'static str {
    if is_met { "met" } else { "UNMET" }
}

/// At least three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}
