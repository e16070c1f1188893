//! Adds up what calls took, and reports it at teardown or exit.
//!
//! Times arrive from `runtime::profiling` as each call finishes on its device. So a report needs
//! nothing from OpenCL, which may be gone by the time that the process exits.

mod records;
mod summary;
mod timeline;

use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::log;
use crate::sys;
pub use records::{HostCall, KernelRun};
use summary::Summary;
use timeline::Timeline;

/// Drivers tell of a finished command a little after `clFinish` returns. A report waits for that, but
/// no longer than this, since the work may be behind an event that only the caller can set.
const GRACE: Duration = Duration::from_millis(200);

/// Calls beyond this many unfinished ones are counted but not timed.
const MOST_PENDING: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Profile {
    Off,
    /// A table on standard error.
    Summary,
    /// The table, and a trace in this file.
    Timeline(PathBuf),
}

struct Ledger {
    summary: Summary,
    /// Outlives a report, so that the file covers the whole process.
    timeline: Option<(PathBuf, Timeline)>,
    pending: usize,
}

static LEDGER: Mutex<Ledger> = Mutex::new(Ledger { summary: Summary::new(), timeline: None, pending: 0 });
static SETTLED: Condvar = Condvar::new();

/// The process that began to profile. A forked child inherits the ledger, and must not report it.
static PROFILED_PROCESS: OnceLock<u32> = OnceLock::new();

fn ledger() -> MutexGuard<'static, Ledger> {
    LEDGER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gets ready for calls, and says whether they are to be recorded.
pub fn start(profile: &Profile) -> bool {
    let file = match profile {
        Profile::Off => return false,
        Profile::Summary => None,
        Profile::Timeline(file) => Some(file),
    };
    PROFILED_PROCESS.get_or_init(|| {
        sys::at_exit(report_at_exit);
        std::process::id()
    });
    let timeline = &mut ledger().timeline;
    if timeline.as_ref().map(|(file, _)| file) != file {
        *timeline = file.map(|file| (file.clone(), Timeline::new(Instant::now())));
    }
    true
}

/// Counts a call that has returned. `None` if too many are still waiting for their device times.
pub fn record(call: HostCall) -> Option<Pending> {
    let mut ledger = ledger();
    ledger.summary.add_call(&call);
    if let Some((_, timeline)) = &mut ledger.timeline {
        timeline.add_call(&call);
    }
    (ledger.pending < MOST_PENDING).then(|| {
        ledger.pending += 1;
        Pending(call)
    })
}

/// A call that has no device times yet. Dropping it leaves the call untimed.
pub struct Pending(HostCall);

impl Pending {
    pub fn finish(self, runs: &[KernelRun]) {
        let mut ledger = ledger();
        ledger.summary.add_runs(&self.0, runs);
        if let Some((_, timeline)) = &mut ledger.timeline {
            timeline.add_runs(&self.0, runs);
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        let mut ledger = ledger();
        ledger.pending -= 1;
        if ledger.pending == 0 {
            SETTLED.notify_all();
        }
    }
}

/// Prints the calls since the last report, if there were any, and writes the timeline.
pub fn report() {
    if PROFILED_PROCESS.get() != Some(&std::process::id()) {
        return;
    }
    let is_waiting = |ledger: &mut Ledger| ledger.pending > 0 && !ledger.summary.is_empty();
    let (mut ledger, _) =
        SETTLED.wait_timeout_while(ledger(), GRACE, is_waiting).unwrap_or_else(PoisonError::into_inner);
    let summary = std::mem::replace(&mut ledger.summary, Summary::new());
    if summary.is_empty() {
        return;
    }
    let written = ledger.timeline.as_ref().map(|(file, timeline)| (file.clone(), timeline.save(file)));
    drop(ledger);
    log::print(&summary.to_string());
    if let Some((file, Err(error))) = written {
        log::warning(format_args!("CLBLAS_PROFILE: {}: {error}", file.display()));
    }
}

extern "C" fn report_at_exit() {
    // A thread that was killed while it held the ledger never lets go.
    if sys::other_threads_were_killed() && LEDGER.try_lock().is_err() {
        return;
    }
    let _ = std::panic::catch_unwind(report);
}
