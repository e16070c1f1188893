//! What was true when this library was loaded, before any constructor of the program could change it.

use std::ffi::{CStr, OsStr};
use std::io::{Error, Result};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::OnceLock;

static ORIGIN: OnceLock<Origin> = OnceLock::new();

struct Origin {
    /// The loader may know it by a path that is relative to the folder of that moment.
    library: Option<PathBuf>,
    /// OpenMP's runtimes go on to bind each of the program's threads to one of them.
    cores: Option<libc::cpu_set_t>,
}

pub fn note() {
    ORIGIN.get_or_init(|| Origin { library: library(), cores: allowed_cores() });
}

/// The worker is installed beside the library's real file.
pub fn worker() -> Result<PathBuf> {
    let library = ORIGIN.get().and_then(|origin| origin.library.as_ref());
    let library = library.ok_or_else(|| Error::other("the loader does not say where this library is"))?;
    Ok(library.canonicalize()?.with_file_name("clblas/host-worker"))
}

/// Those that the launcher gave the process.
pub fn cores() -> Option<&'static libc::cpu_set_t> {
    ORIGIN.get()?.cores.as_ref()
}

pub fn core_count() -> usize {
    // SAFETY: this only reads the set.
    cores().map_or(1, |cores| unsafe { libc::CPU_COUNT(cores) }.max(1) as usize)
}

fn library() -> Option<PathBuf> {
    // SAFETY: zeros are a `Dl_info`. On success its name is a C string.
    let name = unsafe {
        let mut found = std::mem::zeroed();
        (libc::dladdr((&raw const ORIGIN).cast(), &mut found) != 0)
            .then(|| CStr::from_ptr(found.dli_fname))?
    };
    std::path::absolute(OsStr::from_bytes(name.to_bytes())).ok()
}

fn allowed_cores() -> Option<libc::cpu_set_t> {
    // SAFETY: zeros are a set, and the size is its own.
    unsafe {
        let mut cores = std::mem::zeroed();
        (libc::sched_getaffinity(0, size_of_val(&cores), &mut cores) == 0).then_some(cores)
    }
}
