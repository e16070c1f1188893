use std::marker::PhantomData;
use std::ops::{Deref, RangeBounds};

use clBLAS::blas::{MatrixArgument, Order, VectorArgument};

use super::{Layout, Matrix, resolve};
use crate::buffer::{DeviceBuffer, ForeignBuffer, Origin};
use crate::element::Plain;
use crate::error::{Result, Step, refuse, within};
use crate::memory::Memory;

/// Evenly spaced elements of a buffer.
///
/// A `Vector<&T>` can be read and copied, and a `Vector<&mut T>` can also be written. Routines take a whole buffer
/// as a vector too, so a view is needed only for a part of one.
///
/// ```
/// # use clblas::{Vector, axpy, download, upload};
/// # let queue = clblas::default_queue()?;
/// let mut buffer = upload(&queue, &[1.0f32, 2.0, 10.0, 0.0, 20.0])?;
/// let (x, rest) = Vector::from(&mut buffer).split_at(2)?;
/// axpy(&queue, 1.0, x, &mut rest.step_by(2)?)?;
/// assert_eq!(download(&queue, &buffer)?, [1.0, 2.0, 11.0, 0.0, 22.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Vector<R> {
    pub(crate) memory: Memory,
    /// The lowest position in use, which holds the last element of a reversed vector.
    offset: usize,
    pub(crate) len: usize,
    step: usize,
    pub(crate) is_reversed: bool,
    borrow: PhantomData<R>,
}

impl<R> Vector<R> {
    /// The first `len` elements of a buffer.
    pub fn new(buffer: impl Into<Origin<R>>, len: usize) -> Self {
        let Origin { memory, offset, .. } = buffer.into();
        Self::from_parts(memory, offset, len, 1)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements, which routines refuse.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The elements in a range.
    pub fn slice(self, range: impl RangeBounds<usize>) -> Result<Self> {
        let range = within("slice", || resolve(range, self.len, "elements"))?;
        Ok(self.part(if self.is_reversed { self.len - range.end } else { range.start }, range.len(), 1))
    }

    /// The first element, and each that is a multiple of `step` further on.
    pub fn step_by(self, step: usize) -> Result<Self> {
        within("step_by", || {
            if step == 0 {
                refuse!(clblasInvalidValue, "the step is 0");
            }
            let skipped = if self.is_reversed { self.len.saturating_sub(1) % step } else { 0 };
            Ok(self.part(skipped, self.len.div_ceil(step), step))
        })
    }

    /// The same elements from last to first, which BLAS says with a negative increment.
    ///
    /// A reversed vector cannot serve as a matrix. [`iamax`](crate::iamax) and its kin refuse it, and so does a
    /// routine whose elements must be adjacent.
    ///
    /// ```
    /// # use clblas::{Vector, axpy, download, upload};
    /// # let queue = clblas::default_queue()?;
    /// let (x, mut y) = (upload(&queue, &[1.0f32, 2.0])?, upload(&queue, &[10.0f32, 20.0])?);
    /// axpy(&queue, 1.0, Vector::from(&x).reversed(), &mut y)?;
    /// assert_eq!(download(&queue, &y)?, [12.0, 21.0]);
    /// # Ok::<(), clblas::Error>(())
    /// ```
    pub fn reversed(self) -> Self {
        Self { is_reversed: !self.is_reversed && self.len > 1, ..self }
    }

    /// The elements before `index`, and the others. One part can be an input where the other is the output.
    pub fn split_at(mut self, index: usize) -> Result<(Self, Self)> {
        self.memory.is_split = true;
        Ok((self.retyped().slice(..index)?, self.slice(index..)?))
    }

    /// The same elements as a matrix of one column.
    pub fn as_column(mut self) -> Matrix<R> {
        self.memory.is_upside_down |= self.is_reversed;
        let (order, ld) =
            if self.step == 1 { (Order::ColumnMajor, self.len) } else { (Order::RowMajor, self.step) };
        let argument = MatrixArgument::dense(order, self.memory.handle, self.offset, ld);
        Matrix::from_layout(Layout::new(self.memory, argument, [self.len, 1]))
    }

    pub(super) fn from_parts(memory: Memory, offset: usize, len: usize, step: usize) -> Self {
        let step = if len > 1 { step } else { 1 };
        Self { memory, offset, len, step, is_reversed: false, borrow: PhantomData }
    }

    /// `len` elements that are `step` apart, after the `skipped` that lie lowest in memory.
    fn part(&self, skipped: usize, len: usize, step: usize) -> Self {
        let offset = self.offset.saturating_add(skipped.saturating_mul(self.step));
        let part = Self::from_parts(self.memory, offset, len, self.step.saturating_mul(step));
        if self.is_reversed { part.reversed() } else { part }
    }

    fn retyped<S>(&self) -> Vector<S> {
        let Self { memory, offset, len, step, is_reversed, .. } = *self;
        Vector { memory, offset, len, step, is_reversed, borrow: PhantomData }
    }

    /// In the order of memory. To scal, asum and nrm2 a negative increment means no elements.
    pub(crate) fn forwards(self) -> Self {
        Self { is_reversed: false, ..self }
    }

    /// For an operand that must have `len` elements.
    pub(crate) fn argument(&self, name: &str, len: usize) -> Step<VectorArgument<'static>> {
        crate::call::require_len(name, self.len, len)?;
        match i32::try_from(self.step) {
            Ok(step) => Ok(VectorArgument::new(
                self.memory.handle,
                self.offset,
                if self.is_reversed { -step } else { step },
            )),
            Err(_) => {
                refuse!(clblasInvalidValue, "{name} has a step of {}, which is over 2^31 - 1", self.step)
            }
        }
    }

