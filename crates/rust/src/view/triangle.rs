use std::marker::PhantomData;
use std::ops::Deref;

use clBLAS::blas::{Diagonal, MatrixArgument, Order, Transpose};
use clBLAS::model::Triangle as Half;

use super::{Layout, Matrix};
use crate::buffer::Origin;
use crate::element::Element;
use crate::error::{Step, refuse};

/// Marks a [`Triangle`] of a dense matrix.
#[derive(Clone, Copy, Debug)]
pub enum Dense {}

/// Marks a [`Triangle`] of a [`Band`](crate::Band).
#[derive(Clone, Copy, Debug)]
pub enum Banded {}

/// Marks a [`Triangle`] that is stored alone, with no gaps.
#[derive(Clone, Copy, Debug)]
pub enum Packed {}

/// One triangle of a square matrix. The other is neither read nor written.
///
/// The routine says what the triangle stands for: [`trmv`](crate::trmv) takes it as a triangular matrix,
/// and [`symv`](crate::symv) as a symmetric one. Level 2 takes any `Storage`, and all else takes [`Dense`].
///
/// ```
/// # use clblas::{Matrix, Triangle, download, trmv, upload};
/// # let queue = clblas::default_queue()?;
/// let (dense, packed) = (upload(&queue, &[1.0f32, 9.0, 2.0, 3.0])?, upload(&queue, &[1.0f32, 2.0, 3.0])?);
/// let mut x = upload(&queue, &[1.0f32, 1.0])?;
/// trmv(&queue, Matrix::row_major(&dense, 2, 2).lower(), &mut x)?;
/// assert_eq!(download(&queue, &x)?, [1.0, 5.0]);
/// trmv(&queue, Triangle::packed_lower(&packed, 2).t().unit_diagonal(), &mut x)?;
/// assert_eq!(download(&queue, &x)?, [11.0, 5.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Triangle<R, Storage = Dense> {
    pub(crate) layout: Layout,
    half: Half,
    diagonal: Diagonal,
    borrow: PhantomData<(R, Storage)>,
}

/// A triangle in the terms of BLAS.
pub(crate) struct Flagged {
    pub order: usize,
    pub half: Half,
    pub op: Transpose,
    pub diagonal: Diagonal,
    pub argument: MatrixArgument<'static>,
}

impl<R> Triangle<R, Packed> {
    /// A lower triangle, column by column. Its transpose is an upper triangle, row by row.
    pub fn packed_lower(buffer: impl Into<Origin<R>>, order: usize) -> Self {
        Self::packed(buffer.into(), order, Half::Lower)
    }

    /// An upper triangle, column by column. Its transpose is a lower triangle, row by row.
    pub fn packed_upper(buffer: impl Into<Origin<R>>, order: usize) -> Self {
        Self::packed(buffer.into(), order, Half::Upper)
    }

    fn packed(Origin { memory, offset, .. }: Origin<R>, order: usize, half: Half) -> Self {
        let argument = MatrixArgument::packed(Order::ColumnMajor, memory.handle, offset, half);
        Self::from_layout(Layout::new(memory, argument, [order; 2]), half)
    }
}

impl<R> Triangle<R> {
    /// The whole matrix, with whatever is stored outside the triangle.
    pub fn matrix(self) -> Matrix<R> {
        Matrix::from_layout(self.layout)
    }
}

impl<R, S> Triangle<R, S> {
    /// The number of rows.
    pub fn order(&self) -> usize {
        self.layout.shape[0]
    }

    /// The transpose, which makes a lower triangle an upper one.
    pub fn t(self) -> Self {
        Self { layout: self.layout.transposed(), half: self.half.flipped(), ..self }
    }

    /// Takes the diagonal to hold ones, whatever is stored there. Only a triangular matrix can have this.
    pub fn unit_diagonal(self) -> Self {
        Self { diagonal: Diagonal::Unit, ..self }
    }

    pub(super) fn from_layout(layout: Layout, half: Half) -> Self {
        Self { layout, half, diagonal: Diagonal::Stored, borrow: PhantomData }
    }

    fn retyped<Other>(&self) -> Triangle<Other, S> {
        Triangle { layout: self.layout, half: self.half, diagonal: self.diagonal, borrow: PhantomData }
    }

    pub(crate) fn is_lower(&self) -> bool {
        self.half == Half::Lower
    }

    /// The value of an element of the triangular matrix that is not stored.
    pub(crate) fn implied(&self, row: usize, column: usize) -> Option<f64> {
        match row == column {
            true => (self.diagonal == Diagonal::Unit).then_some(1.0),
            false => ((row > column) != self.is_lower()).then_some(0.0),
        }
    }

    pub(crate) fn triangular(&self, name: &str) -> Step<Flagged> {
        let (order, (op, stored)) = (self.layout.order_of_square(name)?, self.layout.as_op());
        let half = if op.transposes { self.half.flipped() } else { self.half };
        Ok(Flagged { order, half, op, diagonal: self.diagonal, argument: stored.argument })
    }

    /// The `op` can be ignored, because a Hermitian matrix is its own adjoint.
    pub(crate) fn hermitian(&self, name: &str) -> Step<Flagged> {
        if self.diagonal == Diagonal::Unit {
            refuse!(clblasInvalidValue, "{name} has a unit diagonal, which this routine does not allow");
        }
        self.triangular(name)
    }

    pub(crate) fn symmetric(&self, name: &str) -> Step<Flagged> {
        self.layout.plain(name)?;
        self.hermitian(name)
    }
}

impl<T: Element, S> Triangle<&T, S> {
    /// The conjugate transpose.
    pub fn adjoint(self) -> Self {
        Self { layout: self.layout.conjugated(T::PRECISION.is_complex()), ..self }.t()
    }
}

impl<T, R: Deref<Target = T>, S> Triangle<R, S> {
    /// Borrows the view for reading.
    pub fn view(&self) -> Triangle<&T, S> {
        self.retyped()
    }
}

impl<T, S> Triangle<&mut T, S> {
    /// Borrows the view for writing, so that it can be used again after a method has consumed the result.
    pub fn view_mut(&mut self) -> Triangle<&mut T, S> {
        self.retyped()
    }
}
