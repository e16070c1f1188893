//! Many views of one shape in one buffer.

use std::ops::Deref;

use clBLAS::blas::{StackArgument, Vectors};

use super::{Layout, Matrix, Triangle, Vector};
use crate::error::{Result, Step, refuse, within};

/// Views of one shape that start a stride apart.
///
/// ```
/// # use clblas::{Batch, Matrix, download, gemm_batched, upload, zeros};
/// # let queue = clblas::default_queue()?;
/// let (a, b) = (upload(&queue, &[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?, upload(&queue, &[10.0f32, 1.0])?);
/// let mut c = zeros(&queue, 3)?;
/// let rows = Batch::new(Matrix::row_major(&a, 1, 2), 2, 3)?;
/// let shared_column = Batch::new(Matrix::row_major(&b, 2, 1), 0, 3)?;
/// let mut products = Batch::new(Matrix::row_major(&mut c, 1, 1), 1, 3)?;
/// gemm_batched(&queue, 1.0, rows, shared_column, 0.0, &mut products)?;
/// assert_eq!(download(&queue, &c)?, [12.0, 34.0, 56.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Batch<V> {
    pub(crate) first: V,
    stride: usize,
    pub(crate) count: usize,
}

/// Views of one shape, each at an offset of its own.
#[derive(Clone, Copy, Debug)]
pub struct List<'a, V> {
    pub(crate) view: V,
    offsets: &'a [usize],
}

/// A view that has others like it.
pub(crate) trait Member {
    const IS_MUTABLE: bool;

    fn layout(&self) -> Layout;
}

trait Reference {
    const IS_MUTABLE: bool;
}

impl<V: Member> Batch<V> {
    /// `first` is a [`Matrix`], a dense [`Triangle`] or a [`Vector`], but no part of a split view. Member `i` lies
    /// `i * stride` elements after it, so a stride of 0 shares an input.
    ///
    /// Mutable members must lie one after another, or side by side within the leading dimension.
    pub fn new(first: V, stride: usize, count: usize) -> Result<Self> {
        within("Batch::new", || {
            let lines = Lines::of(&first)?;
            if V::IS_MUTABLE && count > 1 && !lines.repeat_apart(stride, count) {
                refuse!(clblasInvalidValue, "the stride is {stride}, but each member spans {}", lines.span());
            }
            Ok(Self { first, stride, count })
        })
    }
}

impl<V> Batch<V> {
    /// The number of members.
    pub fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn single(first: V) -> Self {
        Self { first, stride: 0, count: 1 }
    }

    /// For an operand that must have `count` members.
    pub(crate) fn stride(&self, name: &str, count: usize) -> Step<usize> {
        require_count(name, self.count, count).map(|()| self.stride)
    }

    /// For such an operand, whose first member has this `argument`.
    pub(crate) fn stack<A>(&self, name: &str, count: usize, argument: A) -> Step<StackArgument<A>> {
        Ok(StackArgument::new(argument, self.stride(name, count)?, count))
    }
}

impl<R> Batch<Vector<R>> {
    /// For an operand that must have `count` members, each of `len` adjacent elements.
    pub(crate) fn arrays(&self, name: &str, count: usize, len: usize) -> Step<Vectors<'static>> {
        self.stack(name, count, self.first.array(name, len)?)
    }
}

impl<'a, V: Member> List<'a, V> {
    /// `view` is a [`Matrix`] or a [`Vector`], but no part of a split view. Member `i` lies `offsets[i]` elements
    /// after it. Mutable members must not overlap.
    pub fn new(view: V, offsets: &'a [usize]) -> Result<Self> {
        within("List::new", || {
            let lines = Lines::of(&view)?;
            if V::IS_MUTABLE
                && let Some([first, second]) = lines.first_overlap(offsets)
            {
                refuse!(clblasInvalidValue, "the members at offsets {first} and {second} overlap");
            }
            Ok(Self { view, offsets })
        })
    }

    /// For an operand that must have `count` members: the offset of each in the buffer.
    pub(crate) fn offsets(&self, name: &str, count: usize) -> Step<impl Fn(usize) -> usize> {
        require_count(name, self.offsets.len(), count)?;
        let first = self.view.layout().argument.offset;
        Ok(move |member: usize| first.saturating_add(self.offsets[member]))
    }
}

fn require_count(name: &str, count: usize, needed: usize) -> Step {
    if count != needed {
        refuse!(clblasInvalidDim, "{name} has {count} members but must have {needed}");
    }
    Ok(())
}

/// A member's memory: `count` runs of `length` elements that start `step` apart.
struct Lines {
    length: u128,
    count: u128,
    step: u128,
}

impl Lines {
    fn of(member: &impl Member) -> Step<Self> {
        let layout = member.layout();
        if layout.memory.is_split {
            refuse!(
                clblasInvalidValue,
                "the view is a part of a split view, and the members would reach beyond it"
            );
        }
        let (length, count) = layout.argument.order.along_and_across(layout.shape[0], layout.shape[1]);
        Ok(Self { length: length as u128, count: count as u128, step: layout.ld().max(1) as u128 })
    }

    fn span(&self) -> u128 {
        if self.length * self.count == 0 { 0 } else { (self.count - 1) * self.step + self.length }
    }

    fn repeat_apart(&self, stride: usize, count: usize) -> bool {
        let stride = stride as u128;
        stride >= self.span()
            || (stride >= self.length && (count as u128 - 1) * stride + self.length <= self.step)
    }

    /// Whether two members that start `distance` apart share an element.
    fn meet(&self, distance: u128) -> bool {
        let (across, along) = (distance / self.step, distance % self.step);
        (across < self.count && along < self.length)
            || (across + 1 < self.count && self.step - along < self.length)
    }

    fn first_overlap(&self, offsets: &[usize]) -> Option<[usize; 2]> {
        let mut sorted = offsets.to_vec();
        sorted.sort_unstable();
        sorted.iter().enumerate().find_map(|(index, &first)| {
            let distance = |second: usize| (second - first) as u128;
            let mut near = sorted[index + 1..].iter().take_while(|&&second| distance(second) < self.span());
            near.find(|&&second| self.meet(distance(second))).map(|&second| [first, second])
        })
    }
}

impl<T> Reference for &T {
    const IS_MUTABLE: bool = false;
}

impl<T> Reference for &mut T {
    const IS_MUTABLE: bool = true;
}

macro_rules! members {
    ($($view:ident: |$member:ident| $layout:expr;)*) => {$(
        impl<R: Reference + Deref<Target: Sized>> Member for $view<R> {
            const IS_MUTABLE: bool = R::IS_MUTABLE;

            fn layout(&self) -> Layout {
                let $member = self;
                $layout
            }
        }

        impl<T, R: Deref<Target = T>> Batch<$view<R>> {
            /// Borrows the batch for reading.
            pub fn view(&self) -> Batch<$view<&T>> {
                Batch { first: self.first.view(), stride: self.stride, count: self.count }
            }
        }
    )*};
}

members! {
    Matrix: |matrix| matrix.layout;
    Triangle: |triangle| triangle.layout;
    Vector: |vector| vector.view().as_column().layout;
}
