//! Linux, Android and macOS.

use std::ffi::{CStr, OsStr, c_void};
use std::fs::Permissions;
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

pub const OPENBLAS_FILES: &[&str] = &[if IS_MACOS { "libopenblas.0.dylib" } else { "libopenblas.so.0" }];
pub const CLBLAST_FILES: &[&str] = &[if IS_MACOS { "libclblast.1.dylib" } else { "libclblast.so.1" }];
pub const CUDA_FILES: &[&str] = &["libcuda.so.1"];
pub const CUBLAS_FILES: &[&str] = &[
    "libcublas.so.13",
    "libcublas.so.12",
    "/usr/local/cuda/lib64/libcublas.so.13",
    "/usr/local/cuda/lib64/libcublas.so.12",
];
pub const CUSOLVER_FILES: &[&str] = &[
    "libcusolver.so.12",
    "libcusolver.so.11",
    "/usr/local/cuda/lib64/libcusolver.so.12",
    "/usr/local/cuda/lib64/libcusolver.so.11",
];

pub const CPU_DRIVER: &str = "PoCL for the CPU (pocl-opencl-icd on Debian and Ubuntu)";

const IS_MACOS: bool = cfg!(target_os = "macos");

/// Lets `clblas bench | head` end quietly, where Rust would panic.
pub fn end_on_a_closed_pipe() {
    // SAFETY: this restores the default.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}

/// Has the allocator keep what is freed. Otherwise each large array is mapped afresh, and page faults
/// take longer than the checks.
pub fn keep_freed_memory() {
    #[cfg(target_env = "gnu")]
    for (option, value) in [(libc::M_MMAP_MAX, 0), (libc::M_TRIM_THRESHOLD, -1), (libc::M_TOP_PAD, 64 << 20)]
    {
        // SAFETY: these only change where later allocations come from.
        unsafe { libc::mallopt(option, value) };
    }
}

/// The file from which the code at `address` was loaded.
pub fn file_of(address: *const c_void) -> Option<PathBuf> {
    let mut found = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` only compares the address. On success it fills `found`, whose name is a C string.
    let name = unsafe {
        (libc::dladdr(address, found.as_mut_ptr()) != 0)
            .then(|| CStr::from_ptr(found.assume_init().dli_fname))?
    };
    Some(OsStr::from_bytes(name.to_bytes()).into())
}

/// For a file that its owner writes and everyone reads.
pub fn public_permissions() -> Option<Permissions> {
    Some(Permissions::from_mode(0o644))
}
