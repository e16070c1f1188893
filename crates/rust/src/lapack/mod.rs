//! The routines of LAPACK, which work in place and only enqueue.
//!
//! [`Lu`](crate::Lu) and the other factorisations are easier to use. Take these routines for batches, to save a
//! copy of the matrix, or to keep the host from waiting.
//!
//! Results are LAPACK's. Pivots count from 1, and Q is stored as reflectors. A failure that lies in a matrix's
//! values is **not** an `Err`, because it is found on the device: it is a positive number in `info`, which has one
//! element for each matrix. The other outputs are then unspecified, unless the routine says otherwise.
//!
//! The elements of a vector must be adjacent, and factors cannot be conjugated.
//!
//! ```
//! # use clblas::{Batch, Matrix, download, lapack, upload, zeros};
//! # let queue = clblas::default_queue()?;
//! let (mut matrices, mut info) = (upload(&queue, &[4.0f32, 2.0, 0.0, 10.0, 1.0, 2.0, 0.0, 1.0])?, zeros(&queue, 2)?);
//! let mut batch = Batch::new(Matrix::column_major(&mut matrices, 2, 2).lower(), 4, 2)?;
//! lapack::potrf_batched(&queue, &mut batch, &mut info)?;
//! assert_eq!(download(&queue, &matrices)?[..4], [2.0, 1.0, 0.0, 3.0]);
//! // The second matrix is not positive definite.
//! assert_eq!(download(&queue, &info)?, [0, 2]);
//! # Ok::<(), clblas::Error>(())
//! ```

mod cholesky;
mod inverse;
mod lu;
mod qr;
mod spectral;

pub use cholesky::*;
use clBLAS::blas::{StackArgument, Transpose, Vectors};
pub use inverse::*;
pub use lu::*;
pub use qr::*;
pub use spectral::*;

use crate::error::Step;
use crate::{Element, Vector};

/// Which form of a factored matrix a routine uses. A view cannot say this, because the transpose of the factors is
/// not the factors of the transpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// The matrix itself.
    Plain,
    /// Its transpose.
    Transpose,
    /// Its conjugate transpose.
    Adjoint,
}

impl Op {
    fn flag<T: Element>(self) -> Transpose {
        Transpose {
            transposes: self != Self::Plain,
            conjugates: self == Self::Adjoint && T::PRECISION.is_complex(),
        }
    }
}

/// An operand with one integer for each of `count` matrices.
fn statuses<R>(name: &str, vector: &Vector<R>, count: usize) -> Step<Vectors<'static>> {
    Ok(StackArgument::new(vector.array(name, count)?, 1, count))
}

fn array<R>(name: &str, vector: &Vector<R>, len: usize) -> Step<Vectors<'static>> {
    vector.array(name, len).map(StackArgument::single)
}
