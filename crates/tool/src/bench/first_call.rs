//! The time to the first result when every cache is empty, which takes a process of its own.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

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

pub fn time_in_new_process(call: &Call, peer: Option<&Peer>, device: &Device) -> Result<f64> {
    let caches = tempfile::tempdir()?;
    let output = device
        .command()?
        .args(command_line(peer))
        .arg(call.to_string())
        .envs(CACHE_VARIABLES.map(|variable| (variable, caches.path())))
        .output()?;
    ensure!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr).trim());
    let printed = String::from_utf8_lossy(&output.stdout);
    printed.lines().last().and_then(|line| line.parse().ok()).context("the process printed no time")
}

/// The new process's part.
pub fn print_time(library: &Library, call: &Call) -> Result<()> {
    let inputs = Inputs::plain(call);
    let staged = Staged::new(library, call, &inputs)?;
    let started = Instant::now();
    staged.run()?;
    let seconds = started.elapsed().as_secs_f64();
    staged.check_sample().context("wrong result")?;
    println!("{seconds}");
    Ok(())
}
