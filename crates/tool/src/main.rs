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
mod selection;
mod tune;
mod verify;
mod warm;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Tests, measures and tunes the clBLAS library on an OpenCL device.
#[derive(Parser)]
#[command(name = "clblas", version)]
struct Arguments {
    /// The device's index, or a part of its name [default: the first GPU, or else the first device]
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
}

/// Has the allocator keep what is freed. Otherwise each large array is mapped afresh, and page faults
/// take longer than the checks.
fn keep_freed_memory() {
    #[cfg(target_env = "gnu")]
    for (option, value) in [(libc::M_MMAP_MAX, 0), (libc::M_TRIM_THRESHOLD, -1), (libc::M_TOP_PAD, 64 << 20)]
    {
        // SAFETY: these only change where later allocations come from.
        unsafe { libc::mallopt(option, value) };
    }
}

fn main() -> ExitCode {
    // SAFETY: nothing has started a thread yet.
    unsafe { library::peer::prepare_openblas() };
    // SAFETY: this restores the default, so that `clblas bench | head` ends quietly and does not panic.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
    keep_freed_memory();
    let arguments = Arguments::parse();
    let device = arguments.device.as_deref();
    let outcome = match &arguments.command {
        Command::Info(options) => info::run(options, device),
        Command::Verify(options) => verify::run(options, device),
        Command::Bench(options) => bench::run(options, device),
        Command::Chart(options) => chart::run(options),
        Command::Tune(options) => tune::run(options, device),
        Command::Warm(options) => warm::run(options, device),
        Command::Cache(options) => cache::run(options),
    };
    clBLAS::capi::clblasTeardown();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("clblas: {error:#}");
            ExitCode::FAILURE
        }
    }
}
