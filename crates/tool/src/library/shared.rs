//! Libraries loaded at run time.

use std::ffi::c_void;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::sys;

/// Never unloaded, because BLAS libraries leave threads and exit hooks behind.
#[derive(Clone)]
pub struct Shared(&'static libloading::Library);

impl Shared {
    /// Loads the first of `paths` that can be loaded.
    pub fn open(paths: &[&str]) -> Result<Self> {
        let mut first_error = None;
        for path in paths {
            // SAFETY: loading runs the library's initialisers, which is what naming it as a peer asks for.
            match unsafe { libloading::Library::new(*path) } {
                Ok(library) => return Ok(Self(Box::leak(Box::new(library)))),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        Err(first_error.map_or(anyhow!("no path was given"), Into::into))
    }

    /// # Safety
    /// `F` is the symbol's type.
    pub unsafe fn get<F: Copy>(&self, symbol: &str) -> Result<F> {
        // SAFETY: the caller vouches for the type, and the library stays loaded.
        Ok(*unsafe { self.0.get::<F>(symbol.as_bytes()) }?)
    }

    pub fn address(&self, symbol: &str) -> Option<*const c_void> {
        // SAFETY: every symbol is an address.
        unsafe { self.get(symbol) }.ok()
    }

    /// The file that holds `symbol`, with links followed.
    pub fn file_of(&self, symbol: &str) -> Option<PathBuf> {
        sys::file_of(self.address(symbol)?)?.canonicalize().ok()
    }
}
