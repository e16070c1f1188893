//! Lines on standard error, as `CLBLAS_LOG` allows.

use std::fmt::Display;

use crate::signals::Signals;
use crate::words::word;

pub fn warn(message: impl Display) {
    if word("CLBLAS_LOG").as_deref() != Some("off") {
        print(message);
    }
}

pub fn inform(message: impl Display) {
    if is_verbose() {
        print(message);
    }
}

pub fn trace(message: impl Display) {
    if word("CLBLAS_LOG").as_deref() == Some("trace") {
        print(message);
    }
}

pub fn is_verbose() -> bool {
    matches!(word("CLBLAS_LOG").as_deref(), Some("info" | "trace"))
}

fn print(message: impl Display) {
    let line = format!("clBLAS host: {message}\n");
    // A line of ours into a closed pipe must not end the program.
    let broken_pipe = Signals::only(libc::SIGPIPE);
    broken_pipe.blocked_during(|| {
        // In one piece, since ranks share the stream, and without Rust's lock, which a fork could leave held.
        // SAFETY: the length is the line's.
        let written = unsafe { libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len()) };
        if written < 0 && std::io::Error::last_os_error().raw_os_error() == Some(libc::EPIPE) {
            broken_pipe.take_pending();
        }
    });
}
