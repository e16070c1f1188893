//! All that only Unix has.

use std::fs::{DirBuilder, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Makes a file that does not exist yet, and that no other user can write.
pub fn create_own_file(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o644).open(path)
}

/// Does not hang if the path names a pipe.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

/// Fails unless only this user or root can have written the file or folder.
pub fn require_trusted(metadata: &Metadata) -> io::Result<()> {
    // SAFETY: `geteuid` has no preconditions.
    let user = unsafe { libc::geteuid() };
    if ![user, 0].contains(&metadata.uid()) {
        Err(io::Error::other("it belongs to another user"))
    } else if metadata.mode() & 0o022 != 0 {
        Err(io::Error::other("other users can write to it (chmod go-w mends that)"))
    } else {
        Ok(())
    }
}

/// Unlike Rust's own id, this can be asked for in an exit hook.
pub fn thread_id() -> usize {
    // SAFETY: `pthread_self` has no preconditions.
    unsafe { libc::pthread_self() as usize }
}

pub fn at_exit(hook: extern "C" fn()) {
    // SAFETY: the library is never unloaded, so the hook stays valid.
    unsafe { libc::atexit(hook) };
}
