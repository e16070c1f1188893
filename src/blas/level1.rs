//! Vector routines.

use super::checks::{SCAL, USUAL};
use super::operand::Role;
use super::status::clblasNotImplemented;
use super::vector::VectorOperand;
use super::{Completion, Request, VectorArgument};
use crate::cl::Mem;
use crate::error::Result;
use crate::model::{Scalar, Vector};
use crate::ops;
use crate::runtime::Call;

const SCRATCH: Role = Role::X.lent_to("scratchBuff", "");
const PARAMETERS: Role = Role::Y.lent_to("PARAM", "offParam");
/// The flag and the four entries of a modified rotation.
const PARAMETER_COUNT: usize = 5;

/// A routine whose operands are X and Y alone, and which goes over `passes` vectors' worth of memory.
fn pairwise(
    request: &Request,
    n: usize,
    [x, y]: [VectorArgument; 2],
    passes: f64,
    body: impl FnOnce(&mut Call, Vector, Vector) -> Result<()>,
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

pub fn dot(
    request: &Request,
    n: usize,
    result: VectorArgument,
    x: VectorArgument,
    conjugate_x: bool,
    y: VectorArgument,
    scratch: Mem,
) -> Completion {
    let (x, y) = (x.operand(&Role::X, n), y.operand(&Role::Y, n));
    let room = VectorArgument::contiguous(scratch, 0).operand(&SCRATCH, n);
    let result = result.operand(&const { Role::Y.lent_to("dotProduct", "offDP") }, 1);
    request.submit(USUAL, &[&x, &y, &room, &result], request.traffic(2.0 * n as f64), |call| {
        let x = if conjugate_x { x.view().conjugated() } else { x.view() };
        ops::dot(call, x, y.view(), result.view(), scratch)
    })
}

pub fn nrm2(
    request: &Request,
    n: usize,
    result: VectorArgument,
    x: VectorArgument,
    scratch: Mem,
) -> Completion {
    let room = VectorArgument::contiguous(scratch, 0).operand(&SCRATCH, n.saturating_mul(2));
    let result = result.operand(&const { Role::Y.lent_to("NRM2", "offNRM2") }, 1);
    reduce(request, n, x, room, result.with_element_bytes(request.precision.real_bytes()), ops::norm)
}

pub fn asum(
    request: &Request,
    n: usize,
    result: VectorArgument,
    x: VectorArgument,
    scratch: Mem,
) -> Completion {
    let room = VectorArgument::contiguous(scratch, 0).operand(&SCRATCH, n);
    let result = result.operand(&const { Role::X.lent_to("asum", "offAsum") }, 1);
    reduce(
        request,
        n,
        x,
        room,
        result.with_element_bytes(request.precision.real_bytes()),
        ops::sum_of_magnitudes,
    )
}

pub fn iamax(
    request: &Request,
    n: usize,
    result: VectorArgument,
    x: VectorArgument,
    scratch: Mem,
) -> Completion {
    // Odd statuses, but the ones that callers of clBLAS get.
    const ROLE: Role = Role { bad_handle: clblasNotImplemented, too_short: clblasNotImplemented, ..SCRATCH };
    let room = VectorArgument::contiguous(scratch, 0).operand(&ROLE, n.saturating_mul(2));
    let result = result.operand(&const { Role::X.lent_to("iMax", "offiMax") }, 1);
    reduce(request, n, x, room, result.with_element_bytes(size_of::<u32>()), ops::index_of_largest)
}

/// A reduction of one vector. A negative increment makes the vector empty, so the result is 0.
fn reduce(
    request: &Request,
    n: usize,
    x: VectorArgument,
    scratch: VectorOperand,
    result: VectorOperand,
    reduction: fn(&mut Call, Vector, Vector, Mem) -> Result<()>,
) -> Completion {
    let (len, x) = (if x.increment < 0 { 0 } else { n }, x.operand(&Role::X, n));
    request.submit(USUAL, &[&x, &scratch, &result], request.traffic(len as f64), |call| {
        reduction(call, x.view().slice(0..len), result.view(), scratch.view().buffer)
    })
}
