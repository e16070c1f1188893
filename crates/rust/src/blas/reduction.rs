//! The routines that give one number, in a vector of one element.

use clBLAS::blas::{VectorArgument, reduction};
use clBLAS::ops::Extreme;

use crate::call::{Routine, routine};
use crate::error::Step;
use crate::{AsVector, AsVectorMut, Element, Queue, Result, Vector};

/// Stores the sum of x(i) y(i) in the one element of `result`. [`fetch`](crate::fetch) brings it to the host.
#[doc(alias = "dotu")]
pub fn dot<T: Element, Q: Queue>(
    queue: Q,
    x: impl AsVector<Element = T>,
    y: impl AsVector<Element = T>,
    result: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    product(routine!(dot<T>), queue, x, false, y, result)
}

/// Stores the sum of conj(x(i)) y(i) in the one element of `result`.
pub fn dotc<T: Element, Q: Queue>(
    queue: Q,
    x: impl AsVector<Element = T>,
    y: impl AsVector<Element = T>,
    result: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    product(routine!(dotc<T>), queue, x, T::PRECISION.is_complex(), y, result)
}

fn product<Q: Queue>(
    routine: Routine,
    queue: Q,
    x: impl AsVector,
    conjugates_x: bool,
    y: impl AsVector,
    result: &mut impl AsVectorMut,
) -> Result<Q::Output> {
    let (x, y, result) = (x.as_vector(), y.as_vector(), result.as_vector_mut());
    routine.run(
        queue,
        &[x.memory.read("X"), y.memory.read("Y"), result.memory.written("result")],
        |request| {
            let (n, result) = (x.len, result.array("result", 1)?);
            reduction::dot(request, n, result, x.argument("X", n)?, conjugates_x, y.argument("Y", n)?, None)
        },
    )
}

fn in_any_order<R>(x: Vector<R>) -> Step<VectorArgument<'static>> {
    let len = x.len;
    x.forwards().argument("X", len)
}

/// Declares routines that reduce one vector to a `$result`.
macro_rules! reductions {
    ($($(#[$doc:meta])* $name:ident -> $result:ty: $reduce:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name<T: Element, Q: Queue>(
            queue: Q,
            x: impl AsVector<Element = T>,
            result: &mut impl AsVectorMut<Element = $result>,
        ) -> Result<Q::Output> {
            let (x, result) = (x.as_vector(), result.as_vector_mut());
            routine!($name<T>).run(queue, &[x.memory.read("X"), result.memory.written("result")], |request| {
                $reduce(request, x.len, result.array("result", 1)?, x)
            })
        }
    )*};
}

/// Finds an extreme, and counts its position from 0.
macro_rules! position_of {
    ($($extreme:tt)*) => {
        |request, n, result, x: Vector<&T>| {
            reduction::index_of(request, Extreme { $($extreme)* }, 0, n, result, x.unreversed("X", n)?)
        }
    };
}

reductions! {
    /// Stores the sum of the elements in the one element of `result`.
    sum -> T: |request, n, result, x| reduction::sum(request, n, result, in_any_order(x)?);
    /// Stores the Euclidean norm in the one element of `result`. Nothing overflows or underflows on the way.
    nrm2 -> T::Real: |request, n, result, x| reduction::nrm2(request, n, result, in_any_order(x)?, None);
    /// Stores the sum of |re| + |im| over the elements in the one element of `result`.
    asum -> T::Real: |request, n, result, x| reduction::asum(request, n, result, in_any_order(x)?, None);
    /// Stores the position of the first element with the largest |re| + |im|, counted from 0. NaN is skipped.
    #[doc(alias = "iextreme")]
    iamax -> u32: position_of!(is_smallest: false, is_signed: false);
    /// As [`iamax`], for the smallest |re| + |im|.
    iamin -> u32: position_of!(is_smallest: true, is_signed: false);
    /// As [`iamax`], for the largest value with its sign. For complex elements it is [`iamax`].
    imax -> u32: position_of!(is_smallest: false, is_signed: true);
    /// As [`iamax`], for the smallest value with its sign. For complex elements it is [`iamin`].
    imin -> u32: position_of!(is_smallest: true, is_signed: true);
}
