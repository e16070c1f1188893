//! To print a report the tool must outlive the program, so it stays as its parent. Others then take it for the
//! program: it passes their signals on, and it stops and ends as the program does.

use std::ffi::c_int;
use std::io::{Error, Read, Result, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};

use clblas_host_common::signals::Signals;
use libc::pid_t;

/// Runs the program to its end. From here on all signals are blocked.
pub fn supervise(command: &mut Command) -> Result<ExitStatus> {
    let mask = Signals::all().block();
    // SAFETY: the closure makes only calls that are allowed between `fork` and `exec`.
    unsafe {
        // If it were ignored, the program's status would be lost.
        let on_child = libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        command.pre_exec(move || {
            // SIGKILL is the one that cannot be passed on.
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as usize);
            libc::signal(libc::SIGCHLD, on_child);
            mask.set_as_mask();
            Ok(())
        });
    }
    let program = command.spawn()?.id() as pid_t;
    // A pipe must close when the program closes it.
    for descriptor in [libc::STDIN_FILENO, libc::STDOUT_FILENO] {
        // SAFETY: nothing here uses it again.
        unsafe { libc::close(descriptor) };
    }
    let witness = Witness::start().ok();
    // A shell expects us to stop with the program, but whoever stops the program alone would not wake us.
    let (mut stop_request, mut has_stopped) = (None, false);
    loop {
        let (signal, sender) = Signals::all().wait();
        if signal == libc::SIGCHLD {
            match change_of(program) {
                Some(status) if status.code().or(status.signal()).is_some() => return Ok(status),
                Some(status) => has_stopped = !status.continued(),
                None => {}
            }
        } else if !witness.as_ref().is_some_and(|witness| witness.has_seen(signal)) && sender != program {
            // SAFETY: the program has not been reaped, so the number is still its own.
            unsafe { libc::kill(program, signal) };
        }
        if [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU].contains(&signal) {
            stop_request = Some(signal);
        }
        if let Some(signal) = stop_request.take_if(|_| has_stopped) {
            suffer(signal);
            has_stopped = false;
        }
    }
}

/// Ends by the program's signal if it had one, so that a shell which sees `SIGINT` stops its loop.
pub fn end_as(status: ExitStatus) -> ExitCode {
    if let Some(signal) = status.signal() {
        // SAFETY: this only keeps us from writing a core file over the program's.
        unsafe { libc::prctl(libc::PR_SET_DUMPABLE, 0_usize) };
        suffer(signal);
    }
    ExitCode::from(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}

/// Whether the program has stopped, continued or ended.
fn change_of(program: pid_t) -> Option<ExitStatus> {
    let mut status = 0;
    // SAFETY: the kernel stores one integer.
    let changed =
        unsafe { libc::waitpid(program, &mut status, libc::WNOHANG | libc::WUNTRACED | libc::WCONTINUED) };
    (changed == program).then(|| ExitStatus::from_raw(status))
}

/// Takes the signal's default action.
fn suffer(signal: c_int) {
    // SAFETY: this process has no handler that it needs.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
    Signals::of(Signals::numbers().filter(|&other| other != signal)).set_as_mask();
    Signals::all().block();
}

/// A signal to the whole process group, as from a terminal, reaches the program by itself and must not come twice.
/// Nothing in a signal says so, but an idle process in the group gets it too. Linux signals the newest member first.
struct Witness {
    process: pid_t,
    line: UnixStream,
}

impl Witness {
    fn start() -> Result<Self> {
        let (line, mut far_end) = UnixStream::pair()?;
        // SAFETY: this process has one thread, and the child never returns.
        unsafe {
            match libc::fork() {
                -1 => Err(Error::last_os_error()),
                0 => {
                    drop(line);
                    // So that `killall clblas` is passed on.
                    libc::prctl(libc::PR_SET_NAME, c"signal-witness".as_ptr());
                    let mut signal = [0];
                    while far_end.read_exact(&mut signal).is_ok() {
                        _ = far_end.write_all(&[Signals::only(signal[0].into()).take_pending().into()]);
                    }
                    libc::_exit(0)
                }
                process => Ok(Self { process, line }),
            }
        }
    }

    fn has_seen(&self, signal: c_int) -> bool {
        let (mut line, mut answer) = (&self.line, [0]);
        line.write_all(&[signal as u8]).and_then(|()| line.read_exact(&mut answer)).is_ok() && answer == [1]
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        // SAFETY: it is our child, and has not been reaped.
        unsafe {
            libc::kill(self.process, libc::SIGKILL);
            libc::waitpid(self.process, std::ptr::null_mut(), 0);
        }
    }
}
