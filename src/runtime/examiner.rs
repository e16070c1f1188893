//! The queue of the library's own on which proofs run.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::cl::{ContextHold, Event, OwnQueue, Progress, Queue};
use crate::error::Result;

/// An idle queue answers far sooner. One that does not is held up by other queues, whose work may be waiting
/// for the very call that wants the proof.
const PATIENCE: Duration = Duration::from_secs(2);

/// One proof runs at a time on a device.
#[derive(Default)]
pub struct Examiner(Mutex<Option<PrivateQueue>>);

struct PrivateQueue {
    /// A marker that did not complete in time.
    unanswered: Option<Event>,
    queue: OwnQueue,
}

impl PrivateQueue {
    fn is_free(&mut self) -> Result<bool> {
        let is_pending = |marker: &Event| marker.progress() == Progress::Pending;
        if self.unanswered.as_ref().is_some_and(is_pending) {
            return Ok(false);
        }
        let (queue, started) = (self.queue.handle(), Instant::now());
        self.unanswered = queue.marker(&[], true)?;
        queue.flush()?;
        while self.unanswered.as_ref().is_some_and(is_pending) {
            if started.elapsed() > PATIENCE {
                return Ok(false);
            }
            std::thread::sleep(Duration::from_micros(100));
        }
        self.unanswered = None;
        Ok(true)
    }
}

impl Examiner {
    /// Gives `work` the queue, or `None` if the driver holds that up.
    pub fn with_queue<T>(
        &self,
        hold: &ContextHold,
        work: impl FnOnce(Option<Queue>) -> Result<T>,
    ) -> Result<T> {
        let mut private = self.0.lock();
        let private = match &mut *private {
            Some(private) => private,
            none => none.insert(PrivateQueue {
                unanswered: None,
                queue: OwnQueue::plain(hold.context(), hold.device())?,
            }),
        };
        let is_free = private.is_free()?;
        work(is_free.then(|| private.queue.handle()))
    }
}
