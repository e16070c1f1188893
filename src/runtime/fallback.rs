//! What a call knows of the programs that the driver has refused it. Each gets one more try, and then gives way to
//! its kernel's next simpler form. A refused launch may be a passing thing, so only this call knows of it. A form that
//! does not build is retired for good, but only once the call has done without it.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::build::{Builder, Compiled};
use super::form::Form;
use crate::cl::Trouble;
use crate::diag::log;
use crate::error::{Cause, Error, Result};

/// After so many failures a call gives a form up.
const MOST_STRIKES: usize = 2;

static HAS_RETIRED: AtomicBool = AtomicBool::new(false);

/// Whether any call of this process has done without a program that did not build or was wrong.
#[cfg(feature = "internals")]
pub fn has_retired_a_program() -> bool {
    HAS_RETIRED.load(Relaxed)
}

struct Refusal<'a> {
    form: &'a Form,
    error: Error,
    strikes: usize,
    is_of_build: bool,
}

#[derive(Default)]
pub struct Refusals<'a>(RefCell<Vec<Refusal<'a>>>);

/// Whether another program might have fared better.
pub fn is_of_program(error: &Error) -> bool {
    use Trouble::{CallersObject, NoDeviceMemory, NoHostMemory};
    matches!(error.cause(), Cause::Driver(_) | Cause::UnusableBinary | Cause::WrongAnswer)
        && !matches!(Trouble::of(error), Some(CallersObject | NoHostMemory | NoDeviceMemory))
}

impl<'a> Refusals<'a> {
    /// The first form of a kernel, from `first` on, that builds and has not been given up.
    #[inline]
    pub fn usable(&self, builder: &Builder, first: &'a Form) -> Result<(&'a Form, &'a Compiled)> {
        match first.ready() {
            Some(built) if self.0.borrow().is_empty() => Ok((first, built)),
            _ => self.search(builder, first),
        }
    }

    #[cold]
    fn search(&self, builder: &Builder, first: &'a Form) -> Result<(&'a Form, &'a Compiled)> {
        let mut form = first;
        loop {
            let Some(reason) = self.reason_to_give_up(form) else {
                match form.build_all(builder) {
                    Ok(built) => return Ok((form, built)),
                    Err(error) if is_of_program(&error) => self.note(form, error, true),
                    Err(error) => return Err(error),
                }
                continue;
            };
            form = form.simpler(builder).ok_or(reason)?;
        }
    }

    fn reason_to_give_up(&self, form: &Form) -> Option<Error> {
        let list = self.0.borrow();
        let struck_out =
            list.iter().find(|refusal| std::ptr::eq(refusal.form, form) && refusal.strikes >= MOST_STRIKES);
        form.retirement.get().or(struck_out.map(|refusal| &refusal.error)).cloned()
    }

    fn note(&self, form: &'a Form, error: Error, is_of_build: bool) {
        let mut list = self.0.borrow_mut();
        let earlier = list.extract_if(.., |refusal| std::ptr::eq(refusal.form, form)).next();
        let is_final = matches!(error.cause(), Cause::UnusableBinary | Cause::WrongAnswer)
            || Trouble::of(&error) == Some(Trouble::DoesNotCompile);
        let strikes = if is_final { MOST_STRIKES } else { earlier.map_or(1, |earlier| earlier.strikes + 1) };
        let next = if strikes < MOST_STRIKES { "trying again" } else { "looking for a simpler kernel" };
        log::info(format_args!("{next}: {error}"));
        list.push(Refusal { form, error, strikes, is_of_build });
    }

    /// Notes that a built program did not launch, or gave a wrong answer. That is a setback if the fault is its own.
    #[cold]
    pub fn blame(&self, form: &'a Form, error: Error) -> Error {
        if !is_of_program(&error) {
            return error;
        }
        // A proof's own call has already made a setback of it, which it is not for whoever finds no form left.
        self.note(form, Error::new(error.cause(), error.to_string()), error.cause() == Cause::WrongAnswer);
        error.into_setback()
    }

    /// For a call that has succeeded.
    #[inline]
    pub fn retire_unbuildable(&mut self) {
        for Refusal { form, error, strikes, is_of_build } in self.0.get_mut().drain(..) {
            if is_of_build && strikes >= MOST_STRIKES {
                form.retirement.get_or_init(|| error);
                HAS_RETIRED.store(true, Relaxed);
            }
        }
    }
}
