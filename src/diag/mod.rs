//! The log and the profiler.

pub mod log;
pub mod profile;
mod work;

pub use work::Work;
