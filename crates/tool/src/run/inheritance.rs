//! Hands the program what this process inherited, and Rust's runtime has changed before `main`: whether `SIGPIPE`
//! is ignored, and which of the standard descriptors are closed.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

static INHERITED: OnceLock<Inherited> = OnceLock::new();

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = note;

struct Inherited {
    on_broken_pipe: libc::sighandler_t,
    is_closed: [bool; 3],
}

extern "C" fn note() {
    // SAFETY: these only ask.
    INHERITED.get_or_init(|| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGPIPE, std::ptr::null(), &mut action);
        let is_closed = [0, 1, 2].map(|descriptor| libc::fcntl(descriptor, libc::F_GETFD) < 0);
        Inherited { on_broken_pipe: action.sa_sigaction, is_closed }
    });
}

pub fn pass_on(command: &mut Command) {
    let Some(Inherited { on_broken_pipe, is_closed }) = INHERITED.get() else { return };
    // SAFETY: both calls may be made between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGPIPE, *on_broken_pipe);
            (0..3)
                .filter(|&descriptor| is_closed[descriptor as usize])
                .for_each(|descriptor| _ = libc::close(descriptor));
            Ok(())
        })
    };
}
