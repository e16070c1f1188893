//! What the library holds between calls

use super::export::*;
use crate::blas;

/// Does all that clblasTeardown does, but does not undo clblasSetup. So it is safe beside code that
/// goes on calling routines, which then only have their kernels loaded again.
#[unsafe(no_mangle)]
pub extern "C" fn clblasReleaseResources() {
    guarded!(clblasReleaseResources(), {
        blas::setup::release_resources();
        Ok(())
    });
}
