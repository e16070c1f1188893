//! The one error type: what happened, and a sentence for whoever reads the log.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// `blas::status` gives each its `clblasStatus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// An argument failed the check in `blas` that has this status.
    BadArgument(i32),
    /// An OpenCL function returned this code. `cl::Trouble` says what it means to us.
    Driver(i32),
    /// The device lacks a type that the call needs.
    MissingType,
    /// The call is more than this driver can do.
    BeyondDriver,
    /// A kernel, as it was built, cannot do what it was chosen for.
    Unsuited,
    /// A program has failed its proof.
    WrongAnswer,
    /// A program could not take its proof.
    Unproven,
    /// The driver's binary of a program is missing, or not in the form that we edit.
    UnusableBinary,
    /// A fault of our own.
    Bug,
}

/// Boxed, so that a `Result` fits in registers on the path of every call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    cause: Cause,
    message: String,
    is_setback: bool,
}

impl Error {
    #[cold]
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self(Box::new(Details { cause, message: message.into(), is_setback: false }))
    }

    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    /// Marks a failure that the call has learnt from, so that the same request would now be met in another way.
    pub fn into_setback(mut self) -> Self {
        self.0.is_setback = true;
        self
    }

    pub fn is_setback(&self) -> bool {
        self.0.is_setback
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
