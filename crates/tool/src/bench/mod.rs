//! `clblas bench`: rates beside other libraries, each result checked.

mod contest;
mod first_call;
mod output;
pub mod report;
mod rows;
mod sweep;
pub mod timing;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clBLAS::model::Precision;

use crate::call::Call;
use crate::device::Device;
use crate::library::Library;
use crate::library::peer::{CLBLAST, Peer};
use crate::parallel::{host_threads, in_processes};
use crate::selection::{Selection, calls_and_names, parse_precision};
use crate::warm;
use contest::{Contest, Turns};
use output::Output;
use report::{Contender, Record, Report};
use rows::{Measure, Row, Yardstick, standard_rows};

const TURNS: u32 = 5;

#[derive(clap::Args)]
pub struct Options {
    /// Calls (sgemm:4096x16x4096:TN, sgemm,dgemm:512,1024), or the routines whose rows to run (sgemm,
    /// gemm, level2) [default: all standard rows]
    #[arg(value_name = "WHAT")]
    wanted: Vec<String>,
    /// Only the rows whose name contains one of these
    #[arg(short, long, value_delimiter = ',', value_name = "TEXT")]
    filter: Vec<String>,
    /// Only the rows of these precisions, of s, d, c, z and h
    #[arg(short, long, value_delimiter = ',', value_parser = parse_precision)]
    precision: Vec<Precision>,
    /// In place of the standard rows, many sizes, shapes and flags; flags cliffs and losses to CLBlast
    #[arg(long)]
    sweep: bool,
    /// Any of clblast, openblas, cublas and clblas, each with an optional =PATH; or none [default:
    /// those that suit the device and are installed]
    #[arg(long, value_delimiter = ',', value_name = "PEER")]
    peers: Vec<String>,
    /// Seconds to spend timing each row in each library, and five times more on a case that a sweep flags
    /// [default: 0.2 on a GPU, 1 on a CPU; a tenth in a sweep]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Also write the results to this file; with -, print them as JSON in place of the table
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Print the seconds that each call takes the first time, in the peer if there is one
    #[arg(long)]
    once: bool,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).context("expected a number of seconds, from 0 to 3600")
}

pub fn run(options: &Options, device: Option<&str>) -> Result<()> {
    let (calls, names) = calls_and_names(&options.wanted)?;
    let selection = Selection::new(&names, &options.precision)?;
    let named_peers = options.peers.iter().filter(|&peer| peer != "none").map(|peer| peer.parse());
    let named_peers = named_peers.collect::<Result<Vec<Peer>>>()?;
    let device = Device::open(device)?;
    if options.once {
        let library = Library::open(named_peers.first(), &device)?;
        let results: Vec<_> = calls.iter().map(|call| first_call::print_time(&library, call)).collect();
        return results.into_iter().collect();
    }

    let groups = groups(
        options,
        &device,
        calls,
        (options.wanted.is_empty() || !names.is_empty()).then_some(&selection),
    );
    ensure!(!groups.is_empty(), "no row matches; to time another call, give its size, as in sgemm:1024");
    let mut peers = if options.peers.is_empty() { Peer::usual(&device) } else { named_peers };
    peers.retain(|peer| peer.name == CLBLAST || !options.sweep || !options.peers.is_empty());
    let load = |peer: Peer| match peer.load(&device) {
        Ok(library) => Some((peer, library)),
        Err(error) => {
            eprintln!("clblas: going on without {}: {error:#}", peer.name);
            None
        }
    };
    let usual_budget = Duration::from_millis(if device.info.is_gpu { 200 } else { 1000 });
    let contest = Contest {
        device: &device,
        refusals: Default::default(),
        ours: Library::ours(&device)?,
        peers: peers.into_iter().filter_map(load).collect(),
    };
    let budget = options.time.unwrap_or(if options.sweep { usual_budget / 10 } else { usual_budget });
    // A CPU shares its cores and memory with whatever else runs. A GPU must run long enough to heat up.
    let count = if device.info.is_gpu || options.sweep { 1 } else { TURNS };

    let libraries = std::iter::once(&contest.ours).chain(contest.peers.iter().map(|(_, library)| library));
    let report = Report {
        device: device.info.name.clone(),
        driver: device.info.driver_version.clone(),
        libraries: libraries
            .map(|library| Contender { name: library.name.into(), version: library.version.clone() })
            .collect(),
        rows: Vec::new(),
    };
    let name_width = groups.iter().flatten().map(|row| row.name().len()).max().unwrap_or(0);
    let mut output = Output::start(report, options.json.as_deref(), name_width)?;
    build_ahead(&contest, &groups, options.sweep);
    for group in &groups {
        let hold = |turns| {
            let mut records = contest.hold(group, turns);
            sweep::mark_cliffs(&mut records);
            records
        };
        let mut records = hold(Turns { count, length: budget / count });
        // One short turn cannot tell a slow case from a slow moment. The second result stands, whatever it is.
        // A wrong result gets no second chance.
        if options.sweep && records.iter().any(Record::is_flagged) && !records.iter().any(Record::failed) {
            records = hold(Turns { count: TURNS, length: budget });
        }
        output.add(records)?;
    }
    output.finish(options.sweep)?;
    let failures = output.report.rows.iter().filter(|record| record.failed()).count();
    ensure!(failures == 0, "{failures} of the calls failed or gave wrong results");
    Ok(())
}

