//! The routines that write vectors.

use clBLAS::blas::level1;
use clBLAS::model;

use crate::call::{Routine, routine};
use crate::{AsVector, AsVectorMut, Element, FullPrecision, Queue, Real, Result, Scalar};

/// Exchanges x and y.
pub fn swap<T: Element, Q: Queue>(
    queue: Q,
    x: &mut impl AsVectorMut<Element = T>,
    y: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    let (x, y) = (x.as_vector_mut(), y.as_vector_mut());
    routine!(swap<T>).run(queue, &[x.memory.updated("X"), y.memory.updated("Y")], |request| {
        level1::swap(request, x.len, x.argument("X", x.len)?, y.argument("Y", x.len)?)
    })
}

/// x = alpha x. It always multiplies, so a NaN survives alpha = 0.
pub fn scal<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    x: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    let x = x.as_vector_mut().forwards();
    routine!(scal<T>).run(queue, &[x.memory.updated("X")], |request| {
        level1::scal(request, x.len, alpha.value(), x.argument("X", x.len)?)
    })
}

/// y = x.
pub fn copy<T: Element, Q: Queue>(
    queue: Q,
    x: impl AsVector<Element = T>,
    y: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    let (x, y) = (x.as_vector(), y.as_vector_mut());
    routine!(copy<T>).run(queue, &[x.memory.read("X"), y.memory.written("Y")], |request| {
        level1::copy(request, x.len, x.argument("X", x.len)?, y.argument("Y", x.len)?)
    })
}

/// y = alpha x + y.
pub fn axpy<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    x: impl AsVector<Element = T>,
    y: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    add(routine!(axpy<T>), queue, [alpha.value(), model::Scalar::ONE], x, y)
}

/// y = alpha x + beta y.
pub fn axpby<T: FullPrecision, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    x: impl AsVector<Element = T>,
    beta: impl Scalar<T>,
    y: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    add(routine!(axpby<T>), queue, [alpha.value(), beta.value()], x, y)
}

fn add<Q: Queue>(
    routine: Routine,
    queue: Q,
    [alpha, beta]: [model::Scalar; 2],
    x: impl AsVector,
    y: &mut impl AsVectorMut,
) -> Result<Q::Output> {
    let (x, y) = (x.as_vector(), y.as_vector_mut());
    routine.run(queue, &[x.memory.read("X"), y.memory.scaled("Y", beta)], |request| {
        level1::axpby(request, x.len, alpha, x.argument("X", x.len)?, beta, y.argument("Y", x.len)?)
    })
}

/// Rotates pairs of elements: (x, y) becomes (c x + s y, c y - s x).
pub fn rot<T: FullPrecision, Q: Queue>(
    queue: Q,
    x: &mut impl AsVectorMut<Element = T>,
    y: &mut impl AsVectorMut<Element = T>,
    c: impl Scalar<T::Real>,
    s: impl Scalar<T::Real>,
) -> Result<Q::Output> {
    let (x, y) = (x.as_vector_mut(), y.as_vector_mut());
    routine!(rot<T>).run(queue, &[x.memory.updated("X"), y.memory.updated("Y")], |request| {
        level1::rot(request, x.len, x.argument("X", x.len)?, y.argument("Y", x.len)?, c.value(), s.value())
    })
}

/// Finds the rotation (c, s) that turns the pair (a, b) into (r, 0). Each operand has one element.
///
/// a becomes r. A real b becomes z, from which c and s can be rebuilt, and a complex b stays as it is.
pub fn rotg<T: FullPrecision, Q: Queue>(
    queue: Q,
    a: &mut impl AsVectorMut<Element = T>,
    b: &mut impl AsVectorMut<Element = T>,
    c: &mut impl AsVectorMut<Element = T::Real>,
    s: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    let (a, b, c, s) = (a.as_vector_mut(), b.as_vector_mut(), c.as_vector_mut(), s.as_vector_mut());
    let uses = [a.memory.updated("A"), b.memory.updated("B"), c.memory.written("C"), s.memory.written("S")];
    routine!(rotg<T>).run(queue, &uses, |request| {
        level1::rotg(request, [a.array("A", 1)?, b.array("B", 1)?, c.array("C", 1)?, s.array("S", 1)?])
    })
}

/// Applies a modified rotation: (x, y) becomes (h11 x + h12 y, h21 x + h22 y).
///
/// `parameters` are (flag, h11, h21, h12, h22). Flag -1 uses all four entries, 0 implies h11 = h22 = 1,
/// 1 implies h21 = -1 and h12 = 1, and -2 is the identity.
pub fn rotm<T: Real + FullPrecision, Q: Queue>(
    queue: Q,
    x: &mut impl AsVectorMut<Element = T>,
    y: &mut impl AsVectorMut<Element = T>,
    parameters: impl AsVector<Element = T>,
) -> Result<Q::Output> {
    let (x, y, h) = (x.as_vector_mut(), y.as_vector_mut(), parameters.as_vector());
    let uses = [x.memory.updated("X"), y.memory.updated("Y"), h.memory.read("PARAM")];
    routine!(rotm<T>).run(queue, &uses, |request| {
        level1::rotm(request, x.len, x.argument("X", x.len)?, y.argument("Y", x.len)?, h.array("PARAM", 5)?)
    })
}

/// Finds the modified rotation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1), and updates d1, d2 and x1.
///
/// Each of these has one element. The five `parameters` are as [`rotm`] reads them, and entries that the flag
/// implies are not written.
pub fn rotmg<T: Real + FullPrecision, Q: Queue>(
    queue: Q,
    d1: &mut impl AsVectorMut<Element = T>,
    d2: &mut impl AsVectorMut<Element = T>,
    x1: &mut impl AsVectorMut<Element = T>,
    y1: impl AsVector<Element = T>,
    parameters: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    let (d1, d2, x1) = (d1.as_vector_mut(), d2.as_vector_mut(), x1.as_vector_mut());
    let (y1, h) = (y1.as_vector(), parameters.as_vector_mut());
    let uses = [
        d1.memory.updated("D1"),
        d2.memory.updated("D2"),
        x1.memory.updated("X1"),
        y1.memory.read("Y1"),
        h.memory.updated("PARAM"),
    ];
    routine!(rotmg<T>).run(queue, &uses, |request| {
        let (d1, d2, x1, y1) =
            (d1.array("D1", 1)?, d2.array("D2", 1)?, x1.array("X1", 1)?, y1.array("Y1", 1)?);
        level1::rotmg(request, [d1, d2, x1, y1, h.array("PARAM", 5)?])
    })
}
