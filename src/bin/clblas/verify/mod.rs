//! `clblas verify`: every routine against the host's reference.

mod accuracy;
mod cases;
mod exact;
mod passes;
mod shapes;

use std::num::NonZero;
use std::time::Instant;

use anyhow::{Error, Result, ensure};
use clBLAS::model::{Engine, Precision, Style};

use crate::call::{Call, Conditions, parse_engine, parse_style};
use crate::check::{Coverage, Inputs, check_guards};
use crate::device::Device;
use crate::library::peer::Peer;
use crate::library::{Library, Staged};
use crate::parallel::{host_threads, on_libraries};
use crate::selection::{Selection, calls_and_names, parse_precision};
pub use cases::cases;
use passes::{Pass, passes};
pub use shapes::Reach;

#[derive(clap::Args)]
pub struct Options {
    /// Routines (sgemm, gemm, level2), `accuracy`, or whole calls (sgemm:65x33x17:TN:row) [default: all]
    #[arg(value_name = "WHAT")]
    wanted: Vec<String>,
    /// Only these precisions, of s, d, c, z and h
    #[arg(short, long, value_delimiter = ',', value_parser = parse_precision)]
    precision: Vec<Precision>,
    /// Only level 3 on this engine: direct, vector, portable or tensor
    #[arg(long, value_parser = parse_engine)]
    engine: Option<Engine>,
    /// Only the kernels of this style: cpu or gpu
    #[arg(long, value_parser = parse_style)]
    style: Option<Style>,
    /// Only a few calls of each routine, small enough for a simulator
    #[arg(long)]
    quick: bool,
    /// Picks other combinations of flags, sizes, placements and data
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads, each with its own queue [default: one for each core]
    #[arg(short, long)]
    jobs: Option<NonZero<usize>>,
    /// Test another library in place of this one: openblas, clblast or clblas=PATH
    #[arg(long, conflicts_with_all = ["engine", "style"])]
    peer: Option<Peer>,
    /// Print each call before it is made, to find one that crashes or hangs
    #[arg(short, long)]
    verbose: bool,
}

pub struct Failure {
    call: Call,
    error: Error,
}

impl Failure {
    fn print(&self) {
        println!("FAILED {}\n       {:#}", self.call, self.error);
    }
}

/// Makes `call` under the settings in force, and tests all that it promises: its results, that it
/// reads and writes nothing else, and that it repeats bit for bit.
pub fn verify_call(library: &Library, call: &Call) -> Result<()> {
    let inputs = Inputs::poisoned(call);
    let staged = Staged::new(library, call, &inputs)?;
    staged.run()?;
    let after = (0..inputs.operands.len()).map(|index| staged.read(index)).collect::<Result<Vec<_>>>()?;
    staged.outcome(&after).check(Coverage::Whole)?;
    for (index, operand) in inputs.operands.iter().enumerate() {
        check_guards(call, operand, &inputs.arrays[index], &after[index])?;
    }
    staged.restore()?;
    staged.run()?;
    for (index, operand) in inputs.operands.iter().enumerate().filter(|(_, operand)| operand.is_output()) {
        let name = operand.name.to_ascii_uppercase();
        ensure!(staged.read(index)? == after[index], "a second run leaves other bits in {name}");
    }
    Ok(())
}

