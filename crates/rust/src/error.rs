//! Why a call failed.

use std::fmt;

use clBLAS::blas::status::status_of;
use clBLAS::error::Cause;
use opencl3::error_codes::ClError;

/// What every call that can fail returns.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, with a message that names the routine and the cause.
///
/// ```
/// # use clblas::{ErrorKind, Matrix, gemv, upload};
/// # let queue = clblas::default_queue()?;
/// let (a, x) = (upload(&queue, &[1.0f32; 5])?, upload(&queue, &[1.0f32; 3])?);
/// let mut y = upload(&queue, &[0.0f32; 2])?;
/// let error = gemv(&queue, 1.0, Matrix::row_major(&a, 2, 3), &x, 0.0, &mut y).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidArgument);
/// assert_eq!(error.to_string(), "gemv<f32>: A needs 24 bytes (offA=0, lda=3, 2x3) but the buffer has 20");
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, Option<i32>, String)>);

/// The kinds of [`Error`] that a program may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument was refused. Nothing was enqueued, and no buffer has changed.
    InvalidArgument,
    /// The device cannot compute in this precision.
    UnsupportedPrecision,
    /// OpenCL reported a failure, or the device could not run the call.
    Device,
    /// A Cholesky factorisation found a leading block that is not positive definite.
    NotPositiveDefinite {
        /// The order of the smallest such block.
        order: usize,
    },
    /// A triangular factor has a zero on its diagonal.
    Singular {
        /// The position of the first zero, counted from 0.
        index: usize,
    },
    /// An iteration did not converge, as it cannot if the matrix holds a NaN or an infinity.
    NoConvergence,
    /// A fault of this library.
    Internal,
}

impl Error {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// The `clblasStatus` or OpenCL error code that a C caller would get. There is none for a failure that lies in
    /// a matrix's values.
    pub fn status(&self) -> Option<i32> {
        self.0.1
    }

    #[cold]
    pub(crate) fn of(routine: &str, error: clBLAS::error::Error) -> Self {
        let kind = match error.cause() {
            Cause::BadArgument(_) => ErrorKind::InvalidArgument,
            Cause::MissingType => ErrorKind::UnsupportedPrecision,
            Cause::Bug => ErrorKind::Internal,
            _ => ErrorKind::Device,
        };
        Self(Box::new((kind, Some(status_of(&error)), format!("{routine}: {error}"))))
    }

    /// For the failure of a routine that is a step of another.
    #[cold]
    pub(crate) fn within(mut self, routine: &str) -> Self {
        self.0.2 = format!("{routine}: {self}");
        self
    }

    #[cold]
    pub(crate) fn numerical(kind: ErrorKind, message: String) -> Self {
        Self(Box::new((kind, None, message)))
    }
}

/// So that `?` serves for the calls of `opencl3` too.
impl From<ClError> for Error {
    fn from(error: ClError) -> Self {
        Self(Box::new((ErrorKind::Device, Some(error.0), format!("OpenCL: {error}"))))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.2)
    }
}

/// The message too, because this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

/// The outcome of a step that does not know which routine it serves.
pub(crate) type Step<T = ()> = clBLAS::error::Result<T>;

/// Runs steps, and puts the name of the routine before their message.
#[inline]
pub(crate) fn within<T>(routine: &str, steps: impl FnOnce() -> Step<T>) -> Result<T> {
    steps().map_err(|error| Error::of(routine, error))
}

/// Ends a [`Step`] with a status of `clblasStatus` and a formatted message.
macro_rules! refuse {
    ($status:ident, $($message:tt)+) => {{
        let cause = clBLAS::error::Cause::BadArgument(clBLAS::blas::status::$status);
        return Err(clBLAS::error::Error::new(cause, format!($($message)+)));
    }};
}
pub(crate) use refuse;
