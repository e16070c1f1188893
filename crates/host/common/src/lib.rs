//! What `libclBLAS-host.so`, its worker and `clblas run` must agree on. Nothing here touches OpenCL.

#![cfg(target_os = "linux")]

pub mod call;
pub mod channel;
pub mod futex;
pub mod log;
pub mod protocol;
pub mod routine;
pub mod segment;
pub mod settings;
pub mod signals;
pub mod solve;
pub mod tally;
pub mod tiles;
pub mod words;
pub mod work;