pub fn run(options: &Options, device: Option<&str>) -> Result<()> {
    let (calls, mut names) = calls_and_names(&options.wanted)?;
    let names_accuracy = names.contains(&"accuracy");
    names.retain(|&name| name != "accuracy");
    let selection = Selection::new(&names, &options.precision)?;
    let chosen = Conditions { engine: options.engine, style: options.style, workspace_mb: None };
    let runs_passes = options.wanted.is_empty() || !names.is_empty();

    let device = Device::open(device)?;
    let run = Run { options, device: &device, threads: options.jobs.map_or_else(host_threads, NonZero::get) };
    println!("{}, driver {}", device.info.name, device.info.driver_version);
    let library = run.library()?;
    let is_tested =
        |call: &Call| selection.includes(call) && library.offers(call) && device.admit(call).is_ok();
    let mut routines: Vec<_> = Call::of_every_function().filter(is_tested).collect();
    // The longest jobs start first.
    routines.reverse();

    let mut failures = run.single_calls(calls, chosen)?;
    if runs_passes {
        let mut passes = passes(&device.info, chosen, if options.quick { Reach::Tiny } else { Reach::Huge });
        passes.retain(|pass| routines.iter().any(|call| pass.covers(call, &device.info)));
        passes.truncate(if options.peer.is_some() { 1 } else { usize::MAX });
        ensure!(!passes.is_empty(), "{} can run none of these routines in that way", device.info.name);
        for pass in &passes {
            failures.extend(run.pass(pass, &routines)?);
        }
    }
    if options.peer.is_none()
        && (names_accuracy || (options.wanted.is_empty() && chosen == Conditions::default()))
    {
        let is_gemm =
            |call: &Call| call.function.generic_name() == "gemm" && call.precision() != Precision::Half;
        let gemms = Call::of_every_function()
            .filter(is_gemm)
            .filter(|call| options.precision.is_empty() || options.precision.contains(&call.precision()));
        let gemms: Vec<_> = gemms.map(|call| Call { seed: options.seed % (1 << 31), ..call }).collect();
        let inaccurate = accuracy::run(&device, run.threads, &gemms, options.quick)?;
        inaccurate.iter().for_each(Failure::print);
        failures.extend(inaccurate);
    }

    let mut failed: Vec<_> = failures.iter().map(|failure| failure.call.function.name()).collect();
    failed.sort();
    failed.dedup();
    ensure!(
        failed.is_empty(),
        "wrong results from {}; `clblas verify CALL` repeats a failed call",
        failed.join(", ")
    );
    println!("All results are right.");
    Ok(())
}

struct Run<'a> {
    options: &'a Options,
    device: &'a Device,
    threads: usize,
}

impl Run<'_> {
    fn library(&self) -> Result<Library> {
        Library::open(self.options.peer.as_ref(), self.device)
    }

    /// Prints a failure at once, in case a later call brings the process down.
    fn attempt(&self, library: &Library, call: Call) -> Option<Failure> {
        if self.options.verbose {
            println!("{call}");
        }
        let error = self.device.admit(&call).and_then(|()| verify_call(library, &call)).err()?;
        Some(Failure { call, error }).inspect(Failure::print)
    }

    fn single_calls(&self, calls: Vec<Call>, chosen: Conditions) -> Result<Vec<Failure>> {
        let library = self.library()?;
        let attempt = |mut call: Call| {
            call.conditions.engine = call.conditions.engine.or(chosen.engine);
            call.conditions.style = call.conditions.style.or(chosen.style);
            call.conditions.during(|| self.attempt(&library, call))
        };
        Ok(calls.into_iter().filter_map(attempt).collect())
    }

    /// Each routine stops at its first failure.
    fn pass(&self, pass: &Pass, routines: &[Call]) -> Result<Vec<Failure>> {
        let started = Instant::now();
        let calls_of = |routine: &Call| {
            let mut calls = cases(
                &Call { conditions: pass.conditions, ..routine.clone() },
                pass.reach,
                self.options.seed,
            );
            calls.retain(|call| self.device.admit(call).is_ok());
            calls
        };
        let jobs: Vec<_> =
            routines.iter().filter(|call| pass.covers(call, &self.device.info)).map(calls_of).collect();
        let first_failure = |library: &Library, calls: &Vec<Call>| {
            calls.iter().find_map(|call| self.attempt(library, call.clone()))
        };
        let failures =
            pass.conditions.during(|| on_libraries(self.threads, || self.library(), &jobs, first_failure))?;
        let failures: Vec<_> = failures.into_iter().flatten().collect();
        let name = pass.conditions.to_string().replace(':', " ");
        println!(
            "{:<16} {:>3} routines {:>5} calls {:>6.1} s  {}",
            if name.is_empty() { "default" } else { name.trim() },
            jobs.len(),
            jobs.iter().map(Vec::len).sum::<usize>(),
            started.elapsed().as_secs_f64(),
            if failures.is_empty() { "ok".into() } else { format!("{} failed", failures.len()) },
        );
        Ok(failures)
    }
}
