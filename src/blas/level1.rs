//! The routines that write vectors.

use super::checks::{SCAL, USUAL};
use super::operand::Role;
use super::{Completion, Request, VectorArgument, batch};
use crate::error::Result;
use crate::model::{Scalar, Vector};
use crate::ops::{self, BatchEntry};
use crate::runtime::Call;

const PARAMETERS: Role = Role::Y.lent_to("PARAM", "offParam");
/// The flag and the four entries of a modified rotation.
const PARAMETER_COUNT: usize = 5;

/// A routine whose operands are X and Y alone, and which goes over `passes` vectors' worth of memory.
fn pairwise(
    request: &Request,
    n: usize,
    [x, y]: [VectorArgument; 2],
    passes: f64,
    body: impl Fn(&mut Call, Vector, Vector) -> Result<()>,
) -> Completion {
    let (x, y) = (x.operand(&Role::X, n), y.operand(&Role::Y, n));
    request
        .submit(USUAL, &[&x, &y], request.traffic(passes * n as f64), |call| body(call, x.view(), y.view()))
}

pub fn swap(request: &Request, n: usize, x: VectorArgument, y: VectorArgument) -> Completion {
    pairwise(request, n, [x, y], 4.0, ops::swap)
}

pub fn copy(request: &Request, n: usize, x: VectorArgument, y: VectorArgument) -> Completion {
    pairwise(request, n, [x, y], 2.0, ops::copy)
}

pub fn axpby(
    request: &Request,
    n: usize,
    alpha: Scalar,
    x: VectorArgument,
    beta: Scalar,
    y: VectorArgument,
) -> Completion {
    pairwise(request, n, [x, y], 3.0, |call, x, y| ops::axpby(call, alpha, x, beta, y))
}

pub fn rot(
    request: &Request,
    n: usize,
    x: VectorArgument,
    y: VectorArgument,
    c: Scalar,
    s: Scalar,
) -> Completion {
    pairwise(request, n, [x, y], 4.0, |call, x, y| ops::rotate(call, x, y, c.re, s.re))
}

pub fn scal(request: &Request, n: usize, alpha: Scalar, x: VectorArgument) -> Completion {
    let (backwards, x) = (x.increment < 0, x.operand(&Role::X, n));
    request.submit(SCAL, &[&x], request.traffic(2.0 * n as f64), |call| {
        if backwards { Ok(()) } else { ops::scale(call, alpha, x.view()) }
    })
}

pub fn rotm(
    request: &Request,
    n: usize,
    x: VectorArgument,
    y: VectorArgument,
    parameters: VectorArgument,
) -> Completion {
    let (x, y) = (x.operand(&Role::X, n), y.operand(&Role::Y, n));
    let parameters = parameters.operand(&PARAMETERS, PARAMETER_COUNT);
    request.submit(USUAL, &[&x, &y, &parameters], request.traffic(4.0 * n as f64), |call| {
        ops::rotate_modified(call, x.view(), y.view(), parameters.view())
    })
}

pub fn rotg(request: &Request, [a, b, c, s]: [VectorArgument; 4]) -> Completion {
    let a = a.operand(&const { Role::X.lent_to("A", "offA") }, 1);
    let b = b.operand(&const { Role::Y.lent_to("B", "offB") }, 1);
    let c = c.operand(&const { Role::X.lent_to("C", "offC") }, 1);
    let s = s.operand(&const { Role::Y.lent_to("S", "offS") }, 1);
    let c = c.with_element_bytes(request.precision.real_bytes());
    request.submit(USUAL, &[&a, &b, &c, &s], request.traffic(6.0), |call| {
        ops::givens(call, a.view(), b.view(), c.view(), s.view())
    })
}

pub fn rotmg(request: &Request, [d1, d2, x1, y1, parameters]: [VectorArgument; 5]) -> Completion {
    let d1 = d1.operand(&const { Role::X.lent_to("D1", "offD1") }, 1);
    let d2 = d2.operand(&const { Role::Y.lent_to("D2", "offD2") }, 1);
    let x1 = x1.operand(&const { Role::X.lent_to("X1", "offX1") }, 1);
    let y1 = y1.operand(&const { Role::Y.lent_to("Y1", "offY1") }, 1);
    let parameters = parameters.operand(&PARAMETERS, PARAMETER_COUNT);
    request.submit(USUAL, &[&d1, &d2, &x1, &y1, &parameters], request.traffic(12.0), |call| {
        ops::modified_givens(call, d1.view(), d2.view(), x1.view(), y1.view(), parameters.view())
    })
}

pub fn had(
    request: &Request,
    n: usize,
    alpha: Scalar,
    [x, y, z]: [VectorArgument; 3],
    beta: Scalar,
) -> Completion {
    const Z: Role = Role { step_name: "incz", ..Role::C.lent_to("Z", "offz") };
    let (x, y, z) = (x.operand(&Role::X, n), y.operand(&Role::Y, n), z.operand(&Z, n));
    request.submit(USUAL, &[&x, &y, &z], request.traffic(4.0 * n as f64), |call| {
        ops::hadamard(call, alpha, [x.view(), y.view()], beta, z.view())
    })
}

/// The first two offsets of each entry stand for those of `x` and `y`.
pub fn axpy_batch(
    request: &Request,
    n: usize,
    [x, y]: [VectorArgument; 2],
    entries: impl ExactSizeIterator<Item = BatchEntry>,
) -> Completion {
    const FURTHEST: [Role; 2] =
        [Role { offset_name: "max(offsx)", ..Role::X }, Role { offset_name: "max(offsy)", ..Role::Y }];
    let list = batch::list(entries)?;
    let [x_offset, y_offset, _] = batch::furthest(&list);
    let last_x = VectorArgument { offset: x_offset, ..x }.operand(&FURTHEST[0], n);
    let last_y = VectorArgument { offset: y_offset, ..y }.operand(&FURTHEST[1], n);
    request.submit(USUAL, &[&last_x, &last_y], request.traffic(3.0 * n as f64 * list.len() as f64), |call| {
        let [x, y] = [x, y].map(|vector| Vector::new(vector.buffer, 0, n, vector.increment));
        ops::axpy_batched(call, x, y, &list)
    })
}
