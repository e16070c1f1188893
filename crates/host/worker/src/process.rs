//! Makes this process independent of the program in all but its end.

use std::ffi::c_int;
use std::fs::File;
use std::io::{Error, Result};
use std::os::fd::IntoRawFd;

use clBLAS::diag::profile::Profile;
use clblas_host_common::channel::{Channel, HEARTBEAT, Side};
use clblas_host_common::log;
use clblas_host_common::segment::Segment;
use clblas_host_common::signals::Signals;

/// A driver's compiler expects the usual stack of a main thread, whatever limit the program has set.
const STACK_BYTES: usize = 8 << 20;

pub fn thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(STACK_BYTES)
}

/// Returns in a new process. The end of the first tells the program that the mailbox has its second user.
pub fn detach(mailbox: c_int) -> Result<Channel> {
    let channel = Channel::new(Segment::attach(mailbox)?, Side::Worker)?;
    // This reads the library's settings, while warnings of bad ones can still be seen.
    let has_more_to_say = log::is_verbose() || !matches!(clBLAS::settings::current().profile, Profile::Off);
    // Otherwise a reader of the program's standard error would wait for us too.
    silence(if has_more_to_say { libc::STDOUT_FILENO } else { libc::STDERR_FILENO })?;
    // SAFETY: there is one thread, and the rest changes only settings of this process.
    unsafe {
        match libc::fork() {
            0 => {}
            -1 => return Err(Error::last_os_error()),
            _ => end(true),
        }
        Signals::numbers().for_each(|number| _ = libc::signal(number, libc::SIG_DFL));
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        // A driver's crash must leave no core file in the program's folder.
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
    }
    Signals::of([]).set_as_mask();
    channel.segment().keep_private();
    let mailbox = channel.segment().users();
    std::thread::Builder::new().spawn(move || {
        while mailbox.are_several() {
            std::thread::sleep(HEARTBEAT);
        }
        end(true)
    })?;
    Ok(channel)
}

/// At once: drivers' destructors would race with their threads.
pub fn end(is_success: bool) -> ! {
    // SAFETY: nothing of ours is buffered.
    unsafe { libc::_exit((!is_success).into()) }
}

/// Puts `/dev/null` on the descriptors up to `last`.
fn silence(last: c_int) -> Result<()> {
    let null = File::options().read(true).write(true).open("/dev/null")?.into_raw_fd();
    // SAFETY: no object owns these descriptors.
    (0..=last).for_each(|descriptor| _ = unsafe { libc::dup2(null, descriptor) });
    Ok(())
}
