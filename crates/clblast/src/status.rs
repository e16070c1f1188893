//! CLBlast's statuses. Those that it shares with clBLAS and OpenCL pass through unchanged.

use std::ffi::c_int;

pub use cl_sys::{
    CL_INVALID_COMMAND_QUEUE as BAD_QUEUE, CL_INVALID_VALUE as BAD_VALUE, CL_SUCCESS as SUCCESS,
};

pub type Status = c_int;

pub const BAD_DIMENSION: Status = -1017;
pub const BAD_INCREMENT_X: Status = -1013;
pub const BAD_INCREMENT_Y: Status = -1012;
pub const BAD_INCREMENT_Z: Status = -2037;
pub const BAD_BATCH_COUNT: Status = -2049;
pub const BAD_RESULT_BUFFER: Status = -2043;
pub const SHORT_RESULT_BUFFER: Status = -2042;

/// Pairs of the library's status and CLBlast's.
pub type Renaming = &'static [(Status, Status)];

/// The device has no double precision.
pub const IN_DOUBLE: Renaming = &[(cl_sys::CL_INVALID_DEVICE, -2044)];
/// z is not a buffer, or is too short. The library reports it as it does a matrix C.
pub const WITH_Z: Renaming = &[(-1020, -2038), (-1009, -2036)];

pub fn renamed(status: Status, renamings: &[Renaming]) -> Status {
    let mut pairs = renamings.iter().copied().flatten();
    pairs.find(|(theirs, _)| *theirs == status).map_or(status, |&(_, ours)| ours)
}

/// An argument that is wrong by CLBlast's rules, and never reaches the library.
pub struct Refusal {
    pub status: Status,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Refusal>;

macro_rules! refuse {
    ($status:expr, $($message:tt)+) => {
        return Err($crate::status::Refusal { status: $status, message: format!($($message)+) })
    };
}
pub(crate) use refuse;
