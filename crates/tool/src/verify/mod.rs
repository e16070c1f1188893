//! `clblas verify`: every routine against the host's reference.

mod accuracy;
mod cases;
mod failure;
mod load;
mod one_call;
mod passes;
mod shapes;
mod solver_cases;

use std::num::NonZero;
use std::time::Instant;

use anyhow::{Result, ensure};
use clBLAS::model::{Precision, Style};

use self::failure::Failure;
use crate::call::{Call, Conditions, parse_engine, parse_style};
use crate::device::Device;
use crate::library::Library;
use crate::library::peer::Peer;
use crate::parallel::{host_threads, on_each};
use crate::selection::{Selection, parse_precision, patterns_and_names};
use crate::warm;
pub use cases::cases;
pub use one_call::verify_call;
use one_call::{HOST_COPIES, Times, verify_timed};
use passes::{Pass, passes};
pub use shapes::Reach;

#[derive(clap::Args)]
pub struct Options {
    /// Routines (sgemm, gemm, level2, solvers), `accuracy`, `load`, or whole calls (sgemm:65x33x17:TN:row) [default: all]
    #[arg(value_name = "WHAT")]
    wanted: Vec<String>,
    /// Only these precisions, of s, d, c, z and h
    #[arg(short, long, value_delimiter = ',', value_parser = parse_precision)]
    precision: Vec<Precision>,
    /// Only level 3 and the solvers, on this engine: direct, vector, portable, tensor, scaled, streamed, mma or residues
    #[arg(long, value_parser = parse_engine)]
    engine: Option<&'static str>,
    /// Only the kernels of this style: cpu or gpu
    #[arg(long, value_parser = parse_style)]
    style: Option<Style>,
    /// Only a few calls of each routine, small enough for a simulator
    #[arg(long)]
    quick: bool,
    /// Only the kernels that the library picks by itself: no pass for each engine and style, and no suites
    #[arg(long, conflicts_with_all = ["engine", "style"])]
    one_pass: bool,
    /// Picks other combinations of flags, sizes, placements and data
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads, each with its own queue [default: one for each core]
    #[arg(short, long)]
    jobs: Option<NonZero<usize>>,
    /// Test another library in place of this one: openblas, clblast, cublas, cusolver or clblas=PATH
    #[arg(long, conflicts_with_all = ["engine", "style"])]
    peer: Option<Peer>,
    /// Print each call before it is made, to find one that crashes or hangs
    #[arg(short, long)]
    verbose: bool,
    /// Print where each routine's seconds went
    #[arg(long)]
    times: bool,
}

pub fn run(options: &Options, device: Option<&str>) -> Result<()> {
    let (patterns, mut names) = patterns_and_names(&options.wanted)?;
    let calls = patterns
        .iter()
        .map(|pattern| Call::expand(pattern, &options.precision))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let suites: Vec<_> = names.extract_if(.., |name| ["accuracy", "load"].contains(&name.as_str())).collect();
    ensure!(
        options.peer.is_none() || suites.is_empty(),
        "the {} suite is for this library alone, not for a peer",
        suites.join(" and the ")
    );
    let selection = Selection::new(&names, &options.precision)?;
    let chosen = Conditions { engine: options.engine, style: options.style, ..Conditions::default() };
    let runs_passes = options.wanted.is_empty() || !names.is_empty();

    let device = Device::open(device)?;
    // Only this library is known to keep its builds apart.
    let takes_threads =
        device.info.takes_threads && !(device.info.needs_builds_apart && options.peer.is_some());
    let threads = options.jobs.map_or(if takes_threads { host_threads() } else { 1 }, NonZero::get);
    let libraries =
        (0..threads).map(|_| Library::open(options.peer.as_ref(), &device)).collect::<Result<_>>()?;
    let verifier = Verifier { options, device: &device, libraries };
    println!("{}, driver {}", device.info.name, device.info.driver_version);
    let is_tested = |call: &Call| {
        selection.includes(call) && verifier.libraries[0].offers(call) && device.admit(call).is_ok()
    };
    let mut routines: Vec<_> = Call::of_every_function().filter(is_tested).collect();
    // Related routines would all wait for the same kernels to be built. The longest jobs start first.
    fastrand::Rng::with_seed(0).shuffle(&mut routines);
    routines.sort_by_key(|call| call.function.generic_name != "gemm");

    let mut failures: Vec<_> =
        calls.into_iter().filter_map(|call| verifier.single_call(call, chosen)).collect();
    if runs_passes {
        let mut passes = passes(&device.info, chosen, if options.quick { Reach::Tiny } else { Reach::Huge });
        passes.retain(|pass| routines.iter().any(|call| pass.covers(call, &device.info)));
        passes.truncate(if options.peer.is_some() || options.one_pass { 1 } else { usize::MAX });
        ensure!(!passes.is_empty(), "{} can run none of these routines in that way", device.info.name);
        // Building ahead takes more work in all, and pays only where the other cores are ours to use.
        if options.peer.is_none() && options.style.is_none() && options.jobs != Some(NonZero::<usize>::MIN) {
            warm::ahead_of(&device, &routines);
        }
        for pass in &passes {
            failures.extend(verifier.pass(pass, &routines));
        }
    }
    let runs_all = options.wanted.is_empty() && chosen == Conditions::default() && !options.one_pass;
    let runs =
        |suite: &str, unasked| options.peer.is_none() && (unasked || suites.iter().any(|name| name == suite));
    if runs("load", runs_all && !options.quick) {
        let unsteady = load::run(&device, &verifier.libraries, &options.precision)?;
        unsteady.iter().for_each(Failure::print);
        failures.extend(unsteady);
    }
    if runs("accuracy", runs_all) {
        let gemms = Call::of_every_function()
            .filter(|call| call.function.generic_name == "gemm")
            .filter(|call| options.precision.is_empty() || options.precision.contains(&call.precision()));
        let gemms: Vec<_> = gemms.map(|call| Call { seed: options.seed % (1 << 31), ..call }).collect();
        let inaccurate = accuracy::run(&device, &verifier.libraries, &gemms, options.quick);
        inaccurate.iter().for_each(Failure::print);
        failures.extend(inaccurate);
    }

    if clBLAS::runtime::has_retired_a_program() {
        println!(
            "A kernel failed, so another was checked in its place. CLBLAS_LOG=info shows which, and why."
        );
    }
    let mut failed: Vec<_> = failures.iter().map(|failure| failure.call.function.name()).collect();
    failed.sort();
    failed.dedup();
    ensure!(
        failed.is_empty(),
        "errors or wrong results from {}; `clblas verify CALL` repeats a failed call",
        failed.join(", ")
    );
    println!("All results are right.");
    Ok(())
}

