//! What surrounds every call: the trace, the panic guard and the thread's last error message.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::argument::Show;
use super::types::clblasStatus;
use crate::blas::status::{clblasSuccess, status_of};
use crate::diag::log;
use crate::error::{Cause, Error, Result};
use crate::settings;

thread_local! {
    // Only reached through `try_with`, because a call from an exit hook finds it destroyed.
    static LAST_MESSAGE: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// Runs the body of the exported `function`. No panic gets past.
pub fn guard(function: &str, body: &mut dyn FnMut() -> Result<()>) -> clblasStatus {
    let with_settings = || {
        settings::load();
        body()
    };
    match catch_unwind(AssertUnwindSafe(with_settings)) {
        Ok(Ok(())) => clblasSuccess,
        Ok(Err(error)) => record(function, &error),
        Err(panic) => record(function, &internal_error(&*panic)),
    }
}

fn internal_error(panic: &(dyn Any + Send)) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Error::new(Cause::Bug, format!("internal error: {}", text.unwrap_or("a panic")))
}

#[cold]
fn record(function: &str, error: &Error) -> clblasStatus {
    keep_message(status_of(error), format!("{function}: {error}").replace('\0', " "));
    status_of(error)
}

/// Logs a failure, and makes it this thread's last.
pub fn keep_message(status: clblasStatus, message: String) {
    log::trace(format_args!("{message} (status {status})"));
    let _ = LAST_MESSAGE.try_with(|last| last.replace(CString::new(message).ok()));
}

/// Valid until this thread's next failure.
pub fn last_message() -> *const c_char {
    let message = LAST_MESSAGE.try_with(|last| last.borrow().as_ref().map(|message| message.as_ptr()));
    message.ok().flatten().unwrap_or(c"".as_ptr())
}

#[cold]
pub fn trace(function: &str, names: &[&str], values: &[&dyn Show]) {
    log::trace(format_args!("{function}({})", ArgumentList(names, values)));
}

struct ArgumentList<'a>(&'a [&'a str], &'a [&'a dyn Show]);

impl fmt::Display for ArgumentList<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().zip(self.1).enumerate().try_for_each(|(index, (name, value))| {
            write!(formatter, "{}{name}=", if index == 0 { "" } else { ", " })?;
            value.show(formatter)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::blas::status::clblasInvalidOperation;

    fn message() -> String {
        // SAFETY: the message is terminated, and this thread does not fail while it is read.
        unsafe { CStr::from_ptr(last_message()) }.to_string_lossy().into_owned()
    }

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard("clblasSgemm", &mut || panic!("no tile")), clblasInvalidOperation);
        assert_eq!(message(), "clblasSgemm: internal error: no tile");
    }

    #[test]
    fn the_message_is_the_threads_own_and_outlasts_a_success() {
        assert_eq!(guard("clblasSdot", &mut || Err(Error::new(Cause::Driver(-5), "no\0room"))), -5);
        assert_eq!(guard("clblasSdot", &mut || Ok(())), clblasSuccess);
        assert_eq!(message(), "clblasSdot: no room");
        assert_eq!(std::thread::spawn(message).join().unwrap(), "");
    }
}
