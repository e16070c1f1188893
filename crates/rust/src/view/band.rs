use std::marker::PhantomData;

use clBLAS::blas::{MatrixArgument, Order, Storage};
use clBLAS::model::Triangle as Half;

use super::{Banded, Layout, Triangle};
use crate::buffer::Origin;
use crate::element::Element;

/// A matrix in the band storage of BLAS, with some diagonals below the main one and some above it.
///
/// ```
/// # use clblas::{Band, download, gbmv, symv, upload, zeros};
/// # let queue = clblas::default_queue()?;
/// // Each row has the element left of the diagonal, that on it, and that right of it.
/// let buffer = upload(&queue, &[0.0f32, 2.0, -1.0, -1.0, 2.0, -1.0, -1.0, 2.0, 0.0])?;
/// let a = Band::row_major(&buffer, 3, 3, 1, 1);
/// let (x, mut y) = (upload(&queue, &[1.0f32, 2.0, 4.0])?, zeros(&queue, 3)?);
/// gbmv(&queue, 1.0, a, &x, 0.0, &mut y)?;
/// assert_eq!(download(&queue, &y)?, [0.0, -1.0, 6.0]);
/// symv(&queue, 1.0, a.lower(), &x, 1.0, &mut y)?;
/// assert_eq!(download(&queue, &y)?, [0.0, -2.0, 12.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Band<R> {
    pub(crate) layout: Layout,
    borrow: PhantomData<R>,
}

impl<'a, T: Element> Band<&'a T> {
    /// Each column takes `below + above + 1` elements, of which element `above` is on the diagonal.
    pub fn column_major(
        buffer: impl Into<Origin<&'a T>>,
        rows: usize,
        columns: usize,
        below: usize,
        above: usize,
    ) -> Self {
        let (Origin { memory, offset, .. }, ld) =
            (buffer.into(), below.saturating_add(above).saturating_add(1));
        let argument = MatrixArgument::band(Order::ColumnMajor, memory.handle, offset, ld, below, above);
        Self { layout: Layout::new(memory, argument, [rows, columns]), borrow: PhantomData }
    }

    /// Each row takes `below + above + 1` elements, of which element `below` is on the diagonal.
    pub fn row_major(
        buffer: impl Into<Origin<&'a T>>,
        rows: usize,
        columns: usize,
        below: usize,
        above: usize,
    ) -> Self {
        Self::column_major(buffer, columns, rows, above, below).t()
    }

    /// Has the stored columns or rows start `leading_dimension` elements apart.
    pub fn padded_to(mut self, leading_dimension: usize) -> Self {
        if let Storage::Band { ld, .. } = &mut self.layout.argument.storage {
            *ld = leading_dimension;
        }
        self
    }

    /// The transpose.
    pub fn t(self) -> Self {
        Self { layout: self.layout.transposed(), ..self }
    }

    /// The conjugate transpose.
    pub fn adjoint(self) -> Self {
        Self { layout: self.layout.transposed().conjugated(T::PRECISION.is_complex()), ..self }
    }

    /// The main diagonal and those below it.
    pub fn lower(mut self) -> Triangle<&'a T, Banded> {
        let MatrixArgument { order, offset, storage, .. } = &mut self.layout.argument;
        if let Storage::Band { above, .. } = storage {
            // In a stored column, the diagonals above the main one come first.
            if *order == Order::ColumnMajor {
                *offset = offset.saturating_add(*above);
            }
            *above = 0;
        }
        Triangle::from_layout(self.layout, Half::Lower)
    }

    /// The main diagonal and those above it.
    pub fn upper(self) -> Triangle<&'a T, Banded> {
        self.t().lower().t()
    }
}
