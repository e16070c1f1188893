//! Has a program prove itself on a driver that we have not tested, and keeps the verdict.

use std::time::Instant;

use super::build::Verdict;
use super::call::Call;
use super::examiner::PrivateQueue;
use super::form::Form;
use super::request::{Queues, Routine};
use crate::diag::{Work, log};
use crate::error::{Cause, Error, Result};
use crate::kernel::Kernel;

impl<'a> Call<'a> {
    /// Makes sure that a kernel computes rightly. `trial` gets a call and its private queue, and returns what was
    /// wrong, if anything.
    #[inline]
    pub fn prove(
        &self,
        kernel: &'static Kernel,
        trial: impl FnOnce(&mut Call, &PrivateQueue) -> Result<Option<String>>,
    ) -> Result<()> {
        if self.device().is_tested {
            return Ok(());
        }
        let (form, program) = self.usable(kernel)?;
        if form.verdict() == Verdict::Open {
            let state = self.state();
            match state.examiner.with_queue(&state.builder.hold, |queue| self.examine(form, queue, trial)) {
                // Another thread may have got there first.
                Err(error) if error.cause() == Cause::Unproven && form.verdict() != Verdict::Open => {}
                Err(error) if error.cause() == Cause::Unproven => {
                    let what = format!(
                        "kernel {} has to be checked before its first use, but {error}",
                        program.name
                    );
                    return Err(Error::new(Cause::Unproven, what));
                }
                outcome => outcome?,
            }
        }
        if form.verdict() != Verdict::Wrong {
            return Ok(());
        }
        let (name, device) = (&program.name, self.device());
        let what = format!(
            "kernel {name} ({}) gives a wrong product on {} (driver {})",
            form.shape, device.name, device.driver_version
        );
        Err(self.refusals.blame(form, Error::new(Cause::WrongAnswer, what)))
    }

    /// Whether the kernel is built, and has passed its proof.
    pub fn has_proven(&self, kernel: &'static Kernel) -> bool {
        let form = self.form(kernel);
        form.ready().is_some() && form.verdict() == Verdict::Right
    }

    #[cold]
    fn examine(
        &self,
        form: &'a Form,
        queue: &PrivateQueue,
        trial: impl FnOnce(&mut Call, &PrivateQueue) -> Result<Option<String>>,
    ) -> Result<()> {
        // Another thread may have got there first.
        if form.verdict() != Verdict::Open {
            return Ok(());
        }
        let (name, started) = (&self.program(form.kernel)?.name, Instant::now());
        let routine = Routine { name: "proof", precision: self.precision(), work: Work::Flops(0.0) };
        let queues = Queues { main: queue.handle(), others: &[], wait_list: &[], wants_event: false };
        let mut call = Call::new(self.state(), routine, queues)?.bound_to(form);
        let fault = trial(&mut call, queue).map_err(|error| self.refusals.blame(form, error))?;
        match &fault {
            Some(fault) => log::info(format_args!("{name}: failed its proof: {fault}")),
            None => log::info(format_args!("{name}: passed its proof in {:.2?}", started.elapsed())),
        }
        let verdict = if fault.is_some() { Verdict::Wrong } else { Verdict::Right };
        form.built().for_each(|program| program.keep_verdict(&self.state().builder, verdict));
        Ok(())
    }
}
