//! Starts the worker so that the program cannot tell: no `SIGCHLD`, nothing for `wait`, and no fork handlers.
//!
//! A child that is cloned without an exit signal is hidden from `wait`, but only until it executes a program. So
//! such a go-between starts the worker and ends, and the worker is an orphan. If a process of the program might adopt
//! that orphan, the go-between stays and is the worker's parent instead.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::io::{Error, Result};
use std::os::unix::ffi::OsStringExt;
use std::ptr::null;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::Duration;

use clblas_host_common::futex;
use clblas_host_common::signals::Signals;
use libc::pid_t;

use super::{family, vigil};
use crate::origin;

const STACK_BYTES: usize = 64 << 10;

const PAUSE: Duration = Duration::from_millis(1);
/// A worker that is stuck in its driver may outlast even `SIGKILL`.
const MOST_PAUSES_FOR_AN_END: usize = 5000;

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
    /// It outlives the errand.
    dismissal: &'static AtomicU32,
}

/// One that has stayed. Dropping this ends it and the worker, and reaps both.
pub struct GoBetween {
    id: pid_t,
    dismissal: &'static AtomicU32,
}

/// Returns when the worker has its end of the channel.
pub fn spawn(arguments: [String; 3]) -> Result<Option<GoBetween>> {
    let file = origin::worker()?;
    let words =
        [file.clone().into_os_string().into_vec()].into_iter().chain(arguments.map(String::into_bytes));
    let words = words.map(CString::new).collect::<std::result::Result<Vec<_>, _>>()?;
    let words = words.iter().map(|word| word.as_ptr()).chain([null()]).collect();
    // Valgrind ends a program that shares its memory with another process.
    let stays = family::program_may_adopt()
        && !family::has_loaded(std::process::id(), "/vgpreload_core").unwrap_or(false);
    let errand = Errand { words, stays, report: PENDING.into(), dismissal: Box::leak(Box::default()) };
    // The go-between shares our memory, so none of the program's handlers may run in it.
    let (report, go_between) = Signals::all().blocked_during(|| send_go_between(&errand))?;
    let cause = match report {
        STARTED => return Ok(go_between),
        REFUSED | PENDING => "it ended at once".into(),
        number => Error::from_raw_os_error(number as i32).to_string(),
    };
    Err(Error::other(format!("cannot run {}: {cause}", file.display())))
}

fn send_go_between(errand: &Errand) -> Result<(u32, Option<GoBetween>)> {
    let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / size_of::<u128>());
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end.cast();
    let flags = libc::CLONE_VM | if errand.stays { 0 } else { libc::CLONE_VFORK };
    // SAFETY: the stack is the child's alone. It borrows `errand` and this thread's variables until it has reported.
    let id = unsafe { libc::clone(go_between, top, flags, std::ptr::from_ref(errand).cast_mut().cast()) };
    if id < 0 {
        return Err(Error::last_os_error());
    }
    if errand.stays {
        stack.leak();
        while errand.report.load(Acquire) == PENDING && reap(id, libc::WNOHANG).is_none() {
            futex::wait(&errand.report, PENDING, PAUSE);
        }
        return Ok((errand.report.load(Acquire), Some(GoBetween { id, dismissal: errand.dismissal })));
    }
    // Under Valgrind the go-between has only a copy of our memory.
    Ok((reap(id, 0).unwrap_or(REFUSED), None))
}

impl Drop for GoBetween {
    fn drop(&mut self) {
        self.dismissal.store(1, Release);
        futex::wake(self.dismissal, 1);
        for _ in (0..MOST_PAUSES_FOR_AN_END).take_while(|_| reap(self.id, libc::WNOHANG).is_none()) {
            std::thread::sleep(PAUSE);
        }
    }
}

/// A go-between's report, unless it is still running.
fn reap(id: pid_t, options: c_int) -> Option<u32> {
    let mut status: c_int = -1;
    // SAFETY: the kernel stores one integer. With `__WCLONE` it passes over the program's own children.
    let found =
        unsafe { libc::syscall(libc::SYS_wait4, id, &raw mut status, libc::__WCLONE | options, 0_usize) };
    (found != 0).then(|| if libc::WIFEXITED(status) { libc::WEXITSTATUS(status) as u32 } else { REFUSED })
}

/// It has its own descriptors and signal actions, but the program's memory, so it must not allocate.
extern "C" fn go_between(errand: *mut c_void) -> c_int {
    // SAFETY: see `send_go_between`. All else changes only this process.
    unsafe {
        let errand = errand.cast::<Errand>();
        let Errand { stays, dismissal, .. } = *errand;
        let program = libc::getppid();
        // Ctrl-C is for the program alone.
        libc::setpgid(0, 0);
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, usize::from(stays));
        if let Some(cores) = origin::cores() {
            libc::sched_setaffinity(0, size_of_val(cores), cores);
        }
        close_all_but_standard_error();
        let started = start_worker((*errand).words.as_ptr());
        let report = started.err().unwrap_or(STARTED);
        libc::close(libc::STDERR_FILENO);
        (*errand).report.store(report, Release);
        if stays && let Ok(group) = started {
            vigil::keep(program, group, dismissal);
        }
        report as c_int
    }
}

/// Gives the worker's process group, or else what to report.
///
/// # Safety
/// `words` are an [`Errand`]'s.
unsafe fn start_worker(words: *const *const c_char) -> std::result::Result<pid_t, u32> {
    // SAFETY: the caller's promise. The attributes are initialised first, and own nothing.
    unsafe {
        let (mut child, mut status, mut attributes) = (0, -1, std::mem::zeroed());
        libc::posix_spawnattr_init(&mut attributes);
        libc::posix_spawnattr_setflags(&mut attributes, libc::POSIX_SPAWN_SETPGROUP as _);
        match libc::posix_spawn(&mut child, *words, null(), &attributes, words.cast(), environ) {
            // The worker forks when it has the channel, and its first process ends.
            0 if libc::waitpid(child, &mut status, 0) == child && status == 0 => Ok(child),
            0 => Err(REFUSED),
            number => Err(number as u32),
        }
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
