//! The routines. `build.rs` writes one plain function for each symbol from `crates/routines/routines.toml`, into
//! `exports.rs` in cargo's build folder. These are the names that the functions and the rows use.

use std::ffi::c_int;

use super::argument::{AnyTranspose, Argument, Scratch};
use super::batch::batch_entries;
use super::export::run_routine;
use super::guard::{guard, trace};
use super::types::*;
use crate::blas::convolution::Geometry;
use crate::blas::gemm::Factors;
use crate::blas::{self, MatrixArgument, StackArgument, VectorArgument};
use crate::diag::log;
use crate::model::{Mirror, Precision, Scalar};
use crate::ops::Extreme;

include!(concat!(env!("OUT_DIR"), "/exports.rs"));
