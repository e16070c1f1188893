//! The exported functions: C types in, a status out.
//!
//! Each family of routines is a macro that holds one ordinary function, followed by one line for
//! each symbol. The doc comments become those of the headers (`make headers`).
//!
//! # Safety
//! Every function asks the same of its caller. A handle is null or a live OpenCL object. A pointer
//! is null or has as many elements as the other arguments say.

#![allow(non_camel_case_types, non_upper_case_globals, clippy::missing_safety_doc)]

mod argument;
mod export;
mod guard;
mod types;

/// `clBLAS.h`
mod classic;
/// `clBLAS-ext.h`
mod extensions;
/// What clBLAS exports and no header declares.
mod undeclared;

pub use classic::*;
pub use extensions::*;
pub use types::*;
pub use undeclared::*;

pub use crate::blas::status::*;

/// The names that the family macros use, wherever they are expanded.
mod prelude {
    pub use std::ffi::c_int;

    pub(super) use super::export::*;
    pub use super::types::*;
    pub use crate::blas::gemm::Factors;
    pub use crate::blas::transfer::{Rectangle, Site};
    pub(crate) use crate::blas::{
        self, MatrixArgument as Mat, VectorArgument as Vect, level1, level2, level3, reduction,
    };
    pub use crate::cl::Route;
    pub use crate::model::{Mirror, Scalar};

    /// Makes a dense matrix of each (buffer, offset, leading dimension).
    pub fn dense<'a>(order: blas::Order) -> impl Fn((crate::cl::Mem<'a>, usize, usize)) -> Mat<'a> {
        move |(buffer, offset, ld)| Mat::dense(order, buffer, offset, ld)
    }
}
