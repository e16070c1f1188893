//! Routines that write a matrix element by element.

use super::checks::USUAL;
use super::operand::Role;
use super::{Completion, MatrixArgument, Request, Transpose};
use crate::model::Scalar;
use crate::ops;

pub fn omatcopy(
    request: &Request,
    op: Transpose,
    [m, n]: [usize; 2],
    alpha: Scalar,
    [a, b]: [MatrixArgument; 2],
) -> Completion {
    let (a, b) = (a.operand(&Role::A, [m, n]), b.operand(&Role::B, op.shape(m, n)));
    request.submit(USUAL, &[&a, &b], request.traffic(2.0 * a.elements(1.0)), |call| {
        ops::copy_matrix(call, alpha, op.apply(a.view()), b.view())
    })
}

pub fn kron(
    request: &Request,
    a_shape: [usize; 2],
    b_shape: [usize; 2],
    alpha: Scalar,
    [a, b, c]: [MatrixArgument; 3],
) -> Completion {
    // A size that saturates fits no buffer.
    let c_shape = [0, 1].map(|i| a_shape[i].saturating_mul(b_shape[i]));
    let (a, b, c) =
        (a.operand(&Role::A, a_shape), b.operand(&Role::B, b_shape), c.operand(&Role::C, c_shape));
    let work = request.traffic(a.elements(1.0) + b.elements(1.0) + c.elements(1.0));
    request
        .submit(USUAL, &[&a, &b, &c], work, |call| ops::kronecker(call, alpha, a.view(), b.view(), c.view()))
}
