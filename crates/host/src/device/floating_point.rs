//! Keeps a driver from the program's floating-point traps, and the program from the flags that a driver's
//! compiler raises. NumPy would take them for the product's.

use std::ffi::c_int;

/// Room for a `fenv_t`.
type Environment = [u64; 8];

unsafe extern "C" {
    safe fn fegetenv(environment: &mut Environment) -> c_int;
    fn fesetenv(environment: *const Environment) -> c_int;
}

const FE_DFL_ENV: *const Environment = std::ptr::without_provenance(usize::MAX);

/// The program's state, which is put back when this is dropped.
pub struct FloatingPoint(Environment);

impl FloatingPoint {
    pub fn reset() -> Self {
        let mut saved = Environment::default();
        fegetenv(&mut saved);
        // SAFETY: this is the state that Rust assumes.
        unsafe { fesetenv(FE_DFL_ENV) };
        Self(saved)
    }
}

impl Drop for FloatingPoint {
    fn drop(&mut self) {
        // SAFETY: it came from `fegetenv`.
        unsafe { fesetenv(&self.0) };
    }
}
