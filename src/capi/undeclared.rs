use std::ffi::c_int;

use super::export::*;
use super::transfer::fill_matrix;
use super::types::*;
use crate::blas;
use crate::blas::status::{clblasInvalidValue, refuse};
use crate::blas::transfer::Rectangle;

fill_matrix!(clblasFillMatrixAsync -> event);

/// Obsolete: no image is made, and the identifier is always 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clblasAddScratchImage(
    context: cl_context,
    width: usize,
    height: usize,
    status: *mut clblasStatus,
) -> cl_ulong {
    let outcome = guarded!(clblasAddScratchImage(context, width, height, status), blas::setup::require());
    // SAFETY: the caller's promise about pointers.
    unsafe { store(status, outcome) };
    0
}

/// Obsolete: there is never an image to remove.
#[unsafe(no_mangle)]
pub extern "C" fn clblasRemoveScratchImage(imageID: cl_ulong) -> clblasStatus {
    guarded!(clblasRemoveScratchImage(imageID), blas::setup::require())
}

/// Accepts the numbers of clBLAS's old kernel variants, and has no effect.
#[unsafe(no_mangle)]
pub extern "C" fn clblasSelectImplementation(implementation: c_int) -> clblasStatus {
    guarded!(
        clblasSelectImplementation(implementation),
        match implementation {
            0..=3 | 5..=8 | 10..=14 => Ok(()),
            _ => refuse!(clblasInvalidValue, "there is no implementation {implementation}"),
        }
    )
}
