//! Waiting for another thread, which may itself need the dynamic loader's lock.

use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use crate::sys;

/// Most waits end before it is worth asking whether they can.
pub const SHORT_WAIT: Duration = Duration::from_millis(250);

/// `None` if waiting could be a deadlock, because this thread holds the loader's lock.
pub fn take_turn<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    let at_length = || if sys::holds_loader_lock() { mutex.try_lock() } else { Some(mutex.lock()) };
    mutex.try_lock_for(SHORT_WAIT).or_else(at_length)
}
