//! The routines that give one number. A scratch buffer, if the caller gives one, is held to clBLAS's rules.

use super::checks::USUAL;
use super::operand::{Operand, Role};
use super::status::{clblasInvalidDim, clblasInvalidIncX, clblasInvalidValue, clblasNotImplemented, refuse};
use super::vector::VectorOperand;
use super::{Completion, Request, VectorArgument};
use crate::cl::Mem;
use crate::error::Result;
use crate::model::Vector;
use crate::ops::{self, Destination, Extreme};
use crate::runtime::Call;

const SCRATCH: Role = Role::X.lent_to("scratchBuff", "");

fn room<'a>(scratch: Option<Mem<'a>>, role: &'static Role, len: usize) -> Option<VectorOperand<'a>> {
    scratch.map(|buffer| VectorArgument::contiguous(buffer, 0).operand(role, len))
}

/// For a result that is one part of an element.
fn real<'a>(request: &Request, result: VectorOperand<'a>) -> VectorOperand<'a> {
    result.with_element_bytes(request.precision.element_bytes() / request.precision.parts())
}

pub fn dot(
    request: &Request,
    n: usize,
    result: VectorArgument,
    x: VectorArgument,
    conjugate_x: bool,
    y: VectorArgument,
    scratch: Option<Mem>,
) -> Completion {
    let (x, y) = (x.operand(&Role::X, n), y.operand(&Role::Y, n));
    let result = result.operand(&const { Role::Y.lent_to("dotProduct", "offDP") }, 1);
    let room = room(scratch, &SCRATCH, n);
    let operands: &[&dyn Operand] = match &room {
        Some(room) => &[&x, &y, room, &result],
        None => &[&x, &y, &result],
    };
    request.submit(USUAL, operands, request.traffic(2.0 * n as f64), |call| {
        let x = if conjugate_x { x.view().conjugated() } else { x.view() };
        ops::dot(call, x, y.view(), Destination { result: result.view(), scratch })
    })
}

pub fn sum(request: &Request, n: usize, result: VectorArgument, x: VectorArgument) -> Completion {
    let (x, result) =
        (x.operand(&Role::X, n), result.operand(&const { Role::X.lent_to("sum", "offSum") }, 1));
    request.submit(USUAL, &[&x, &result], request.traffic(n as f64), |call| {
        ops::sum(call, x.view(), Destination { result: result.view(), scratch: None })
    })
}

pub fn nrm2(
    request: &Request,
    n: usize,
    result: VectorArgument,
    x: VectorArgument,
    scratch: Option<Mem>,
) -> Completion {
    let result = result.operand(&const { Role::Y.lent_to("NRM2", "offNRM2") }, 1);
    measure(request, n, x, room(scratch, &SCRATCH, n.saturating_mul(2)), real(request, result), ops::norm)
}

pub fn asum(
    request: &Request,
    n: usize,
    result: VectorArgument,
    x: VectorArgument,
    scratch: Option<Mem>,
) -> Completion {
    let result = result.operand(&const { Role::X.lent_to("asum", "offAsum") }, 1);
    measure(request, n, x, room(scratch, &SCRATCH, n), real(request, result), ops::sum_of_magnitudes)
}

pub fn iamax(
    request: &Request,
    n: usize,
    result: VectorArgument,
    x: VectorArgument,
    scratch: Option<Mem>,
) -> Completion {
    // Odd statuses, but the ones that callers of clBLAS get.
    const ROLE: Role = Role { bad_handle: clblasNotImplemented, too_short: clblasNotImplemented, ..SCRATCH };
    let result = result.operand(&const { Role::X.lent_to("iMax", "offiMax") }, 1);
    let extreme = Extreme { is_smallest: false, is_signed: false };
    find(request, extreme, true, n, x, room(scratch, &ROLE, n.saturating_mul(2)), result)
}

pub fn index_of(
    request: &Request,
    extreme: Extreme,
    first_index: u32,
    n: usize,
    result: VectorArgument,
    x: VectorArgument,
) -> Completion {
    if first_index > 1 {
        refuse!(clblasInvalidValue, "firstIndex is {first_index}, and must be 0 or 1");
    }
    if first_index == 0 && x.increment < 0 {
        refuse!(clblasInvalidIncX, "incx is {}, and must be positive when firstIndex is 0", x.increment);
    }
    let result = result.operand(&const { Role::X.lent_to("index", "offIndex") }, 1);
    find(request, extreme, first_index == 1, n, x, None, result)
}

fn find(
    request: &Request,
    extreme: Extreme,
    counts_from_one: bool,
    n: usize,
    x: VectorArgument,
    room: Option<VectorOperand>,
    result: VectorOperand,
) -> Completion {
    // A length that the buffer does not hold has a status of its own.
    if u32::try_from(n).is_err() && x.operand(&Role::X, n).check(request.precision.element_bytes()).is_ok() {
        refuse!(clblasInvalidDim, "N is {n}, and a position must fit a cl_uint");
    }
    measure(request, n, x, room, result.with_element_bytes(size_of::<u32>()), |call, x, to| {
        ops::index_of(call, extreme, counts_from_one, x, to)
    })
}

/// A reduction of one vector, which a negative increment makes empty, so that the result is 0.
fn measure(
    request: &Request,
    n: usize,
    x: VectorArgument,
    room: Option<VectorOperand>,
    result: VectorOperand,
    reduction: impl Fn(&mut Call, Vector, Destination) -> Result<()>,
) -> Completion {
    let (len, x) = (if x.increment < 0 { 0 } else { n }, x.operand(&Role::X, n));
    let operands: &[&dyn Operand] = match &room {
        Some(room) => &[&x, room, &result],
        None => &[&x, &result],
    };
    request.submit(USUAL, operands, request.traffic(len as f64), |call| {
        let to = Destination { result: result.view(), scratch: room.map(|room| room.view().buffer) };
        reduction(call, x.view().slice(0..len), to)
    })
}
