//! Sets of signals, and the calling thread's mask.

use std::ffi::c_int;
use std::ptr::null_mut;

#[derive(Clone, Copy)]
pub struct Signals(libc::sigset_t);

impl Signals {
    pub fn numbers() -> impl Iterator<Item = c_int> {
        1..=libc::SIGRTMAX()
    }

    pub fn of(numbers: impl IntoIterator<Item = c_int>) -> Self {
        // SAFETY: zeros are the empty set, and a bad number is refused.
        unsafe {
            let mut set = std::mem::zeroed();
            numbers.into_iter().for_each(|number| _ = libc::sigaddset(&mut set, number));
            Self(set)
        }
    }

    pub fn all() -> Self {
        Self::of(Self::numbers())
    }

    pub fn only(number: c_int) -> Self {
        Self::of([number])
    }

    /// Adds these to the mask, and returns what it was.
    pub fn block(&self) -> Self {
        let mut before = Self::of([]);
        // SAFETY: both are sets.
        unsafe { libc::pthread_sigmask(libc::SIG_BLOCK, &self.0, &mut before.0) };
        before
    }

    pub fn set_as_mask(&self) {
        // SAFETY: it is a set.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, null_mut()) };
    }

    pub fn blocked_during<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.block();
        let result = work();
        before.set_as_mask();
        result
    }

    /// Waits for one of these, which are blocked, and returns it with the process that sent it.
    pub fn wait(&self) -> (c_int, libc::pid_t) {
        loop {
            // SAFETY: zeros are a `siginfo_t`, and the sender is only a number.
            unsafe {
                let mut about = std::mem::zeroed();
                if libc::sigwaitinfo(&self.0, &mut about) > 0 {
                    return (about.si_signo, about.si_pid());
                }
            }
        }
    }

    /// Discards one of these, which are blocked. False if none had arrived.
    pub fn take_pending(&self) -> bool {
        // SAFETY: it is a set, and zeros are no time.
        unsafe { libc::sigtimedwait(&self.0, null_mut(), &std::mem::zeroed()) > 0 }
    }
}
