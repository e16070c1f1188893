use std::marker::PhantomData;
use std::ops::{Deref, RangeBounds};

use clBLAS::blas::{MatrixArgument, Order};
use clBLAS::model::Triangle as Half;

use super::{AsVector, AsVectorMut, Layout, Triangle, Vector, resolve};
use crate::buffer::{ForeignBuffer, Origin};
use crate::element::{Element, Plain};
use crate::error::{Result, within};

/// A dense matrix in a buffer.
///
/// A `Matrix<&T>` can be read and copied, and a `Matrix<&mut T>` can also be written. No method moves any data,
/// and the operands of one call need not have the same order.
///
/// A matrix with a leading dimension is a block of a larger one. Only the block has to fit the buffer.
///
/// ```
/// # use clblas::{Matrix, download, download_matrix, upload};
/// # let queue = clblas::default_queue()?;
/// let buffer = upload(&queue, &[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
/// let a = Matrix::row_major(&buffer, 2, 3);
/// assert_eq!(download_matrix(&queue, a.block(.., 1..)?)?, [2.0, 3.0, 5.0, 6.0]);
/// assert_eq!(download_matrix(&queue, a.t())?, [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
/// assert_eq!(download(&queue, a.column(2)?)?, [3.0, 6.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Matrix<R> {
    pub(crate) layout: Layout,
    borrow: PhantomData<R>,
}

impl<R> Matrix<R> {
    /// A matrix whose columns lie one after another.
    pub fn column_major(buffer: impl Into<Origin<R>>, rows: usize, columns: usize) -> Self {
        let Origin { memory, offset, .. } = buffer.into();
        let argument = MatrixArgument::dense(Order::ColumnMajor, memory.handle, offset, rows);
        Self::from_layout(Layout::new(memory, argument, [rows, columns]))
    }

    /// A matrix whose rows lie one after another.
    pub fn row_major(buffer: impl Into<Origin<R>>, rows: usize, columns: usize) -> Self {
        Self::column_major(buffer, columns, rows).t()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.layout.shape[0]
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.layout.shape[1]
    }

    /// The transpose.
    pub fn t(self) -> Self {
        Self::from_layout(self.layout.transposed())
    }

    /// The elements in a range of rows and a range of columns.
    pub fn block(self, rows: impl RangeBounds<usize>, columns: impl RangeBounds<usize>) -> Result<Self> {
        within("block", || {
            let (rows, columns) =
                (resolve(rows, self.rows(), "rows")?, resolve(columns, self.columns(), "columns")?);
            Ok(Self::from_layout(self.layout.block(rows, columns)))
        })
    }

    /// The rows before `row`, and the others. One part can be an input where the other is the output.
    ///
    /// ```
    /// # use clblas::{Matrix, download, omatcopy, upload};
    /// # let queue = clblas::default_queue()?;
    /// let mut buffer = upload(&queue, &[1.0f32, 0.0, 2.0, 0.0])?;
    /// let (top, mut bottom) = Matrix::column_major(&mut buffer, 2, 2).split_at_row(1)?;
    /// omatcopy(&queue, 10.0, top, &mut bottom)?;
    /// assert_eq!(download(&queue, &buffer)?, [1.0, 10.0, 2.0, 20.0]);
    /// # Ok::<(), clblas::Error>(())
    /// ```
    pub fn split_at_row(mut self, row: usize) -> Result<(Self, Self)> {
        self.layout.memory.is_split = true;
        Ok((Self::from_layout(self.layout).block(..row, ..)?, self.block(row.., ..)?))
    }

    /// The columns before `column`, and the others.
    pub fn split_at_column(mut self, column: usize) -> Result<(Self, Self)> {
        self.layout.memory.is_split = true;
        Ok((Self::from_layout(self.layout).block(.., ..column)?, self.block(.., column..)?))
    }

    /// One row. A vector cannot be conjugated, so a conjugated matrix gives an error.
    pub fn row(self, row: usize) -> Result<Vector<R>> {
        let line = self.block(row..=row, ..)?.layout;
        within("row", || vector_along(line, line.shape[1], line.steps()[1]))
    }

