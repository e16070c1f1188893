//! The routines in the caller's terms: argument checks, then views for `ops`.
//!
//! Row-major order ends here. It becomes a transposed view after the checks, so that an error names
//! the operand as the caller knows it.

#![expect(clippy::too_many_arguments, reason = "these are BLAS's own argument lists")]

pub mod allocation;
pub mod batch;
mod checks;
pub mod convolution;
pub mod elementwise;
pub mod fill;
mod flags;
pub mod gemm;
pub mod level1;
pub mod level2;
pub mod level3;
mod matrix;
mod operand;
pub mod reduction;
mod request;
pub mod setup;
pub mod solvers;
mod stack;
pub mod status;
pub mod transfer;
mod vector;

pub use flags::{Diagonal, Job, KernelMode, Order, Side, Transpose};
pub use matrix::{MatrixArgument, Storage};
pub use request::{Completion, Request, WaitList};
pub use stack::{Matrices, StackArgument, Vectors};
pub use vector::VectorArgument;

#[cfg(test)]
mod tests;
