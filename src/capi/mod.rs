//! The exported functions: C types in, a status out.
//!
//! [`routines`] come from the table of routines, and the few other functions are written out here. The doc
//! comments become those of the headers (`make headers`).
//!
//! # Safety
//! Every function asks the same of its caller. A handle is null or a live OpenCL object. A pointer
//! is null or has as many elements as the other arguments say.

#![allow(non_camel_case_types, non_upper_case_globals, clippy::missing_safety_doc)]

// What the exported functions are made of.
mod argument;
mod batch;
mod export;
mod guard;
mod types;

// The exported functions.
mod allocation;
mod errors;
mod library;
mod resources;
mod routines;
mod transfer;
/// What clBLAS exports and no header declares.
mod undeclared;

pub use allocation::*;
pub use errors::*;
pub use library::*;
pub use resources::*;
pub use routines::*;
pub use transfer::*;
pub use types::*;
pub use undeclared::*;

pub use crate::blas::status::*;
