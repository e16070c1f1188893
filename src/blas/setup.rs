//! The state behind `clblasSetup` and `clblasTeardown`: one flag, not a count.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::status::{clblasNotInitialized, refuse};
use crate::error::Result;
use crate::runtime;

static IS_SET_UP: AtomicBool = AtomicBool::new(false);

pub fn set_up() {
    IS_SET_UP.store(true, Relaxed);
}

/// Drops the devices' state whatever the flag says, because gemm and scal build it without Setup.
pub fn tear_down() {
    IS_SET_UP.store(false, Relaxed);
    release_resources();
}

pub fn release_resources() {
    runtime::teardown();
}

pub fn require() -> Result<()> {
    if !IS_SET_UP.load(Relaxed) {
        refuse!(clblasNotInitialized, "call clblasSetup first");
    }
    Ok(())
}
