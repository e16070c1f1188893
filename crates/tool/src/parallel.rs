use std::num::NonZero;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;

use crate::device::Device;
use crate::library::Library;

/// As much as a main thread has. OpenBLAS's LU needs more than Rust gives other threads.
const STACK: usize = 8 << 20;

pub fn host_threads() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Like [`on_each`], with as many libraries as there are threads.
pub fn on_libraries<J: Sync, T: Send>(
    threads: usize,
    open: impl Fn() -> Result<Library>,
    jobs: &[J],
    work: impl Fn(&Library, &J) -> T + Sync,
) -> Result<Vec<T>> {
    let libraries = (0..threads.min(jobs.len())).map(|_| open()).collect::<Result<Vec<_>>>()?;
    Ok(on_each(&libraries, jobs, work))
}

/// Does `work` for each job, with a thread for each library. The results keep the jobs' order.
pub fn on_each<J: Sync, T: Send>(
    libraries: &[Library],
    jobs: &[J],
    work: impl Fn(&Library, &J) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take_jobs = |library| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(library, jobs.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let start = |library| {
            thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || take_jobs(library))
        };
        let workers: Vec<_> =
            libraries.iter().map(|library| start(library).expect("a thread starts")).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Runs this tool once for each command line, all at the same time, for the sake of the caches
/// that they fill. How they end does not matter: the caller then does the same work, and meets any
/// failure itself.
pub fn in_processes(device: &Device, command_lines: impl Iterator<Item = Vec<String>>) {
    let start = |command_line| {
        device.command().ok()?.args(command_line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
    };
    for mut child in command_lines.filter_map(start).collect::<Vec<_>>() {
        _ = child.wait();
    }
}
