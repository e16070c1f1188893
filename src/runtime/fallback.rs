//! What a call does when the driver refuses a program: it tries once more, and then takes the kernel's next
//! simpler form. A refused launch may be a passing thing, so only this call knows of it. A form that does not
//! build is retired for good, but only once the call has done without it.

use std::cell::{Cell, RefCell};

use super::device::DeviceState;
use super::{Call, Compiled, Slot};
use crate::cl::Trouble;
use crate::diag::log;
use crate::error::{Cause, Error, Result};
use crate::kernel::Kernel;

/// After so many failures a call gives a form up.
const MOST_STRIKES: usize = 2;

struct Refusal<'a> {
    slot: &'a Slot,
    error: Error,
    strikes: usize,
    is_of_build: bool,
}

#[derive(Default)]
pub struct Refusals<'a> {
    list: RefCell<Vec<Refusal<'a>>>,
    /// Whether a launch or a proof has been refused since [`Call::may_fare_better`].
    has_news: Cell<bool>,
}

/// Whether another program might have fared better.
pub fn is_of_program(error: &Error) -> bool {
    use Trouble::{CallersObject, NoDeviceMemory, NoHostMemory};
    matches!(error.cause(), Cause::Driver(_) | Cause::UnusableBinary | Cause::WrongAnswer)
        && !matches!(Trouble::of(error), Some(CallersObject | NoHostMemory | NoDeviceMemory))
}

impl<'a> Refusals<'a> {
    /// The first form of a kernel, from `slot` on, that builds and has not been given up.
    #[inline]
    pub fn usable(&self, device: &'a DeviceState, slot: &'a Slot) -> Result<(&'a Slot, &'a Compiled)> {
        match slot.ready() {
            Some(built) if self.list.borrow().is_empty() => Ok((slot, built)),
            _ => self.search(device, slot),
        }
    }

    #[cold]
    fn search(&self, device: &'a DeviceState, mut slot: &'a Slot) -> Result<(&'a Slot, &'a Compiled)> {
        loop {
            match slot.retirement.get().cloned().or_else(|| self.reason_to_give_up(slot)) {
                Some(error) => slot = device.simpler(slot).ok_or(error)?,
                None => match device.build_all(slot) {
                    Ok(built) => return Ok((slot, built)),
                    Err(error) if is_of_program(&error) => self.note(slot, error, true),
                    Err(error) => return Err(error),
                },
            }
        }
    }

    fn reason_to_give_up(&self, slot: &Slot) -> Option<Error> {
        let list = self.list.borrow();
        let refusal = list.iter().find(|refusal| std::ptr::eq(refusal.slot, slot))?;
        (refusal.strikes >= MOST_STRIKES).then(|| refusal.error.clone())
    }

    fn note(&self, slot: &'a Slot, error: Error, is_of_build: bool) {
        let mut list = self.list.borrow_mut();
        let earlier = list.extract_if(.., |refusal| std::ptr::eq(refusal.slot, slot)).next();
        let is_final = matches!(error.cause(), Cause::UnusableBinary | Cause::WrongAnswer)
            || Trouble::of(&error) == Some(Trouble::DoesNotCompile);
        let strikes = if is_final { MOST_STRIKES } else { earlier.map_or(1, |earlier| earlier.strikes + 1) };
        let next = if strikes < MOST_STRIKES { "trying again" } else { "looking for a simpler kernel" };
        log::info(format_args!("{next}: {error}"));
        list.push(Refusal { slot, error, strikes, is_of_build });
    }

    /// Notes that a built program did not launch, or gave a wrong answer.
    #[cold]
    pub fn blame(&self, slot: &'a Slot, error: &Error) {
        if is_of_program(error) {
            self.note(slot, error.clone(), error.cause() == Cause::WrongAnswer);
            self.has_news.set(true);
        }
    }

    /// For a call that has succeeded.
    #[inline]
    pub fn retire_unbuildable(&mut self) {
        for Refusal { slot, error, strikes, is_of_build } in self.list.get_mut().drain(..) {
            if is_of_build && strikes >= MOST_STRIKES {
                slot.retirement.get_or_init(|| error);
            }
        }
    }
}

impl<'a> Call<'a> {
    #[inline]
    pub(super) fn usable(&self, kernel: &'static Kernel) -> Result<(&'a Slot, &'a Compiled)> {
        match self.examined.filter(|slot| slot.kernel == kernel) {
            Some(slot) => Ok((slot, self.state().build_all(slot)?)),
            None => self.refusals.usable(self.state(), self.slot(kernel)),
        }
    }

    /// Whether the last failure was a program's, so that the same request would now be tried anew.
    pub fn may_fare_better(&self) -> bool {
        self.refusals.has_news.take()
    }

    /// Runs `launches` again for as long as the driver refuses the first of them and a form is left to try. A
    /// whole call is run in this way. So must any part of one be that may follow other launches.
    #[inline]
    pub fn retrying<T>(&mut self, launches: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        loop {
            let before = self.launches;
            match launches(self) {
                Err(_) if self.may_fare_better() && self.launches == before => {}
                outcome => return outcome,
            }
        }
    }
}
