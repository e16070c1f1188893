//! `clblas bench`: rates beside other libraries, each result checked.

mod choice;
mod contest;
mod draw;
mod first_run;
mod goals;
mod list;
mod output;
pub mod report;
mod rows;
mod summary;
mod sweep;
mod table;
pub mod timing;
pub mod work;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::call::Call;
use crate::device::Device;
use crate::library::Library;
use crate::library::peer::{CLBLAST, CUSOLVER, Peer};
use crate::parallel::{host_threads, in_processes};
use crate::{typed, warm};
use choice::Choice;
use contest::{Contest, Turns};
use goals::Goals;
use output::Output;
use report::{Contender, Record, Report};
use rows::Row;
pub use table::Table;

const TURNS: u32 = 5;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    rows: choice::Options,
    /// Any of clblast, openblas, cublas, cusolver and clblas, each with an optional =PATH; or none [default:
    /// those that suit the device and are installed]
    #[arg(long, value_delimiter = ',', value_name = "PEER")]
    peers: Vec<String>,
    /// Seconds to spend timing each row in each library, and five times more on a case that a sweep flags
    /// [default: 0.2 on a GPU, 1 on a CPU; a tenth in a sweep]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Hold the rows to the goals in this TOML file
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    /// Also write the results to this file; with -, print them as JSON in place of the table
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Print the seconds that each call takes the first time, in the peer if there is one
    #[arg(long, conflicts_with_all = ["draw", "calls"])]
    once: bool,
    /// With --once, also the seconds of a second time
    #[arg(long, hide = true, requires = "once")]
    and_again: bool,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).context("expected a number of seconds, from 0 to 3600")
}

pub fn run(options: &Options, device: Option<&str>) -> Result<()> {
    let (choice, is_sweep) = (Choice::new(&options.rows)?, options.rows.sweep);
    let named_peers =
        options.peers.iter().filter(|peer| typed::word(peer) != "none").map(|peer| peer.parse());
    let named_peers = named_peers.collect::<Result<Vec<Peer>>>()?;
    let device = Device::open(device)?;
    if options.once {
        ensure!(choice.is_only_typed(), "--once takes calls with their sizes, as in sgemm:1024");
        let library = Library::open(named_peers.first(), &device)?;
        let time = |call| {
            timing::find_room(&device, call)?;
            first_run::print_time(&library, call, options.and_again)
        };
        let results: Vec<_> = choice.typed.iter().flat_map(Row::calls).map(time).collect();
        return results.into_iter().collect();
    }

    let read_goals = |path| Goals::read(path, device.info.is_gpu);
    let mut goals = options.expect.as_deref().map(read_goals).transpose()?.unwrap_or_default();
    choice.narrow(&mut goals);
    let neighbourhoods = choice.neighbourhoods(&device, &goals);
    ensure!(
        !neighbourhoods.is_empty(),
        "no row matches; to time another call, give its size, as in sgemm:1024"
    );
    let mut peers = if options.peers.is_empty() { Peer::usual(&device) } else { named_peers };
    peers.retain(|peer| peer.name == CLBLAST || !is_sweep || !options.peers.is_empty());
    let has_solvers = neighbourhoods.iter().flatten().any(|row| row.call.family().is_solver());
    peers.retain(|peer| peer.name != CUSOLVER || has_solvers || !options.peers.is_empty());
    let load = |peer: Peer| match Library::open(Some(&peer), &device) {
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
    let budget = options.time.unwrap_or(if is_sweep { usual_budget / 10 } else { usual_budget });
    // A CPU shares its cores and memory with whatever else runs. A GPU must run long enough to heat up.
    let count = if device.info.is_gpu || is_sweep { 1 } else { TURNS };

    let libraries = std::iter::once(&contest.ours).chain(contest.peers.iter().map(|(_, library)| library));
    let report = Report {
        device: device.info.name.clone(),
        driver: device.info.driver_version.clone(),
        libraries: libraries
            .map(|library| Contender { name: library.name.into(), version: library.version.clone() })
            .collect(),
        draw: choice.draw(),
        rows: Vec::new(),
        summaries: Vec::new(),
    };
    let name_width = neighbourhoods.iter().flatten().map(|row| row.name.len()).max().unwrap_or(0);
    let mut output = Output::start(report, options.json.as_deref(), name_width)?;
    build_ahead(&contest, &neighbourhoods, is_sweep, choice.has_summaries());
    for neighbours in &neighbourhoods {
        let hold = |turns| {
            let mut records = contest.hold(neighbours, turns);
            sweep::mark_cliffs(&mut records);
            records
        };
        let mut records = hold(Turns { count, length: budget / count });
        // One short turn cannot tell a slow case from a slow moment. The second result stands, whatever it is.
        // A wrong result gets no second chance.
        if is_sweep && records.iter().any(Record::is_flagged) && !records.iter().any(Record::failed) {
            records = hold(Turns { count: TURNS, length: budget });
        }
        output.add(records)?;
    }
    if choice.has_summaries() {
        output.report.summaries = summary::summaries(&output.report, &goals.sets);
    }
    output.finish(is_sweep)?;
    let failures = output.report.rows.iter().filter(|record| record.failed()).count();
    ensure!(failures == 0, "{failures} of the calls failed or gave wrong results");
    Ok(())
}

/// Building kernels takes longer than timing them, so where it can be, it is done on all cores first.
fn build_ahead(contest: &Contest, neighbourhoods: &[Vec<Row>], is_sweep: bool, has_many_sizes: bool) {
    let device = contest.device;
    let mut calls: Vec<_> = neighbourhoods.iter().map(|neighbours| neighbours[0].call.clone()).collect();
    // The many sizes of a draw or a list reach most kernels even of a few routines.
    if !has_many_sizes {
        calls.sort_by_key(|call| call.function.symbol);
        calls.dedup_by_key(|call| call.function.symbol);
    }
    warm::ahead_of(device, &calls);
    for (peer, library) in contest.peers.iter().filter(|(peer, _)| is_sweep && peer.name == CLBLAST) {
        let offered: Vec<_> = calls.iter().filter(|call| library.offers(call)).map(Call::to_string).collect();
        let count = if device.info.builds_in_turn { host_threads().min(offered.len()) } else { 0 };
        let share = |index| offered.iter().skip(index).step_by(count).cloned();
        in_processes(
            device,
            (0..count).map(|index| first_run::command_line(Some(peer)).chain(share(index)).collect()),
        );
    }
}
