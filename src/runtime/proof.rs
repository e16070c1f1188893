//! Has a program prove itself on a queue of the library's own, and keeps the verdict.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::build::Verdict;
use super::device::DeviceState;
use super::{Call, Queues, Routine, Slot};
use crate::cl::{Event, OwnQueue, Progress};
use crate::diag::{Work, log};
use crate::error::{Cause, Error, Result};
use crate::kernel::Kernel;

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

impl<'a> Call<'a> {
    /// Makes sure that a kernel computes rightly, unless the driver is one that we have tested. `trial` gets a
    /// call on the private queue, and returns what was wrong, if anything.
    #[inline]
    pub fn prove(
        &self,
        kernel: &'static Kernel,
        trial: impl FnOnce(&mut Call) -> Result<Option<String>>,
    ) -> Result<()> {
        if self.device().is_tested {
            return Ok(());
        }
        let (slot, _) = self.usable(kernel)?;
        if slot.verdict() == Verdict::Open {
            self.examine(slot, trial)?;
        }
        if slot.verdict() != Verdict::Wrong {
            return Ok(());
        }
        let (name, device) = (&self.program(kernel)?.name, self.device());
        let what = format!(
            "kernel {name} ({}) gives a wrong product on {} (driver {})",
            slot.shape, device.name, device.driver_version
        );
        Err(Error::new(Cause::WrongAnswer, what)).inspect_err(|error| self.refusals.blame(slot, error))
    }

    /// Whether the kernel is built, and has passed its proof.
    pub fn has_proven(&self, kernel: &'static Kernel) -> bool {
        let slot = self.slot(kernel);
        slot.ready().is_some() && slot.verdict() == Verdict::Right
    }

    #[cold]
    fn examine(&self, slot: &'a Slot, trial: impl FnOnce(&mut Call) -> Result<Option<String>>) -> Result<()> {
        let DeviceState { examiner, hold, .. } = self.state();
        let mut private = examiner.0.lock();
        let private = match &mut *private {
            Some(private) => private,
            none => none.insert(PrivateQueue {
                unanswered: None,
                queue: OwnQueue::plain(hold.context(), hold.device())?,
            }),
        };
        if slot.verdict() != Verdict::Open {
            return Ok(());
        }
        let name = &self.program(slot.kernel)?.name;
        if !private.is_free()? {
            let what = format!(
                "kernel {name} has to be checked before its first use, but the driver holds up the check behind \
                 other work; call again when that work has ended"
            );
            return Err(Error::new(Cause::Unproven, what));
        }
        let started = Instant::now();
        let routine = Routine { name: "proof", precision: self.precision(), work: Work::Flops(0.0) };
        let queues = Queues { main: private.queue.handle(), others: &[], wait_list: &[], wants_event: false };
        let mut call = Call::new(self.state(), routine, queues)?.bound_to(slot);
        let fault = trial(&mut call).inspect_err(|error| self.refusals.blame(slot, error))?;
        match &fault {
            Some(fault) => log::info(format_args!("{name}: failed its proof: {fault}")),
            None => log::info(format_args!("{name}: passed its proof in {:.2?}", started.elapsed())),
        }
        slot.pass_verdict(self.state(), if fault.is_some() { Verdict::Wrong } else { Verdict::Right });
        Ok(())
    }
}
