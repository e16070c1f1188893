//! The vocabulary of BLAS: precisions, scalars, and views of the operands in a buffer.

mod choice;
mod matrix;
mod precision;
mod scalar;
mod vector;

pub use choice::{Engine, Style};
pub use matrix::{Matrix, Mirror, Triangle};
pub use precision::Precision;
pub use scalar::Scalar;
pub use vector::Vector;
