#![doc = include_str!("manual.md")]
#![warn(missing_docs)]
#![allow(
    private_bounds,
    reason = "a private supertrait seals a trait, and keeps the library's types from users"
)]

mod blas;
mod buffer;
mod call;
mod element;
mod error;
mod factorisation;
pub mod lapack;
mod memory;
mod queue;
mod transfer;
mod view;

pub use blas::*;
pub use buffer::{DeviceBuffer, ForeignBuffer, Origin, at};
pub use element::{Element, FullPrecision, Plain, Real, Scalar};
pub use error::{Error, ErrorKind, Result};
pub use factorisation::{Cholesky, Eigen, Lu, Qr, Svd};
pub use queue::{After, Queue, after, default_queue, release_resources};
pub use transfer::{download, download_matrix, download_triangle, fetch, overwrite, upload, zeros};
pub use view::{
    AsMatrix, AsMatrixMut, AsVector, AsVectorMut, Band, Banded, Batch, Dense, List, Matrix, Packed, Triangle,
    Vector,
};
pub use {half, num_complex, opencl3};
