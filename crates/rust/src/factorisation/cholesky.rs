use super::{Owned, failure_of, solve_in_copy};
use crate::error::within;
use crate::{AsMatrix, AsMatrixMut, Error, ErrorKind, FullPrecision, Queue, Result, Triangle, lapack};

/// A = L Lᴴ, for a Hermitian matrix that is positive definite.
///
/// ```
/// # use clblas::{Cholesky, Matrix, download, upload};
/// # let queue = clblas::default_queue()?;
/// let (a, mut b) = (upload(&queue, &[4.0f32, 2.0, 2.0, 5.0])?, upload(&queue, &[8.0f32, 12.0])?);
/// let cholesky = Cholesky::new(&queue, Matrix::row_major(&a, 2, 2).lower())?;
/// cholesky.solve_in_place(&queue, &mut b)?;
/// assert_eq!(download(&queue, &b)?, [1.0, 2.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Debug)]
pub struct Cholesky<T> {
    factor: Owned<T>,
}

impl<T: FullPrecision> Cholesky<T> {
    /// Factors a copy of A, and waits for the queue. It may fail with [`ErrorKind::NotPositiveDefinite`].
    pub fn new(queue: impl Queue, a: Triangle<&T>) -> Result<Self> {
        const NAME: &str = "Cholesky::new";
        within(NAME, || a.hermitian("A"))?;
        let (mut factor, copied) =
            Owned::copy_of(NAME, &queue, if a.is_lower() { a } else { a.adjoint() }.matrix())?;
        let run =
            |info: &mut _| lapack::potrf(queue.next_step(&copied), &mut factor.view_mut().lower(), info);
        match failure_of(NAME, queue.command_queue(), run)? {
            None => Ok(Self { factor }),
            Some(order) => Err(Error::numerical(
                ErrorKind::NotPositiveDefinite { order },
                format!("{NAME}: the leading block of order {order} is not positive definite"),
            )),
        }
    }

    /// Writes the X of A X = B.
    pub fn solve<Q: Queue>(
        &self,
        queue: Q,
        b: impl AsMatrix<Element = T>,
        x: &mut impl AsMatrixMut<Element = T>,
    ) -> Result<Q::Output> {
        let sides = (b.as_matrix(), x.as_matrix_mut());
        solve_in_copy("Cholesky::solve", queue, self.factor.shape, sides, |queue, b| {
            self.solve_in_place(queue, b)
        })
    }

    /// Replaces B with the X of A X = B.
    pub fn solve_in_place<Q: Queue>(
        &self,
        queue: Q,
        b: &mut impl AsMatrixMut<Element = T>,
    ) -> Result<Q::Output> {
        lapack::potrs(queue, self.l(), b)
    }

    /// The factor L.
    pub fn l(&self) -> Triangle<&T> {
        self.factor.view().lower()
    }
}
