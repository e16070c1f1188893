//! Sleeping on a word of memory, which may be shared between processes. It needs no file descriptor.

use std::io::{Error, ErrorKind};
use std::sync::atomic::AtomicU32;
use std::time::Duration;

/// Sleeps while `word` is `value`, but may wake early. False if the time ran out.
pub fn wait(word: &AtomicU32, value: u32, limit: Duration) -> bool {
    let limit = libc::timespec { tv_sec: limit.as_secs() as _, tv_nsec: limit.subsec_nanos() as _ };
    // SAFETY: the kernel only reads the word and the time.
    let status = unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAIT, value, &limit) };
    status == 0 || Error::last_os_error().kind() != ErrorKind::TimedOut
}

pub fn wake(word: &AtomicU32, sleepers: usize) {
    // SAFETY: the kernel only takes the word's address.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAKE, sleepers) };
}
