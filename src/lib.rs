//! A drop-in replacement for clBLAS. `docs/internals/architecture.md` follows a call through the modules.
//!
//! Its interface is the C one, in `include/`. Rust programs use the crate `clblas`, in `crates/rust`.

// The crate's name gives the library its file name, `libclBLAS`.
#![allow(non_snake_case)]
#![cfg_attr(
    not(feature = "internals"),
    allow(dead_code, unused_imports, reason = "the other crates use them")
)]

pub mod capi;
mod combine;
mod sys;

cfg_if::cfg_if! {
    if #[cfg(feature = "internals")] {
        pub mod blas;
        pub mod cl;
        pub mod device;
        pub mod diag;
        pub mod engines;
        pub mod error;
        pub mod kernel;
        pub mod model;
        pub mod ops;
        pub mod runtime;
        pub mod settings;
        pub mod typed;
    } else {
        mod blas;
        mod cl;
        mod device;
        mod diag;
        mod engines;
        mod error;
        mod kernel;
        mod model;
        mod ops;
        mod runtime;
        mod settings;
        mod typed;
    }
}
