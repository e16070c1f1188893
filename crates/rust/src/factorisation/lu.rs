use opencl3::memory::Buffer;

use super::{Owned, failure_of, singular, solve_in_copy};
use crate::error::within;
use crate::lapack::{self, Op};
use crate::transfer::unfilled;
use crate::{AsMatrix, AsMatrixMut, FullPrecision, Queue, Result, Triangle, Vector};

/// A = P L U, for a square matrix, by partial pivoting.
///
/// ```
/// # use clblas::{Lu, Matrix, download, upload, zeros};
/// # let queue = clblas::default_queue()?;
/// let (a, b) = (upload(&queue, &[1.0f32, 3.0, 2.0, 2.0])?, upload(&queue, &[7.0f32, 6.0])?);
/// let lu = Lu::new(&queue, Matrix::row_major(&a, 2, 2))?;
/// let mut x = zeros(&queue, 2)?;
/// lu.solve(&queue, &b, &mut x)?;
/// assert_eq!(download(&queue, &x)?, [1.0, 2.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Debug)]
pub struct Lu<T> {
    factors: Owned<T>,
    pivots: Buffer<i32>,
}

impl<T: FullPrecision> Lu<T> {
    /// Factors a copy of A, and waits for the queue. It fails with [`Singular`](crate::ErrorKind::Singular) if a
    /// pivot is exactly zero.
    pub fn new(queue: impl Queue, a: impl AsMatrix<Element = T>) -> Result<Self> {
        const NAME: &str = "Lu::new";
        let a = a.as_matrix();
        let mut pivots = within(NAME, || unfilled(queue.command_queue(), a.layout.order_of_square("A")?))?;
        let (mut factors, copied) = Owned::copy_of(NAME, &queue, a)?;
        let run = |info: &mut _| {
            lapack::getrf(queue.next_step(&copied), &mut factors.view_mut(), &mut pivots, info)
        };
        match failure_of(NAME, queue.command_queue(), run)? {
            None => Ok(Self { factors, pivots }),
            Some(info) => Err(singular(NAME, "pivot", info - 1)),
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
        solve_in_copy("Lu::solve", queue, self.factors.shape, sides, |queue, b| self.solve_in_place(queue, b))
    }

    /// Replaces B with the X of A X = B.
    pub fn solve_in_place<Q: Queue>(
        &self,
        queue: Q,
        b: &mut impl AsMatrixMut<Element = T>,
    ) -> Result<Q::Output> {
        lapack::getrs(queue, Op::Plain, self.factors.view(), &self.pivots, b)
    }

    /// Replaces B with the X of Aᴴ X = B.
    pub fn solve_adjoint_in_place<Q: Queue>(
        &self,
        queue: Q,
        b: &mut impl AsMatrixMut<Element = T>,
    ) -> Result<Q::Output> {
        lapack::getrs(queue, Op::Adjoint, self.factors.view(), &self.pivots, b)
    }

    /// The factor L, which has a unit diagonal.
    pub fn l(&self) -> Triangle<&T> {
        self.factors.view().lower().unit_diagonal()
    }

    /// The factor U.
    pub fn u(&self) -> Triangle<&T> {
        self.factors.view().upper()
    }

    /// The exchanges of rows, as [`lapack::getrf`] gives them and [`lapack::laswp`] takes them.
    pub fn pivots(&self) -> Vector<&i32> {
        Vector::from(&self.pivots)
    }
}
