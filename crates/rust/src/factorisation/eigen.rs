use super::spectrum::Spectrum;
use super::{Owned, failure_of, singular, unconverged};
use crate::error::within;
use crate::lapack::{self, Job};
use crate::transfer::unfilled;
use crate::{AsMatrix, AsMatrixMut, FullPrecision, Matrix, Queue, Result, Triangle};

/// A = V diag(values) Vᴴ, for a Hermitian matrix.
///
/// ```
/// # use clblas::{Eigen, Matrix, upload};
/// # let queue = clblas::default_queue()?;
/// let a = upload(&queue, &[2.0f32, 1.0, 1.0, 2.0])?;
/// let eigen = Eigen::new(&queue, Matrix::row_major(&a, 2, 2).lower())?;
/// assert_eq!(format!("{:.3?}", eigen.values()), "[1.000, 3.000]");
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Debug)]
pub struct Eigen<T: FullPrecision> {
    spectrum: Spectrum<T>,
    vectors: Owned<T>,
}

impl<T: FullPrecision> Eigen<T> {
    /// Decomposes a copy of A, and waits for the queue. It may fail with
    /// [`NoConvergence`](crate::ErrorKind::NoConvergence). For the values alone, [`lapack::syevd`] is faster.
    pub fn new(queue: impl Queue, a: Triangle<&T>) -> Result<Self> {
        const NAME: &str = "Eigen::new";
        let mut values = within(NAME, || unfilled(queue.command_queue(), a.hermitian("A")?.order))?;
        let (mut vectors, copied) =
            Owned::copy_of(NAME, &queue, if a.is_lower() { a } else { a.adjoint() }.matrix())?;
        let run = |info: &mut _| {
            let mut a = vectors.view_mut().lower();
            lapack::syevd(queue.next_step(&copied), Job::ValuesAndVectors, &mut a, &mut values, info)
        };
        match failure_of(NAME, queue.command_queue(), run)? {
            None => Ok(Self { spectrum: Spectrum::new(queue.command_queue(), &values)?, vectors }),
            Some(_) => Err(unconverged(NAME)),
        }
    }

    /// Writes the X of A X = B. It fails with [`Singular`](crate::ErrorKind::Singular) if a value is exactly zero.
    pub fn solve<Q: Queue>(
        &self,
        queue: Q,
        b: impl AsMatrix<Element = T>,
        x: &mut impl AsMatrixMut<Element = T>,
    ) -> Result<Q::Output> {
        const NAME: &str = "Eigen::solve";
        match self.values().iter().position(|&value| value == T::Real::default()) {
            Some(index) => Err(singular(NAME, "eigenvalue", index)),
            None => self.spectrum.solve(NAME, queue, [self.vectors(); 2], (b.as_matrix(), x.as_matrix_mut())),
        }
    }

    /// The eigenvalues, in ascending order.
    pub fn values(&self) -> &[T::Real] {
        &self.spectrum.values
    }

    /// V, whose column i is the eigenvector of value i.
    pub fn vectors(&self) -> Matrix<&T> {
        self.vectors.view()
    }
}
