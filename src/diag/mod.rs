//! Settings, the log and the profiler.

pub mod log;
pub mod profile;
pub mod settings;
mod work;

pub use work::Work;
