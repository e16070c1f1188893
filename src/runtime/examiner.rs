//! The queue of the library's own on which proofs run. Every wait for it ends, if need be with [`Cause::Unproven`].

use std::cell::RefCell;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::turn::{SHORT_WAIT, take_turn};
use crate::cl::{ContextHold, Event, Mem, OwnQueue, Progress, Queue, Reading};
use crate::error::{Cause, Error, Result};
use crate::sys;

/// An idle queue answers a marker far sooner. One that does not is held up by other queues, whose work may be waiting
/// for the very call that wants the proof.
const PATIENCE_WITH_A_MARKER: Duration = Duration::from_secs(2);
/// Such work can still get in after the marker. But a driver may also compile at a launch, and take a minute.
const PATIENCE_WITH_A_TRIAL: Duration = Duration::from_secs(300);

const BEHIND_OTHER_WORK: &str =
    "the driver holds up the check behind other work; call again when that work has ended";
/// PoCL's threads load each kernel with `dlopen`.
const UNDER_THE_LOADER: &str =
    "the check cannot run during a library's constructor or destructor; call again when that has returned";

/// One proof runs at a time on a device.
#[derive(Default)]
pub struct Examiner(Mutex<Option<PrivateQueue>>);

impl Examiner {
    /// Gives `work` the queue, once that is idle.
    pub fn with_queue<T>(
        &self,
        hold: &ContextHold,
        work: impl FnOnce(&PrivateQueue) -> Result<T>,
    ) -> Result<T> {
        let mut private = take_turn(&self.0).ok_or_else(|| held_up(UNDER_THE_LOADER))?;
        let private = match &mut *private {
            Some(private) => private,
            none => none.insert(PrivateQueue {
                unanswered: RefCell::default(),
                queue: OwnQueue::plain(hold.context(), hold.device())?,
            }),
        };
        private.become_idle()?;
        work(private)
    }
}

pub struct PrivateQueue {
    /// The last command, if a call gave it up. The next goes on waiting for it.
    unanswered: RefCell<Option<Unanswered>>,
    queue: OwnQueue,
}

struct Unanswered {
    event: Event,
    deadline: Instant,
    /// The driver may still write to it.
    _reading: Option<Reading>,
}

impl PrivateQueue {
    pub fn handle(&self) -> Queue<'_> {
        self.queue.handle()
    }

    /// The first `bytes` of a buffer, after the launches so far.
    pub fn read(&self, buffer: Mem, bytes: usize) -> Result<Vec<u8>> {
        let (reading, deadline) =
            (self.handle().start_reading(buffer, bytes)?, Instant::now() + PATIENCE_WITH_A_TRIAL);
        if let Err(error) = self.wait_for(reading.event(), deadline) {
            let event = reading.event().share()?;
            self.unanswered.replace(Some(Unanswered { event, deadline, _reading: Some(reading) }));
            return Err(error);
        }
        reading.finish()
    }

    fn become_idle(&self) -> Result<()> {
        let mut unanswered = self.unanswered.borrow_mut();
        if let Some(earlier) = &*unanswered {
            self.wait_for(&earlier.event, earlier.deadline)?;
        }
        let deadline = Instant::now() + PATIENCE_WITH_A_MARKER;
        *unanswered =
            self.handle().marker(&[], true)?.map(|event| Unanswered { event, deadline, _reading: None });
        if let Some(marker) = &*unanswered {
            self.wait_for(&marker.event, deadline)?;
        }
        *unanswered = None;
        Ok(())
    }

    fn wait_for(&self, event: &Event, deadline: Instant) -> Result<()> {
        self.handle().flush()?;
        let ends_by = |time: Instant| {
            while event.progress() == Progress::Pending {
                if Instant::now() > time {
                    return false;
                }
                std::thread::sleep(Duration::from_micros(200));
            }
            true
        };
        if ends_by(deadline.min(Instant::now() + SHORT_WAIT)) {
            return Ok(());
        }
        let is_under_the_loader = Instant::now() < deadline && sys::holds_loader_lock();
        let (last_moment, reason) = match is_under_the_loader {
            true => (Instant::now(), UNDER_THE_LOADER),
            false => (deadline, BEHIND_OTHER_WORK),
        };
        if ends_by(last_moment) { Ok(()) } else { Err(held_up(reason)) }
    }
}

fn held_up(reason: &str) -> Error {
    Error::new(Cause::Unproven, reason)
}
