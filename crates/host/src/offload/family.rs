//! Who would get this process's orphans. An adopter gets `SIGCHLD` for them, and `wait` reports them, however they
//! were hidden from their first parent.

use std::ffi::c_int;
use std::fs::File;
use std::io::{BufRead, BufReader, Result};
use std::os::unix::process::parent_id;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// The first process that adopted orphans when it forked, or 0. Its descendants inherit this.
static FORKING_ADOPTER: AtomicU32 = AtomicU32::new(0);

/// A child cannot ask whether its ancestors adopt, so they tell it.
pub fn note_before_fork() {
    if FORKING_ADOPTER.load(Relaxed) == 0 && adopts_orphans() {
        FORKING_ADOPTER.store(std::process::id(), Relaxed);
    }
}

pub fn was_forked_from_an_adopter() -> bool {
    ![0, std::process::id()].contains(&FORKING_ADOPTER.load(Relaxed))
}

/// A parent that has this library is a part of the program, and it or one of its ancestors may adopt.
pub fn program_may_adopt() -> bool {
    adopts_orphans()
        || was_forked_from_an_adopter()
        || has_loaded(parent_id(), "/libclBLAS-host.so").unwrap_or(true)
}

/// `name` is a part of a library's path.
pub fn has_loaded(process: u32, name: &str) -> Result<bool> {
    for line in BufReader::new(File::open(format!("/proc/{process}/maps"))?).split(b'\n') {
        if String::from_utf8_lossy(&line?).contains(name) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The first process of a container does.
fn adopts_orphans() -> bool {
    let mut is_subreaper: c_int = 0;
    // SAFETY: the kernel stores one integer.
    unsafe { libc::prctl(libc::PR_GET_CHILD_SUBREAPER, &mut is_subreaper) };
    is_subreaper != 0 || std::process::id() == 1
}
