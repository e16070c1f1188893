//! Copies, and products of elements.

use clBLAS::blas::{elementwise, level1};

use crate::call::{require_shape, routine};
use crate::{AsMatrix, AsMatrixMut, AsVector, AsVectorMut, Element, FullPrecision, Queue, Result, Scalar};

/// z(i) = alpha x(i) y(i) + beta z(i).
pub fn had<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    x: impl AsVector<Element = T>,
    y: impl AsVector<Element = T>,
    beta: impl Scalar<T>,
    z: &mut impl AsVectorMut<Element = T>,
) -> Result<Q::Output> {
    let (x, y, z, beta) = (x.as_vector(), y.as_vector(), z.as_vector_mut(), beta.value());
    routine!(had<T>).run(
        queue,
        &[x.memory.read("X"), y.memory.read("Y"), z.memory.scaled("Z", beta)],
        |request| {
            let vectors = [x.argument("X", x.len)?, y.argument("Y", x.len)?, z.argument("Z", x.len)?];
            level1::had(request, x.len, alpha.value(), vectors, beta)
        },
    )
}

/// B = alpha A. With a transposed view, or with views of different orders, it transposes in memory.
pub fn omatcopy<T: Element, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: impl AsMatrix<Element = T>,
    b: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    let (a, b) = (a.as_matrix().layout, b.as_matrix_mut().layout);
    routine!(omatcopy<T>).run(queue, &[a.memory.read("A"), b.memory.written("B")], |request| {
        require_shape("B", b.shape, a.shape)?;
        let (op, a) = a.as_op();
        elementwise::omatcopy(request, op, a.shape, alpha.value(), [a.argument, b.argument])
    })
}

/// C = alpha A ⊗ B, the Kronecker product. A and B cannot be conjugated.
pub fn kron<T: FullPrecision, Q: Queue>(
    queue: Q,
    alpha: impl Scalar<T>,
    a: impl AsMatrix<Element = T>,
    b: impl AsMatrix<Element = T>,
    c: &mut impl AsMatrixMut<Element = T>,
) -> Result<Q::Output> {
    let (a, b, c) = (a.as_matrix().layout, b.as_matrix().layout, c.as_matrix_mut().layout);
    routine!(kron<T>).run(
        queue,
        &[a.memory.read("A"), b.memory.read("B"), c.memory.written("C")],
        |request| {
            require_shape("C", c.shape, [0, 1].map(|axis| a.shape[axis].saturating_mul(b.shape[axis])))?;
            elementwise::kron(
                request,
                a.shape,
                b.shape,
                alpha.value(),
                [a.plain("A")?, b.plain("B")?, c.argument],
            )
        },
    )
}
