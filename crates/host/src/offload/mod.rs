//! Giving calls to this process's worker. It serves one call at a time.

mod copy;
mod family;
mod race;
pub mod spare_memory;
mod spawn;
mod vigil;
mod worker;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use std::sync::{Mutex, TryLockError};
use std::time::Duration;

use clblas_host_common::log::warn;
use clblas_host_common::protocol::Job;
use clblas_host_common::settings::{Offload, Settings};
use clblas_host_common::tally::Outcome;
use clblas_host_common::work::Work;
pub use copy::Task;
use race::Race;
pub use race::{best_of_laps, earn};
pub use worker::Worker;

use crate::manners::{keeping_errno, keeping_floating_point_flags};

/// A forked child has neither its parent's shared memory nor its threads, so it abandons this and starts afresh.
static PROCESS: AtomicPtr<Process> = AtomicPtr::new(null_mut());

/// There is no device, or the last has failed. Forked children inherit this, and so do not look again.
static HAS_GIVEN_UP: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct Process {
    /// Not every way to fork runs the handlers.
    id: u32,
    /// What a fast host would take for the first large call, in nanoseconds, or 0 before that.
    first_call: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    worker: Option<Worker>,
    judge: race::Judge,
}

/// Has the devices `perform` the work of a call of the host's `function`, if they can and should.
pub fn attempt(
    settings: &Settings,
    (function, work): (usize, &Work),
    race: impl Race,
    perform: impl FnOnce(&mut Worker) -> Result<(), Outcome>,
) -> Result<(), Outcome> {
    let attempt = || {
        let process = Process::that_may_offload(settings)?;
        let is_auto = settings.offload == Offload::Auto;
        // A threaded BLAS waits for its slowest thread, so a driver that opens beside it delays the whole call.
        if is_auto && process.is_first_call(work) && !race::is_worth_waiting(work) {
            return Err(Outcome::First);
        }
        process.with_worker(settings, |worker, judge| {
            let deadline = is_auto.then(|| judge.deadline(work));
            worker.settle(deadline)?;
            match work {
                Work::Solve(solve) => worker.device_for(solve).map(drop)?,
                Work::Product(call) => {
                    Job::new(call, worker.devices().iter()).map(drop).ok_or(Outcome::NoDevice)?
                }
            }
            match deadline {
                Some(deadline) => judge.entrust(worker, (function, work), race, perform, deadline),
                None => perform(worker),
            }
        })
    };
    keeping_floating_point_flags(|| catch_unwind(AssertUnwindSafe(attempt)))
        .unwrap_or(Err(Outcome::DeviceFailed))
}

/// Starts the worker once the [first](Outcome::First) call has ended, which took this `time`.
pub fn start_worker(settings: &Settings, time: Duration) {
    _ = catch_unwind(|| {
        let process = Process::that_may_offload(settings)?;
        let least_time = Duration::from_nanos(process.first_call.load(Relaxed));
        process.with_worker(settings, |_, judge| {
            judge.first_call = Some(race::FirstCall { time, least_time });
            Ok(())
        })
    });
}

/// Lets the worker print its profile before the program's end. If another thread is in a call, the worker just
/// notices that end, as it does any other.
pub fn dismiss_worker() {
    let Some(Ok(mut state)) =
        Process::existing(PROCESS.load(Acquire)).map(|process| process.state.try_lock())
    else {
        return;
    };
    HAS_GIVEN_UP.store(true, Relaxed);
    if let Some(worker) = state.worker.take() {
        worker.dismiss();
    }
}

pub fn watch_for_forks() {
    extern "C" fn before() {
        keeping_errno(family::note_before_fork);
    }
    extern "C" fn in_child() {
        PROCESS.store(null_mut(), Relaxed);
    }
    // SAFETY: each handler only stores a word, and this library is never unloaded.
    unsafe { libc::pthread_atfork(Some(before), None, Some(in_child)) };
}

impl Process {
    fn existing(pointer: *mut Self) -> Option<&'static Self> {
        // SAFETY: what `PROCESS` has pointed to is never freed.
        unsafe { pointer.as_ref() }.filter(|process| process.id == std::process::id())
    }

    fn current() -> &'static Self {
        loop {
            let pointer = PROCESS.load(Acquire);
            if let Some(process) = Self::existing(pointer) {
                return process;
            }
            let new = Box::into_raw(Box::new(Self { id: std::process::id(), ..Self::default() }));
            if PROCESS.compare_exchange(pointer, new, AcqRel, Acquire).is_err() {
                // SAFETY: no other thread has seen it.
                drop(unsafe { Box::from_raw(new) });
            }
        }
    }

    fn that_may_offload(settings: &Settings) -> Result<&'static Self, Outcome> {
        if HAS_GIVEN_UP.load(Relaxed) {
            return Err(Outcome::NoDevice);
        }
        // Nothing can hide a worker from the adopter once this process is killed or has called `_exit`.
        if settings.offload == Offload::Auto && family::was_forked_from_an_adopter() {
            return Err(Outcome::ForkedFromAnAdopter);
        }
        Ok(Self::current())
    }

    /// If so, it is noted.
    fn is_first_call(&self, work: &Work) -> bool {
        let nanoseconds = (race::least_time_on_host(work).as_nanos() as u64).max(1);
        self.first_call.compare_exchange(0, nanoseconds, Relaxed, Relaxed).is_ok()
    }

    fn with_worker(
        &self,
        settings: &Settings,
        body: impl FnOnce(&mut Worker, &mut race::Judge) -> Result<(), Outcome>,
    ) -> Result<(), Outcome> {
        let mut state = match self.state.try_lock() {
            // Threads that queued for a device would leave their cores idle.
            Err(TryLockError::WouldBlock) if settings.offload == Offload::Auto => return Err(Outcome::Busy),
            Err(TryLockError::WouldBlock) => self.state.lock().ok(),
            result => result.ok(),
        };
        let State { worker, judge } = &mut **state.as_mut().ok_or(Outcome::NoDevice)?;
        if worker.is_none() && !HAS_GIVEN_UP.load(Relaxed) {
            let failed =
                |cause| warn(format_args!("only the host BLAS is used, because the worker failed: {cause}"));
            *worker = Worker::start(settings).map_err(failed).ok();
        }
        let result = worker.as_mut().ok_or(Outcome::NoDevice).and_then(|worker| body(worker, judge));
        worker.take_if(|worker| !worker.may_have_devices());
        HAS_GIVEN_UP.store(worker.is_none(), Relaxed);
        result
    }
}
