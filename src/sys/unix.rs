//! Linux, Android and macOS.

use std::ffi::OsStr;
use std::fs::{DirBuilder, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::time::SystemTime;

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

pub fn require_trusted_folder(path: &Path) -> io::Result<()> {
    require_trusted(&path.metadata()?)
}

pub fn require_trusted_file(file: &File) -> io::Result<()> {
    require_trusted(&file.metadata()?)
}

/// Fails unless only this user or root can have written the file or folder.
fn require_trusted(metadata: &Metadata) -> io::Result<()> {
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

pub fn touch(path: &Path) -> io::Result<()> {
    open_without_waiting(path)?.set_modified(SystemTime::now())
}

/// A shell has taken its quotes off, so every character is meant.
pub fn path_in_variable(text: &OsStr) -> &OsStr {
    text
}

/// Unlike Rust's own id, this can be asked for in an exit hook.
pub fn thread_id() -> usize {
    // SAFETY: `pthread_self` has no preconditions.
    unsafe { libc::pthread_self() as usize }
}

/// Exit hooks and the driver's callbacks point into the library, so it must outlast its user's handle.
/// Here a flag in `build.rs` sees to that. macOS never unloads a library that has thread-local variables.
pub fn stay_loaded() {}

/// The C++ library allocates a thread's state at its first exception, and the loader aborts if that fails.
/// This always takes the loader's lock, so a thread that gets through it can load what a compiler needs.
pub fn prepare_thread_for_exceptions() {
    // SAFETY: the names are terminated, nothing is loaded, and the function takes no arguments.
    unsafe {
        let library = libc::dlopen(c"libstdc++.so.6".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        if !library.is_null() {
            let symbol = libc::dlsym(library, c"__cxa_get_globals".as_ptr());
            let state: Option<extern "C" fn() -> *mut libc::c_void> = std::mem::transmute(symbol);
            state.inspect(|state| _ = state());
            libc::dlclose(library);
        }
    }
}

pub fn at_exit(hook: extern "C" fn()) {
    // SAFETY: the library is never unloaded, so the hook stays valid.
    unsafe { libc::atexit(hook) };
}

/// Threads run on through the exit hooks.
pub fn other_threads_were_killed() -> bool {
    false
}
