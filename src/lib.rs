//! A drop-in replacement for clBLAS. `docs/internals/architecture.md` follows a call through the modules.
//!
//! The stable interface is the C one, in `include/`. Modules are public only for the tool and the tests.

// The crate's name gives the library its file name, `libclBLAS`.
#![allow(non_snake_case)]

mod blas;
pub mod capi;
pub mod cl;
mod combine;
pub mod device;
pub mod diag;
pub mod engines;
pub mod error;
pub mod kernel;
pub mod model;
pub mod ops;
pub mod runtime;
pub mod settings;
mod sys;
pub mod typed;
