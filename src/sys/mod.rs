//! All that differs between operating systems. `unix` and `windows` have the same functions.

mod loader;
mod stack;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use loader::holds_loader_lock;
pub use stack::on_spare_stack;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
