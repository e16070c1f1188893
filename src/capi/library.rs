//! The library as a whole

use super::export::*;
use super::types::*;
use crate::blas;

/// Stores the version of the interface, which is that of clBLAS.version.h. Any pointer may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clblasGetVersion(
    major: *mut cl_uint,
    minor: *mut cl_uint,
    patch: *mut cl_uint,
) -> clblasStatus {
    guarded!(clblasGetVersion(major, minor, patch), {
        for (place, number) in [(major, 2), (minor, 12), (patch, 0)] {
            // SAFETY: the caller's promise about pointers.
            unsafe { store(place, number) };
        }
        Ok(())
    })
}

/// Makes the library ready. It is cheap, and calling it again changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn clblasSetup() -> clblasStatus {
    guarded!(clblasSetup(), {
        blas::setup::set_up();
        Ok(())
    })
}

/// Releases every program, buffer and context that the library holds, and undoes any number of
/// calls of clblasSetup. Work that is already queued still completes.
#[unsafe(no_mangle)]
pub extern "C" fn clblasTeardown() {
    guarded!(clblasTeardown(), {
        blas::setup::tear_down();
        Ok(())
    });
}
