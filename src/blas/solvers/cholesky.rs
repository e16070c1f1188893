//! potrf, potrs and posv.

use super::{INFO, Problem, status, volume};
use crate::blas::operand::Role;
use crate::blas::{Completion, Matrices, Request, Vectors};
use crate::model::{Stack, Triangle};
use crate::ops::solvers;
use crate::ops::stacks::Substitution;

/// The view whose lower triangle is the stored one. The transpose of U is the lower factor of the transpose of A.
pub(super) fn as_lower(a: Stack, triangle: Triangle) -> Stack {
    if triangle == Triangle::Lower { a } else { a.transposed() }
}

/// The L of A = L L^H.
fn lower_factor(a: Stack, triangle: Triangle) -> Stack {
    if triangle == Triangle::Lower { a } else { a.adjoint() }
}

pub fn factor(request: &Request, triangle: Triangle, n: usize, a: Matrices, info: Vectors) -> Completion {
    let (a, info) = (a.output(&Role::A, [n, n]), status(&INFO, info));
    Problem { sizes: &[n], operands: &[&a, &info], products: volume([n, n, n, a.count]) / 6.0 }
        .submit(request, |call| solvers::cholesky(call, as_lower(a.view(), triangle), info.view()))
}

pub fn solve(request: &Request, triangle: Triangle, [n, k]: [usize; 2], [a, b]: [Matrices; 2]) -> Completion {
    let (a, b) = (a.input(&Role::A, [n, n]), b.output(&Role::B, [n, k]));
    Problem { sizes: &[n, k], operands: &[&a, &b], products: volume([n, n, k, a.count]) }
        .submit(request, |call| solvers::cholesky_solve(call, lower_factor(a.view(), triangle), b.view()))
}

pub fn factor_and_solve(
    request: &Request,
    triangle: Triangle,
    [n, k]: [usize; 2],
    [a, b]: [Matrices; 2],
    info: Vectors,
) -> Completion {
    let (a, b, info) = (a.output(&Role::A, [n, n]), b.output(&Role::B, [n, k]), status(&INFO, info));
    let products = volume([n; 3]) / 6.0 + volume([n, n, k]);
    Problem { sizes: &[n, k], operands: &[&a, &b, &info], products }.submit(request, |call| {
        Substitution::prepare(call, b.view())?;
        solvers::factor_and_solve(
            call,
            solvers::Needs::default(),
            (b.view().first, info.view()),
            |call, _| solvers::cholesky(call, as_lower(a.view(), triangle), info.view()),
            |call, _, b| solvers::cholesky_solve(call, lower_factor(a.view(), triangle), b),
        )
    })
}
