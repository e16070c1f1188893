use super::spectrum::Spectrum;
use super::{Owned, failure_of, unconverged};
use crate::element::Number;
use crate::error::{refuse, within};
use crate::transfer::unfilled;
use crate::{AsMatrix, AsMatrixMut, FullPrecision, Matrix, Queue, Result, Scalar, lapack};

/// A = U diag(values) Vᴴ, the thin singular value decomposition. It solves a system of any shape and rank.
///
/// ```
/// # use clblas::{Matrix, Svd, download, upload, zeros};
/// # let queue = clblas::default_queue()?;
/// let (a, b) = (upload(&queue, &[1.0f32, 1.0, 1.0, 1.0])?, upload(&queue, &[1.0f32, 3.0])?);
/// let svd = Svd::new(&queue, Matrix::row_major(&a, 2, 2))?;
/// assert_eq!(svd.rank(), 1);
/// let mut x = zeros(&queue, 2)?;
/// svd.solve(&queue, &b, &mut x)?;
/// assert_eq!(format!("{:.3?}", download(&queue, &x)?), "[1.000, 1.000]");
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Debug)]
pub struct Svd<T: FullPrecision> {
    spectrum: Spectrum<T>,
    u: Owned<T>,
    v_adjoint: Owned<T>,
    rcond: f64,
}

impl<T: FullPrecision> Svd<T> {
    /// Decomposes a copy of A, and waits for the queue. It may fail with
    /// [`NoConvergence`](crate::ErrorKind::NoConvergence). For the values alone, [`lapack::gesvd`] is faster.
    pub fn new(queue: impl Queue, a: impl AsMatrix<Element = T>) -> Result<Self> {
        const NAME: &str = "Svd::new";
        let (mut a, copied) = Owned::copy_of(NAME, &queue, a.as_matrix())?;
        let ([m, n], device) = (a.shape, queue.command_queue());
        let mut values = within(NAME, || unfilled(device, m.min(n)))?;
        let mut u = Owned::unfilled(NAME, device, [m, m.min(n)])?;
        let mut v_adjoint = Owned::unfilled(NAME, device, [m.min(n), n])?;
        let run = |info: &mut _| {
            let (u, v_adjoint) = (&mut u.view_mut(), &mut v_adjoint.view_mut());
            lapack::gesvd(
                queue.next_step(&copied),
                &mut a.view_mut(),
                &mut values,
                Some(u),
                Some(v_adjoint),
                info,
            )
        };
        if failure_of(NAME, device, run)?.is_some() {
            return Err(unconverged(NAME));
        }
        let epsilon = if T::PRECISION.is_double() { f64::EPSILON } else { f32::EPSILON.into() };
        Ok(Self { spectrum: Spectrum::new(device, &values)?, u, v_adjoint, rcond: epsilon * m.max(n) as f64 })
    }

    /// Has values of at most `rcond` times the largest count as zero. The default is the machine's precision times
    /// the longer side of A.
    pub fn with_rcond(self, rcond: impl Scalar<T::Real>) -> Result<Self> {
        within("Svd::with_rcond", || match rcond.value().re {
            rcond @ 0.0.. => Ok(Self { rcond, ..self }),
            rcond => refuse!(clblasInvalidValue, "rcond is {rcond} but must be at least 0"),
        })
    }

    /// The number of values that do not count as zero.
    pub fn rank(&self) -> usize {
        let cutoff = self.rcond * self.values()[0].value().re;
        self.values().partition_point(|value| value.value().re > cutoff)
    }

    /// Writes the X of least norm among those that bring A X closest to B.
    pub fn solve<Q: Queue>(
        &self,
        queue: Q,
        b: impl AsMatrix<Element = T>,
        x: &mut impl AsMatrixMut<Element = T>,
    ) -> Result<Q::Output> {
        let vectors = [self.u().block(.., ..self.rank())?, self.v().block(.., ..self.rank())?];
        self.spectrum.solve("Svd::solve", queue, vectors, (b.as_matrix(), x.as_matrix_mut()))
    }

    /// The singular values, in descending order.
    pub fn values(&self) -> &[T::Real] {
        &self.spectrum.values
    }

    /// U, whose columns are the left singular vectors.
    pub fn u(&self) -> Matrix<&T> {
        self.u.view()
    }

    /// V, whose columns are the right singular vectors.
    pub fn v(&self) -> Matrix<&T> {
        self.v_adjoint.view().adjoint()
    }
}