struct Verifier<'a> {
    options: &'a Options,
    device: &'a Device,
    /// One for each thread.
    libraries: Vec<Library>,
}

impl Verifier<'_> {
    /// Prints a failure at once, in case a later call brings the process down.
    fn attempt(&self, library: &Library, call: Call, times: &mut Times) -> Option<Failure> {
        if self.options.verbose {
            println!("{call}");
        }
        let error = self
            .device
            .find_room(&call, HOST_COPIES)
            .and_then(|()| verify_timed(library, &call, times))
            .err()?;
        Some(Failure { call, error }).inspect(Failure::print)
    }

    fn single_call(&self, mut call: Call, chosen: Conditions) -> Option<Failure> {
        call.conditions.engine = call.conditions.engine.or(chosen.engine);
        call.conditions.style = call.conditions.style.or(chosen.style);
        call.conditions.during(|| self.attempt(&self.libraries[0], call, &mut Times::default()))
    }

    /// Stops at the first failure.
    fn routine(&self, library: &Library, calls: &[Call]) -> (Option<Failure>, Times) {
        let mut times = Times::default();
        let failure = calls.iter().find_map(|call| self.attempt(library, call.clone(), &mut times));
        if let Some(call) = calls.first().filter(|_| self.options.times) {
            println!("  {:<20} {times}", call.function.name());
        }
        (failure, times)
    }

    fn pass(&self, pass: &Pass, routines: &[Call]) -> Vec<Failure> {
        let started = Instant::now();
        let calls_of = |routine: &Call| {
            let plain = Call { conditions: pass.conditions, ..routine.clone() };
            let mut calls = cases(&plain, pass.reach, self.options.seed);
            calls.retain(|call| self.libraries[0].offers(call) && self.device.admit(call).is_ok());
            calls
        };
        let covered = routines.iter().filter(|call| pass.covers(call, &self.device.info));
        let jobs: Vec<_> = covered.map(calls_of).collect();
        let test = |library: &Library, calls: &Vec<Call>| self.routine(library, calls);
        let (mut failures, mut total) = (Vec::new(), Times::default());
        // Queues that compete for a small workspace leave each other none, and then sum in another order.
        let is_short = pass.conditions.workspace_mb.is_some_and(|megabytes| megabytes > 0);
        let libraries = if is_short { &self.libraries[..1] } else { &self.libraries[..] };
        for (failure, times) in pass.conditions.during(|| on_each(libraries, &jobs, test)) {
            failures.extend(failure);
            total += times;
        }
        let name = pass.conditions.to_string().replace(':', " ");
        println!(
            "{:<27} {:>3} routines {:>5} calls {:>6.1} s  {}",
            if name.is_empty() { "default" } else { name.trim() },
            jobs.len(),
            jobs.iter().map(Vec::len).sum::<usize>(),
            started.elapsed().as_secs_f64(),
            if failures.is_empty() { "ok".into() } else { format!("{} failed", failures.len()) },
        );
        if self.options.times {
            println!("{:<22} {total}", "all threads");
        }
        failures
    }
}
