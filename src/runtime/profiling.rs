//! Device times of each call's kernels, for [`profile`].
//!
//! Only a queue made for profiling records times, and a driver's callbacks come too late to stand in
//! for them. So the kernels for any other queue run on its *shadow*: a profiling queue that keeps the
//! same order. A command before them and one after hold their place in the caller's queue. Nothing
//! waits on the host, and no call comes to depend on anything that it did not depend on before.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::call::Call;
use super::device::DeviceState;
use super::launch::Launch;
use super::request::{Queues, Routine};
use crate::cl::{ContextHold, Event, OwnQueue, Progress};
use crate::diag::log;
use crate::diag::profile::{self, HostCall, Pending};
use crate::error::Result;
use crate::sys;

/// Idle shadows go when there are more than this, since each keeps a context alive.
const USUAL_SHADOWS: usize = 8;
const MOST_SHADOWS: usize = 256;

/// The address of a released queue can recur, so this has all that a shadow must match.
#[derive(Clone, Copy, PartialEq)]
struct Original {
    /// Of the queue, its context and its device.
    addresses: [usize; 3],
    in_order: bool,
}

/// Each unfinished call holds a reference to its shadow. The last one is always this list's, so that
/// no queue is released while it has work, which may block, or from the driver's own thread.
static SHADOWS: Mutex<Vec<(Original, Arc<OwnQueue>)>> = Mutex::new(Vec::new());

/// The profiled form of a call, which `body` cannot tell from the plain one.
pub fn run(
    device: &DeviceState,
    routine: Routine,
    queues: Queues,
    body: impl FnOnce(&mut Call) -> Result<()>,
) -> Result<Option<Event>> {
    let started = Instant::now();
    let detour = Detour::start(device, queues)?;
    let mut call = Call::new(device, routine, detour.as_ref().map_or(queues, Detour::queues))?;
    call.noted = Some(Vec::new());
    let outcome = body(&mut call);
    let (launches, last) = (call.noted.take().unwrap_or_default(), call.end()?);
    let event = match &detour {
        None => outcome.and_then(|()| call.finish()),
        // Even after a failure, the caller's queue must not overtake what was launched.
        Some(detour) => outcome.and(detour.rejoin(device, queues, last.as_ref())),
    };
    let call = HostCall {
        routine: routine.name,
        work: routine.work,
        thread: sys::thread_id(),
        queue: queues.main.raw() as usize,
        span: started..Instant::now(),
    };
    let pending = profile::record(call).filter(|_| event.is_ok());
    if let Err(error) = collect(launches, last, detour.map(|detour| detour.shadow), pending) {
        log::info(format_args!("{}: not timed: {error}", routine.name));
    }
    event
}

/// Hands the times over when the last launch has ended, as all the others then have.
fn collect(
    launches: Vec<Launch>,
    last: Option<Event>,
    shadow: Option<Arc<OwnQueue>>,
    pending: Option<Pending>,
) -> Result<()> {
    let hand_over = move || {
        let runs: Result<Vec<_>> = launches.into_iter().map(Launch::into_run).collect();
        // First, because a teardown waits for `pending` and then expects to find the shadow idle.
        drop(shadow);
        if let (Some(pending), Ok(runs)) = (pending, runs) {
            pending.finish(&runs);
        }
    };
    // Oclgrind does not call back for a command that has already ended.
    match last.filter(|last| last.progress() == Progress::Pending) {
        Some(last) => return last.when_ended(hand_over),
        None => hand_over(),
    }
    Ok(())
}

/// One call's way over a shadow.
struct Detour {
    shadow: Arc<OwnQueue>,
    /// Completes when the call's turn has come in the caller's queue.
    turn: Event,
}

impl Detour {
    /// `None` if the caller's queue records times itself, or if there is no shadow to be had.
    fn start(device: &DeviceState, queues: Queues) -> Result<Option<Self>> {
        let Queues { main, wait_list, .. } = queues;
        if main.records_times()? {
            return Ok(None);
        }
        let addresses = [main.raw(), device.builder.hold.context().raw(), device.builder.hold.device().raw()];
        let original =
            Original { addresses: addresses.map(|raw| raw as usize), in_order: main.is_in_order()? };
        let Some(shadow) = shadow_of(original, &device.builder.hold) else { return Ok(None) };
        let turn = main.placeholder(wait_list)?;
        main.flush()?;
        Ok(turn.map(|turn| Self { shadow, turn }))
    }

    fn queues(&self) -> Queues<'_> {
        Queues {
            main: self.shadow.handle(),
            others: &[],
            wait_list: self.turn.as_wait_list(),
            wants_event: false,
        }
    }

    /// Has the caller's queues wait for the `last` launch.
    fn rejoin(&self, device: &DeviceState, queues: Queues, last: Option<&Event>) -> Result<Option<Event>> {
        self.shadow.handle().flush()?;
        queues.end_with(
            device.held_events.as_ref(),
            queues.main.placeholder(&[last.unwrap_or(&self.turn).handle()])?,
        )
    }
}

fn shadow_of(original: Original, hold: &ContextHold) -> Option<Arc<OwnQueue>> {
    let find = |shadows: &[(Original, Arc<OwnQueue>)]| {
        shadows.iter().find(|(known, _)| *known == original).map(|(_, shadow)| shadow.clone())
    };
    if let Some(shadow) = find(&SHADOWS.lock()) {
        return Some(shadow);
    }
    release_idle_shadows(USUAL_SHADOWS);
    let made = OwnQueue::timing(hold.context(), hold.device(), original.in_order)
        .inspect_err(|error| log::info(format_args!("no queue to take times on: {error}")))
        .ok()?;
    let mut shadows = SHADOWS.lock();
    if find(&shadows).is_none() && shadows.len() < MOST_SHADOWS {
        shadows.push((original, Arc::new(made)));
    }
    find(&shadows)
}

/// Releases idle shadows, oldest first, until no more than `kept` are left.
fn release_idle_shadows(kept: usize) {
    let mut shadows = SHADOWS.lock();
    let excess = shadows.len().saturating_sub(kept);
    let idle: Vec<_> =
        shadows.extract_if(.., |(_, shadow)| Arc::strong_count(shadow) == 1).take(excess).collect();
    drop(shadows);
    drop(idle);
}

pub fn teardown() {
    profile::report();
    release_idle_shadows(0);
}
