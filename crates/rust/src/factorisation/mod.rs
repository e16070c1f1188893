//! Factorisations as values: each owns its factors, and has waited to learn that they are good.

mod cholesky;
mod eigen;
mod lu;
mod qr;
mod spectrum;
mod svd;

pub use cholesky::Cholesky;
pub use eigen::Eigen;
pub use lu::Lu;
use opencl3::command_queue::CommandQueue;
use opencl3::event::Event;
use opencl3::memory::Buffer;
pub use qr::Qr;
pub use svd::Svd;

use crate::call::require_shape;
use crate::error::{ErrorKind, within};
use crate::queue::Destination;
use crate::transfer::unfilled;
use crate::{After, Element, Error, Matrix, Queue, Result, download, omatcopy};

/// A column-major matrix with a buffer of its own.
#[derive(Debug)]
struct Owned<T> {
    buffer: Buffer<T>,
    shape: [usize; 2],
}

impl<T: Element> Owned<T> {
    fn unfilled(routine: &str, queue: &CommandQueue, shape: [usize; 2]) -> Result<Self> {
        Ok(Self { buffer: within(routine, || unfilled(queue, shape[0].saturating_mul(shape[1])))?, shape })
    }

    /// The first step of a call.
    fn copy_of(routine: &str, queue: &impl Destination, a: Matrix<&T>) -> Result<(Self, Event)> {
        let mut copy = Self::unfilled(routine, queue.command_queue(), a.layout.shape)?;
        let copied = omatcopy(queue.first_step(), one::<T>(), a, &mut copy.view_mut());
        Ok((copy, copied.map_err(|error| error.within(routine))?))
    }

    fn view(&self) -> Matrix<&T> {
        Matrix::column_major(&self.buffer, self.shape[0], self.shape[1])
    }

    fn view_mut(&mut self) -> Matrix<&mut T> {
        Matrix::column_major(&mut self.buffer, self.shape[0], self.shape[1])
    }
}

fn one<T: Element>() -> T {
    T::from_real(1.0)
}

/// Waits for a routine of LAPACK, and returns its `info` if that is positive.
fn failure_of(
    routine: &str,
    queue: &CommandQueue,
    step: impl FnOnce(&mut Buffer<i32>) -> Result<Event>,
) -> Result<Option<usize>> {
    let mut info = crate::upload(queue, &[0])?;
    step(&mut info).map_err(|error| error.within(routine))?.wait()?;
    Ok(usize::try_from(download(queue, &info)?[0]).ok().filter(|&info| info > 0))
}

/// Solves in a copy of B, so that X changes only if every step was accepted.
fn solve_in_copy<T: Element, Q: Queue>(
    routine: &str,
    queue: Q,
    shape: [usize; 2],
    (b, mut x): (Matrix<&T>, Matrix<&mut T>),
    in_place: impl FnOnce(After, &mut Matrix<&mut T>) -> Result<Event>,
) -> Result<Q::Output> {
    require_system(routine, shape, &b, &x)?;
    let (mut work, copied) = Owned::copy_of(routine, &queue, b)?;
    in_place(queue.next_step(&copied), &mut work.view_mut())
        .and_then(|solved| {
            omatcopy(queue.next_step(&solved), one::<T>(), work.view().block(..shape[1], ..)?, &mut x)
        })
        .map_err(|error| error.within(routine))
}

/// Before the first step, so that a refused call changes nothing.
fn require_system<T>(routine: &str, [m, n]: [usize; 2], b: &Matrix<&T>, x: &Matrix<&mut T>) -> Result<()> {
    within(routine, || {
        require_shape("B", b.layout.shape, [m, b.columns()])?;
        require_shape("X", x.layout.shape, [n, b.columns()])
    })
}

fn singular(routine: &str, what: &str, index: usize) -> Error {
    let message = format!("{routine}: the matrix is singular, for {what} {index} is zero");
    Error::numerical(ErrorKind::Singular { index }, message)
}

fn unconverged(routine: &str) -> Error {
    let message =
        format!("{routine}: the matrix holds a NaN or an infinity, or the iteration did not converge");
    Error::numerical(ErrorKind::NoConvergence, message)
}
