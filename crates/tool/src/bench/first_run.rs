//! The time to the first results when every cache is empty, which takes a process of its own.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::report::{Build, Builds};
use crate::call::Call;
use crate::check::Inputs;
use crate::device::Device;
use crate::library::peer::Peer;
use crate::library::{Library, Staged};

/// Where this library and the drivers keep compiled kernels.
const CACHE_VARIABLES: [&str; 3] = ["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"];

/// What makes this tool run the calls that follow once each: in `peer`, or without one in this library.
pub fn command_line(peer: Option<&Peer>) -> impl Iterator<Item = String> {
    ["bench".into(), "--once".into(), format!("--peers={}", peer.map_or("none".into(), Peer::to_string))]
        .into_iter()
}

/// The seconds of all calls, and how many of them a second run of each call no longer takes.
pub fn time_in_new_process(calls: &[Call], peer: Option<&Peer>, device: &Device) -> Result<(f64, Builds)> {
    let caches = tempfile::tempdir()?;
    let mut command = device.command()?;
    match cfg!(target_os = "linux") {
        true => command.env_remove("CLBLAS_CACHE_PATH"),
        // No variable moves the default folder.
        false => command.env("CLBLAS_CACHE_PATH", caches.path().join("clblas")),
    };
    let output = command
        .args(command_line(peer))
        .arg("--and-again")
        .args(calls.iter().map(Call::to_string))
        .envs(CACHE_VARIABLES.map(|variable| (variable, caches.path())))
        .env("CLBLAS_LOG", "info")
        .output()?;
    let [printed, log] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "{}: {}", output.status, log.trim());
    let pair = |line: &str| {
        line.split_once(' ').and_then(|(first, again)| first.parse().ok().zip(again.parse().ok()))
    };
    let times: Vec<(f64, f64)> = printed.lines().filter_map(pair).collect();
    ensure!(times.len() == calls.len(), "the process printed no time");
    let [first, again]: [f64; 2] =
        [times.iter().map(|time| time.0).sum(), times.iter().map(|time| time.1).sum()];
    Ok((
        first,
        Builds { seconds: (first - again).max(0.0), programs: log.lines().filter_map(build).collect() },
    ))
}

/// Reads `clBLAS info: direct.s: built from source in 65ms`.
fn build(line: &str) -> Option<Build> {
    let (name, time) = line.strip_prefix("clBLAS info: ")?.split_once(": built from source in ")?;
    let seconds = |(unit, scale): (&str, f64)| Some(time.strip_suffix(unit)?.parse::<f64>().ok()? * scale);
    Some(Build {
        name: name.into(),
        seconds: [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)].into_iter().find_map(seconds)?,
    })
}

/// The new process's part.
pub fn print_time(library: &Library, call: &Call, and_again: bool) -> Result<()> {
    let inputs = Inputs::plain(call);
    let staged = Staged::new(library, call, &inputs)?;
    let time = || {
        let started = Instant::now();
        staged.run().map(|()| started.elapsed().as_secs_f64())
    };
    let first = time()?;
    staged.check_sample().context("wrong result")?;
    if and_again {
        staged.restore()?;
        println!("{first} {}", time()?);
    } else {
        println!("{first}");
    }
    Ok(())
}
