//! What the eigenvalues and the singular values share: a diagonal between two sets of orthonormal vectors.

use opencl3::command_queue::CommandQueue;
use opencl3::event::Event;
use opencl3::memory::Buffer;

use super::{Owned, one, require_system};
use crate::element::Number;
use crate::{Batch, FullPrecision, Matrix, Queue, Result, Side, download, gemm, trsm_batched, upload};

#[derive(Debug)]
pub struct Spectrum<T: FullPrecision> {
    pub values: Vec<T::Real>,
    /// The same as elements, on the device.
    diagonal: Buffer<T>,
}

impl<T: FullPrecision> Spectrum<T> {
    pub fn new(queue: &CommandQueue, values: &Buffer<T::Real>) -> Result<Self> {
        let values = download(queue, values)?;
        let elements: Vec<T> = values.iter().map(|value| T::from_real(value.value().re)).collect();
        Ok(Self { values, diagonal: upload(queue, &elements)? })
    }

    /// X = right D⁻¹ leftᴴ B, where D has a value for each column of `left` and `right`.
    pub fn solve<Q: Queue>(
        &self,
        routine: &str,
        queue: Q,
        [left, right]: [Matrix<&T>; 2],
        (b, mut x): (Matrix<&T>, Matrix<&mut T>),
    ) -> Result<Q::Output> {
        require_system(routine, [left.rows(), right.rows()], &b, &x)?;
        let (rank, zero) = (left.columns(), T::default());
        let mut work = Owned::unfilled(routine, queue.command_queue(), [rank.max(1), b.columns()])?;
        let steps = || {
            if rank == 0 {
                return gemm(queue, one::<T>(), right, work.view().block(..0, ..)?, zero, &mut x);
            }
            let projected =
                gemm(queue.first_step(), one::<T>(), left.adjoint(), b, zero, &mut work.view_mut())?;
            // Each row is divided by its value, as a triangle of order 1.
            let values = Batch::new(Matrix::column_major(&self.diagonal, 1, 1).lower(), 1, rank)?;
            let mut rows = Batch::new(work.view_mut().block(..1, ..)?, 1, rank)?;
            let divided: Event =
                trsm_batched(queue.next_step(&projected), Side::Left, one::<T>(), values, &mut rows)?;
            gemm(queue.next_step(&divided), one::<T>(), right, work.view(), zero, &mut x)
        };
        steps().map_err(|error| error.within(routine))
    }
}