    /// One column. A vector cannot be conjugated, so a conjugated matrix gives an error.
    pub fn column(self, column: usize) -> Result<Vector<R>> {
        let line = self.block(.., column..=column)?.layout;
        within("column", || vector_along(line, line.shape[0], line.steps()[0]))
    }

    /// The main diagonal. A vector cannot be conjugated, so a conjugated matrix gives an error.
    pub fn diagonal(self) -> Result<Vector<R>> {
        let len = self.rows().min(self.columns());
        within("diagonal", || vector_along(self.layout, len, self.layout.ld().saturating_add(1)))
    }

    /// The diagonal and all below it.
    pub fn lower(self) -> Triangle<R> {
        Triangle::from_layout(self.layout, Half::Lower)
    }

    /// The diagonal and all above it.
    pub fn upper(self) -> Triangle<R> {
        Triangle::from_layout(self.layout, Half::Upper)
    }

    pub(crate) fn from_layout(layout: Layout) -> Self {
        Self { layout, borrow: PhantomData }
    }
}

fn vector_along<R>(layout: Layout, len: usize, step: usize) -> crate::error::Step<Vector<R>> {
    Ok(Vector::from_parts(layout.memory, layout.plain("the matrix")?.offset, len, step))
}

impl<T: Element> Matrix<&T> {
    /// The complex conjugate. For real elements it is the matrix itself.
    pub fn conjugate(self) -> Self {
        Self::from_layout(self.layout.conjugated(T::PRECISION.is_complex()))
    }

    /// The conjugate transpose.
    pub fn adjoint(self) -> Self {
        self.t().conjugate()
    }
}

impl<T, R: Deref<Target = T>> Matrix<R> {
    /// Borrows the view for reading.
    pub fn view(&self) -> Matrix<&T> {
        Matrix::from_layout(self.layout)
    }
}

impl<T> Matrix<&mut T> {
    /// Borrows the view for writing, so that it can be used again after a method has consumed the result.
    pub fn view_mut(&mut self) -> Matrix<&mut T> {
        Matrix::from_layout(self.layout)
    }
}

/// What a routine can read as a matrix: a [`Matrix`], a vector or a whole buffer as one column, or a reference to
/// any of these.
pub trait AsMatrix {
    /// The type of its elements.
    type Element: Plain;

    /// Borrows it as a view.
    fn as_matrix(&self) -> Matrix<&Self::Element>;
}

/// What a routine can write as a matrix: a `Matrix<&mut T>`, or a `Vector<&mut T>` or a whole buffer as one column.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written as a matrix",
    note = "a view can be written if it was made from `&mut buffer`"
)]
pub trait AsMatrixMut: AsMatrix {
    /// Borrows it as a view.
    fn as_matrix_mut(&mut self) -> Matrix<&mut Self::Element>;
}

impl<T: Plain, R: Deref<Target = T>> AsMatrix for Matrix<R> {
    type Element = T;

    fn as_matrix(&self) -> Matrix<&T> {
        self.view()
    }
}

impl<T: Plain> AsMatrixMut for Matrix<&mut T> {
    fn as_matrix_mut(&mut self) -> Matrix<&mut T> {
        self.view_mut()
    }
}

impl<M: AsMatrix> AsMatrix for &M {
    type Element = M::Element;

    fn as_matrix(&self) -> Matrix<&M::Element> {
        M::as_matrix(self)
    }
}

macro_rules! columns {
    ($($column:ty),*) => {$(
        impl<T: Plain> AsMatrix for $column {
            type Element = T;

            fn as_matrix(&self) -> Matrix<&T> {
                self.as_vector().as_column()
            }
        }
    )*};
}

macro_rules! mutable_columns {
    ($($column:ty),*) => {$(
        columns!($column);

        impl<T: Plain> AsMatrixMut for $column {
            fn as_matrix_mut(&mut self) -> Matrix<&mut T> {
                self.as_vector_mut().as_column()
            }
        }
    )*};
}

columns!(Vector<&T>);
mutable_columns!(Vector<&mut T>, opencl3::memory::Buffer<T>, ForeignBuffer<T>);