/// The rows to run, in groups of neighbours. Outside a sweep each row stands alone.
fn groups(
    options: &Options,
    device: &Device,
    calls: Vec<Call>,
    selection: Option<&Selection>,
) -> Vec<Vec<Row>> {
    let standard = standard_rows(&device.info);
    let is_selected =
        |call: &Call| selection.is_some_and(|it| it.includes(call)) && device.admit(call).is_ok();
    let with_targets = |call: Call| {
        let is_same = |row: &&Row| row.measure != Measure::FirstCall && row.name() == call.to_string();
        vec![standard.iter().find(is_same).cloned().unwrap_or(Row::new(call))]
    };
    let mut groups: Vec<_> = calls.into_iter().map(with_targets).collect();
    if options.sweep {
        let swept = Call::of_every_function()
            .filter(is_selected)
            .flat_map(|plain| sweep::groups(&plain, device.info.is_gpu));
        let row = |call| Row::new(call).against(Yardstick::Peer(CLBLAST), sweep::LEVEL);
        groups.extend(swept.map(|calls| calls.into_iter().filter(is_selected).map(row).collect()));
    } else {
        groups.extend(standard.iter().filter(|row| is_selected(&row.call)).map(|row| vec![row.clone()]));
    }
    for group in &mut groups {
        group.retain(|row| {
            options.filter.is_empty() || options.filter.iter().any(|text| row.name().contains(text))
        });
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// Building kernels takes longer than timing them, so where it can be, it is done on all cores first.
fn build_ahead(contest: &Contest, groups: &[Vec<Row>], is_sweep: bool) {
    let device = contest.device;
    let mut calls: Vec<_> = groups.iter().map(|group| group[0].call.clone()).collect();
    calls.sort_by_key(|call| call.function.symbol);
    calls.dedup_by_key(|call| call.function.symbol);
    warm::ahead_of(device, &calls);
    for (peer, library) in contest.peers.iter().filter(|(peer, _)| is_sweep && peer.name == CLBLAST) {
        let offered: Vec<_> = calls.iter().filter(|call| library.offers(call)).map(Call::to_string).collect();
        let count = if device.builds_in_turn() { host_threads().min(offered.len()) } else { 0 };
        let share = |index| offered.iter().skip(index).step_by(count).cloned();
        in_processes(
            device,
            (0..count).map(|index| first_call::command_line(Some(peer)).chain(share(index)).collect()),
        );
    }
}
