//! getrf, getrs, gesv and laswp.

use super::{INFO, Integers, Problem, elimination, status, volume};
use crate::blas::operand::Role;
use crate::blas::status::{clblasInvalidValue, refuse};
use crate::blas::{Completion, Matrices, Request, StackArgument, Transpose, VectorArgument, Vectors};
use crate::ops::solvers::{self, Swaps};

const PIVOTS: Role = Role::X.lent_to("ipiv", "offIpiv");

pub(super) fn given_pivots(pivots: Vectors, len: usize) -> Integers {
    pivots.input(&PIVOTS, len).with_element_bytes(size_of::<i32>())
}

fn wanted_pivots(pivots: Vectors, len: usize) -> Integers {
    pivots.output(&PIVOTS, len).with_element_bytes(size_of::<i32>())
}

pub fn factor(
    request: &Request,
    [m, n]: [usize; 2],
    a: Matrices,
    [pivots, info]: [Vectors; 2],
) -> Completion {
    let (a, pivots, info) =
        (a.output(&Role::A, [m, n]), wanted_pivots(pivots, m.min(n)), status(&INFO, info));
    Problem {
        sizes: &[m, n],
        operands: &[&a, &pivots, &info],
        products: elimination([m, n]) * a.count as f64,
    }
    .submit(request, |call| solvers::lu(call, a.view(), pivots.view(), info.view()))
}

pub fn solve(
    request: &Request,
    op: Transpose,
    [n, k]: [usize; 2],
    [a, b]: [Matrices; 2],
    pivots: Vectors,
) -> Completion {
    let (a, pivots, b) = (a.input(&Role::A, [n, n]), given_pivots(pivots, n), b.output(&Role::B, [n, k]));
    let products = volume([n, n, k, a.count]);
    Problem { sizes: &[n, k], operands: &[&a, &pivots, &b], products }.submit(request, |call| {
        let factors = if op.conjugates { a.view().conjugated() } else { a.view() };
        solvers::lu_solve(call, factors, pivots.view(), op.transposes, b.view())
    })
}

pub fn factor_and_solve(
    request: &Request,
    [n, k]: [usize; 2],
    [a, b]: [Matrices; 2],
    [pivots, info]: [Vectors; 2],
) -> Completion {
    let (a, b) = (a.output(&Role::A, [n, n]), b.output(&Role::B, [n, k]));
    let (pivots, info) = (wanted_pivots(pivots, n), status(&INFO, info));
    let products = elimination([n, n]) + volume([n, n, k]);
    Problem { sizes: &[n, k], operands: &[&a, &pivots, &b, &info], products }
        .submit(request, |call| solvers::lu_and_solve(call, a.view(), pivots.view(), info.view(), b.view()))
}

/// `first` and `last` count from 1. As in LAPACK, the pivot of row `first` is at that place whatever the increment.
pub fn swap_rows(
    request: &Request,
    [m, n]: [usize; 2],
    a: Matrices,
    [first, last]: [usize; 2],
    pivots: Vectors,
) -> Completion {
    const FROM_K1: Role = Role { step_name: "incx", ..PIVOTS.lent_to("ipiv", "offIpiv+k1-1") };
    if m > 0 && !(1 <= first && first <= last && last <= m) {
        refuse!(clblasInvalidValue, "k1 is {first} and k2 is {last}, but 1 <= k1 <= k2 <= M = {m} must hold");
    }
    let rows = first.saturating_sub(1)..last;
    let VectorArgument { buffer, offset, increment } = pivots.first;
    let in_use = VectorArgument::new(buffer, offset.saturating_add(rows.start), increment.saturating_abs());
    let pivots =
        StackArgument::single(in_use).input(&FROM_K1, rows.len()).with_element_bytes(size_of::<i32>());
    let a = a.output(&Role::A, [m, n]);
    Problem { sizes: &[m, n], operands: &[&a, &pivots], products: 0.0 }.submit(request, |call| {
        let swaps = Swaps { pivots: pivots.view(), first_row: rows.start, is_backwards: increment < 0 };
        solvers::swap_rows(call, swaps, a.view())
    })
}
