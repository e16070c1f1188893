//! The one error type: a status for the C caller, and a sentence for whoever reads the log.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Boxed, so that a `Result` fits in registers on the path of every call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    status: i32,
    message: String,
}

impl Error {
    #[cold]
    pub fn new(status: i32, message: impl Into<String>) -> Self {
        Self(Box::new(Details { status, message: message.into() }))
    }

    /// A `clblasStatus`. OpenCL's error codes pass through unchanged.
    pub fn status(&self) -> i32 {
        self.0.status
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