    /// For such an operand that has no increment.
    pub(crate) fn array(&self, name: &str, len: usize) -> Step<VectorArgument<'static>> {
        if self.step != 1 {
            refuse!(
                clblasInvalidValue,
                "{name} has a step of {}, but its elements must be adjacent",
                self.step
            );
        }
        self.unreversed(name, len)
    }

    /// For such an operand whose increment must be positive.
    pub(crate) fn unreversed(&self, name: &str, len: usize) -> Step<VectorArgument<'static>> {
        if self.is_reversed {
            refuse!(clblasInvalidValue, "{name} is reversed, which this routine does not allow");
        }
        self.argument(name, len)
    }
}

impl<T, R: Deref<Target = T>> Vector<R> {
    /// Borrows the view for reading.
    pub fn view(&self) -> Vector<&T> {
        self.retyped()
    }
}

impl<T> Vector<&mut T> {
    /// Borrows the view for writing, so that it can be used again after a method has consumed the result.
    pub fn view_mut(&mut self) -> Vector<&mut T> {
        self.retyped()
    }
}

/// A handle that the driver does not know gives an empty vector.
fn whole<R: Deref<Target: Sized>>(origin: Origin<R>) -> Vector<R> {
    let len = origin.memory.handle.bytes().unwrap_or(0) / size_of::<R::Target>();
    Vector::new(origin, len)
}

/// A whole buffer.
impl<'a, B: DeviceBuffer> From<&'a B> for Vector<&'a B::Element> {
    fn from(buffer: &'a B) -> Self {
        whole(buffer.into())
    }
}

/// A whole buffer.
impl<'a, B: DeviceBuffer> From<&'a mut B> for Vector<&'a mut B::Element> {
    fn from(buffer: &'a mut B) -> Self {
        whole(buffer.into())
    }
}

/// What a routine can read as a vector: a [`Vector`], a whole buffer, or a reference to either.
pub trait AsVector {
    /// The type of its elements.
    type Element: Plain;

    /// Borrows it as a view.
    fn as_vector(&self) -> Vector<&Self::Element>;
}

/// What a routine can write as a vector: a `Vector<&mut T>`, or a whole buffer.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written as a vector",
    note = "a view can be written if it was made from `&mut buffer`"
)]
pub trait AsVectorMut: AsVector {
    /// Borrows it as a view.
    fn as_vector_mut(&mut self) -> Vector<&mut Self::Element>;
}

impl<T: Plain, R: Deref<Target = T>> AsVector for Vector<R> {
    type Element = T;

    fn as_vector(&self) -> Vector<&T> {
        self.view()
    }
}

impl<T: Plain> AsVectorMut for Vector<&mut T> {
    fn as_vector_mut(&mut self) -> Vector<&mut T> {
        self.view_mut()
    }
}

impl<V: AsVector> AsVector for &V {
    type Element = V::Element;

    fn as_vector(&self) -> Vector<&V::Element> {
        V::as_vector(self)
    }
}

macro_rules! whole_buffers {
    ($($buffer:ty),*) => {$(
        impl<T: Plain> AsVector for $buffer {
            type Element = T;

            fn as_vector(&self) -> Vector<&T> {
                self.into()
            }
        }

        impl<T: Plain> AsVectorMut for $buffer {
            fn as_vector_mut(&mut self) -> Vector<&mut T> {
                self.into()
            }
        }
    )*};
}

whole_buffers!(opencl3::memory::Buffer<T>, ForeignBuffer<T>);
