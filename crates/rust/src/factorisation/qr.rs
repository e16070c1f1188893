use opencl3::event::Event;

use super::{Owned, one, singular, solve_in_copy};
use crate::error::{refuse, within};
use crate::lapack::{self, Op};
use crate::queue::Destination;
use crate::{AsMatrix, AsMatrixMut, FullPrecision, Matrix, Queue, Result, Side, Triangle, download, trsm};

/// A = Q R, for a matrix with at least as many rows as columns. It solves by least squares.
///
/// ```
/// # use clblas::{Matrix, Qr, download, upload, zeros};
/// # let queue = clblas::default_queue()?;
/// // The line through (0, 1), (1, 2) and (2, 6).
/// let (a, b) = (upload(&queue, &[1.0f32, 0.0, 1.0, 1.0, 1.0, 2.0])?, upload(&queue, &[1.0f32, 2.0, 6.0])?);
/// let mut line = zeros(&queue, 2)?;
/// Qr::new(&queue, Matrix::row_major(&a, 3, 2))?.solve(&queue, &b, &mut line)?;
/// assert_eq!(format!("{:.3?}", download(&queue, &line)?), "[0.500, 2.500]");
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Debug)]
pub struct Qr<T> {
    factors: Owned<T>,
    tau: Owned<T>,
    first_zero: Option<usize>,
}

impl<T: FullPrecision> Qr<T> {
    /// Factors a copy of A, and waits for the queue.
    pub fn new(queue: impl Queue, a: impl AsMatrix<Element = T>) -> Result<Self> {
        const NAME: &str = "Qr::new";
        let a = a.as_matrix();
        within(NAME, || match a.layout.shape {
            [m, n] if m < n => {
                refuse!(clblasInvalidDim, "A is {m}x{n}, which is wide; Svd solves such a system")
            }
            _ => Ok(()),
        })?;
        let (mut factors, copied) = Owned::copy_of(NAME, &queue, a)?;
        let mut tau = Owned::unfilled(NAME, queue.command_queue(), [a.columns(), 1])?;
        let factored =
            lapack::geqrf(queue.next_step::<Event>(&copied), &mut factors.view_mut(), &mut tau.buffer);
        factored.map_err(|error| error.within(NAME))?.wait()?;
        let diagonal = download(queue.command_queue(), factors.view().diagonal()?)?;
        Ok(Self { factors, tau, first_zero: diagonal.iter().position(|&element| element == T::default()) })
    }

    /// Writes the X that brings A X closest to B.
    ///
    /// It fails with [`Singular`](crate::ErrorKind::Singular) if R has an exact zero on its diagonal. Use
    /// [`Svd`](crate::Svd) if the columns of A may be nearly dependent.
    pub fn solve<Q: Queue>(
        &self,
        queue: Q,
        b: impl AsMatrix<Element = T>,
        x: &mut impl AsMatrixMut<Element = T>,
    ) -> Result<Q::Output> {
        const NAME: &str = "Qr::solve";
        if let Some(index) = self.first_zero {
            return Err(singular(NAME, "diagonal element", index));
        }
        solve_in_copy(NAME, queue, self.factors.shape, (b.as_matrix(), x.as_matrix_mut()), |queue, b| {
            let rotated = self.apply_q(queue.first_step(), Side::Left, Op::Adjoint, b)?;
            let mut top = b.view_mut().block(..self.factors.shape[1], ..)?;
            trsm(queue.next_step(&rotated), Side::Left, one::<T>(), self.r(), &mut top)
        })
    }

    /// C = op(Q) C, or on the right C = C op(Q), for the square Q.
    pub fn apply_q<Q: Queue>(
        &self,
        queue: Q,
        side: Side,
        op: Op,
        c: &mut impl AsMatrixMut<Element = T>,
    ) -> Result<Q::Output> {
        lapack::ormqr(queue, side, op, self.factors.view(), &self.tau.buffer, c)
    }

    /// Writes the first columns of Q, into a matrix of A's shape.
    pub fn thin_q<Q: Queue>(&self, queue: Q, q: &mut impl AsMatrixMut<Element = T>) -> Result<Q::Output> {
        let sides = (self.factors.view(), q.as_matrix_mut());
        solve_in_copy("Qr::thin_q", queue, [self.factors.shape[0]; 2], sides, |queue, q| {
            lapack::orgqr(queue, q, &self.tau.buffer)
        })
    }

    /// The square factor R.
    pub fn r(&self) -> Triangle<&T> {
        let order = self.factors.shape[1];
        Matrix::from_layout(self.factors.view().layout.block(0..order, 0..order)).upper()
    }
}
