//! The vocabulary of BLAS: precisions, scalars, and views of the operands in a buffer.

mod matrix;
mod precision;
mod scalar;
mod stack;
mod style;
mod vector;
mod windows;

pub use matrix::{Matrix, MatrixLayout, Mirror, Triangle};
pub use precision::Precision;
pub use scalar::Scalar;
pub use stack::Stack;
pub use style::Style;
pub use vector::Vector;
pub use windows::{Axis, Planes, Windows};
