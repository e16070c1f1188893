//! Starts the worker so that the program cannot tell: no `SIGCHLD`, nothing for `wait`, and no fork handlers.
//!
//! A child that is cloned without an exit signal is hidden from `wait`, but only until it executes a program. So
//! such a go-between starts the worker and ends, and the worker is an orphan. If the program is one that adopts
//! orphans, as the first process of a container does, the go-between stays and is the worker's parent instead.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::io::{Error, Result};
use std::os::unix::ffi::OsStringExt;
use std::ptr::{null, null_mut};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::Duration;

use clblas_host_common::futex;
use clblas_host_common::signals::Signals;

use crate::origin;

const STACK_BYTES: usize = 64 << 10;

// What the go-between reports, besides an error's number. It is also its exit status.
const STARTED: u32 = 0;
const REFUSED: u32 = 255;
const PENDING: u32 = u32::MAX;

unsafe extern "C" {
    static environ: *const *mut c_char;
}

struct Errand {
    /// The file, the arguments, and a null.
    words: Vec<*const c_char>,
    stays: bool,
    report: AtomicU32,
}

/// Returns when the worker has its end of the channel.
pub fn spawn(arguments: [String; 3]) -> Result<()> {
    let file = origin::worker()?;
    let words =
        [file.clone().into_os_string().into_vec()].into_iter().chain(arguments.map(String::into_bytes));
    let words = words.map(CString::new).collect::<std::result::Result<Vec<_>, _>>()?;
    let words = words.iter().map(|word| word.as_ptr()).chain([null()]).collect();
    let errand = Errand { words, stays: adopts_orphans(), report: PENDING.into() };
    // The go-between shares our memory, so none of the program's handlers may run in it.
    let cause = match Signals::all().blocked_during(|| send_go_between(&errand))? {
        STARTED => return Ok(()),
        REFUSED | PENDING => "it ended at once".into(),
        number => Error::from_raw_os_error(number as i32).to_string(),
    };
    Err(Error::other(format!("cannot run {}: {cause}", file.display())))
}

fn adopts_orphans() -> bool {
    let mut is_subreaper: c_int = 0;
    // SAFETY: the kernel stores one integer.
    unsafe { libc::prctl(libc::PR_GET_CHILD_SUBREAPER, &mut is_subreaper) };
    is_subreaper != 0 || std::process::id() == 1
}

fn send_go_between(errand: &Errand) -> Result<u32> {
    let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / size_of::<u128>());
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end.cast();
    let flags = libc::CLONE_VM | if errand.stays { 0 } else { libc::CLONE_VFORK };
    // SAFETY: the stack is the child's alone. It borrows `errand` and this thread's variables until it has reported.
    let child = unsafe { libc::clone(go_between, top, flags, std::ptr::from_ref(errand).cast_mut().cast()) };
    if child < 0 {
        return Err(Error::last_os_error());
    }
    let mut status: c_int = -1;
    // SAFETY: the kernel stores one integer.
    let mut reap = |options: c_int| unsafe {
        libc::syscall(libc::SYS_wait4, child, &raw mut status, libc::__WALL | options, 0_usize)
    };
    if errand.stays {
        stack.leak();
        while errand.report.load(Acquire) == PENDING && reap(libc::WNOHANG) == 0 {
            futex::wait(&errand.report, PENDING, Duration::from_millis(1));
        }
        return Ok(errand.report.load(Acquire));
    }
    // Under Valgrind the go-between has only a copy of our memory.
    reap(0);
    Ok(if libc::WIFEXITED(status) { libc::WEXITSTATUS(status) as u32 } else { REFUSED })
}

/// It has its own descriptors and signal actions, but the program's memory, so it must not allocate.
extern "C" fn go_between(errand: *mut c_void) -> c_int {
    // SAFETY: see `send_go_between`. All else changes only this process. The last call cannot fail, and so
    // leaves the caller's `errno` alone.
    unsafe {
        let errand = &*errand.cast::<Errand>();
        let stays = errand.stays;
        // Ctrl-C is for the program alone.
        libc::setpgid(0, 0);
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, usize::from(stays));
        if let Some(cores) = origin::cores() {
            libc::sched_setaffinity(0, size_of_val(cores), cores);
        }
        close_all_but_standard_error();
        let (mut child, mut status, words) = (0, -1, errand.words.as_ptr());
        let report = match libc::posix_spawn(&mut child, *words, null(), null(), words.cast(), environ) {
            // The worker forks when it has the channel, and its first process ends.
            0 if libc::waitpid(child, &mut status, 0) == child && status == 0 => STARTED,
            0 => REFUSED,
            number => number as u32,
        };
        libc::close(libc::STDERR_FILENO);
        errand.report.store(report, Release);
        if stays && report == STARTED {
            libc::syscall(libc::SYS_wait4, -1_isize, 0_usize, 0_usize, null_mut::<libc::rusage>());
        }
        report as c_int
    }
}

/// # Safety
/// The process has its own table of descriptors.
unsafe fn close_all_but_standard_error() {
    // SAFETY: the caller's promise.
    unsafe {
        // Linux has this from 5.9 on.
        let is_done = libc::syscall(libc::SYS_close_range, 3, c_uint::MAX, 0) == 0;
        let limit = if is_done { 0 } else { libc::sysconf(libc::_SC_OPEN_MAX).min(1 << 20) as c_int };
        (0..2).chain(3..limit).for_each(|descriptor| _ = libc::close(descriptor));
    }
}
