//! The `clblas` command. Its subcommands share one core: [`call`] describes a call, [`library`] makes
//! it in this library or in a peer, and [`check`] judges the result on the host.

mod array;
mod bench;
mod cache;
mod call;
mod chart;
mod check;
mod device;
mod info;
mod kernels;
mod library;
mod parallel;
mod progress;
mod routine_kernels;
#[cfg(target_os = "linux")]
mod run;
mod selection;
mod sys;
mod tune;
mod typed;
mod verify;
mod warm;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Tests, measures and tunes the clBLAS library on an OpenCL device.
#[derive(Parser)]
#[command(name = "clblas", version)]
struct CommandLine {
    /// The device's index, gpu, cpu, or a part of its name [default: the first GPU, or else the first device]
    #[arg(short, long, global = true)]
    device: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show the devices, what the library does on each, and the settings in force
    Info(info::Options),
    /// Check routines against a reference on the host
    Verify(verify::Options),
    /// Time routines, beside other BLAS libraries
    Bench(bench::Options),
    /// Draw the JSON of `bench` as an SVG chart, or print it as a Markdown table
    Chart(chart::Options),
    /// Search for faster kernel shapes, and save them for the library
    Tune(tune::Options),
    /// Build kernels into the disk cache
    Warm(warm::Options),
    /// Show or clear the disk cache
    Cache(cache::Options),
    /// Run a program with its large host BLAS calls offloaded to the GPUs
    #[cfg(target_os = "linux")]
    Run(run::Options),
}

fn main() -> ExitCode {
    // As the user set it, for the program of `clblas run`.
    #[cfg(target_os = "linux")]
    let environment = std::env::vars_os();
    // SAFETY: nothing has started a thread yet.
    unsafe { library::peer::prepare_openblas() };
    sys::end_on_a_closed_pipe();
    sys::keep_freed_memory();
    let command_line = CommandLine::parse();
    let device = command_line.device.as_deref().map(str::trim);
    let result = match &command_line.command {
        Command::Info(options) => info::run(options, device),
        Command::Verify(options) => verify::run(options, device),
        Command::Bench(options) => bench::run(options, device),
        Command::Chart(options) => chart::run(options),
        Command::Tune(options) => tune::run(options, device),
        Command::Warm(options) => warm::run(options, device),
        Command::Cache(options) => cache::run(options),
        #[cfg(target_os = "linux")]
        Command::Run(options) => match run::run(options, device, environment) {
            Ok(status) => return status,
            Err(error) => Err(error),
        },
    };
    clBLAS::capi::clblasTeardown();
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("clblas: {error:#}");
            ExitCode::FAILURE
        }
    }
}
