//! Windows.

mod access;

use std::ffi::{OsStr, c_int};
use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::ptr::null_mut;
use std::time::SystemTime;

use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_WRITE_ATTRIBUTES, READ_CONTROL,
};
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
};
use windows_sys::Win32::System::Threading::GetCurrentThreadId;

pub use access::require_trusted_file;

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let (Some(parent), Some(name), false) = (path.parent(), path.file_name(), path.is_dir()) else {
        return Ok(());
    };
    fs::create_dir_all(parent)?;
    // The canonical form has no limit on its length.
    match access::create_private_folder(&parent.canonicalize()?.join(name)) {
        // Another process was quicker.
        Err(_) if path.is_dir() => Ok(()),
        outcome => outcome,
    }
}

/// It inherits what its folder allows, which `require_trusted_folder` has seen.
pub fn create_own_file(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

/// Pipes do not lie among files here.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub fn require_trusted_folder(path: &Path) -> io::Result<()> {
    let folder =
        File::options().access_mode(READ_CONTROL).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)?;
    require_trusted_file(&folder)
}

/// A handle for reading may not set a date.
pub fn touch(path: &Path) -> io::Result<()> {
    File::options().access_mode(FILE_WRITE_ATTRIBUTES).open(path)?.set_modified(SystemTime::now())
}

/// `set NAME="C:\a b" ` keeps the quotes and the blank, which are part of no path.
pub fn path_in_variable(text: &OsStr) -> &OsStr {
    text.to_str().map_or(text, |text| text.trim().trim_matches('"').as_ref())
}

pub fn thread_id() -> usize {
    // SAFETY: this has no preconditions.
    unsafe { GetCurrentThreadId() as usize }
}

pub fn stay_loaded() {
    let flags = GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
    // SAFETY: with these flags the name is any address in the module.
    unsafe { GetModuleHandleExW(flags, stay_loaded as *const u16, &mut null_mut()) };
}

pub fn at_exit(hook: extern "C" fn()) {
    unsafe extern "C" {
        safe fn atexit(hook: extern "C" fn()) -> c_int;
    }
    atexit(hook);
}

/// The hooks and destructors of a DLL run only after the process has ended its other threads.
pub fn other_threads_were_killed() -> bool {
    #[link(name = "ntdll", kind = "raw-dylib")]
    unsafe extern "system" {
        safe fn RtlDllShutdownInProgress() -> u8;
    }
    RtlDllShutdownInProgress() != 0
}

/// A thread has all that an exception needs from its start.
pub fn prepare_thread_for_exceptions() {}
