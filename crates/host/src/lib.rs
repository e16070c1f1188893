//! Gives a program's large calls of the BLAS and of LAPACK to OpenCL devices, and all others to the library that the
//! loader bound it to. It computes nothing, and no driver is ever loaded here. `docs/reference/offloading.md` is its manual.
//!
//! [`binding`] leads each library's functions through the doors of `doors.c`. [`blas`] and [`lapack`] read the calls,
//! and [`offload`] decides where each runs and talks to the worker process. [`manners`] keeps the calling thread as it was.

#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

mod binding;
mod blas;
mod lapack;
mod manners;
mod offload;
mod orders;
mod origin;
mod words;

use std::panic::catch_unwind;

use binding::Host;
use words::Arguments;

/// `module` is an address in one that is about to be initialised.
#[unsafe(no_mangle)]
extern "C" fn clblas_host_loaded(module: usize) {
    manners::keeping_errno(|| {
        _ = catch_unwind(|| {
            origin::note();
            binding::divert_new_modules(module);
        })
    });
}

#[unsafe(no_mangle)]
extern "C" fn clblas_host_locate(address: usize, info: &mut libc::Dl_info) -> std::ffi::c_int {
    binding::locate(address, info).into()
}

#[unsafe(no_mangle)]
extern "C" fn clblas_host_start() {
    offload::watch_for_forks();
}

#[unsafe(no_mangle)]
extern "C" fn clblas_host_finish() {
    manners::visit(|| _ = catch_unwind(offload::dismiss_worker));
}

/// The program's error handler may throw through this, and a cancellation may unwind it at any instruction. So it
/// owns nothing that must be dropped.
///
/// # Safety
/// `arguments` are what its library asks of a caller of the function behind `door`.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn clblas_host_enter(door: usize, arguments: &Arguments) {
    // SAFETY: the caller's promise.
    unsafe {
        match &binding::behind(door).host {
            Host::Blas(host) => blas::enter(host, arguments),
            Host::Lapack(host) => lapack::enter(host, arguments),
        }
    }
}
