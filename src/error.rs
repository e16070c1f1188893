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
pub struct Error(Box<(Cause, String)>);

impl Error {
    #[cold]
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self(Box::new((cause, message.into())))
    }

    pub fn cause(&self) -> Cause {
        self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}
