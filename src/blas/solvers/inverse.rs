//! trtri, potri and getri.

use super::cholesky::as_lower;
use super::lu::given_pivots;
use super::{INFO, Problem, status, volume};
use crate::blas::operand::Role;
use crate::blas::{Completion, Diagonal, Matrices, Request, Vectors};
use crate::model::Triangle;
use crate::ops::solvers;

pub fn of_triangle(
    request: &Request,
    triangle: Triangle,
    diagonal: Diagonal,
    n: usize,
    a: Matrices,
    info: Vectors,
) -> Completion {
    let (a, info) = (a.output(&Role::A, [n, n]), status(&INFO, info));
    Problem { sizes: &[n], operands: &[&a, &info], products: volume([n; 3]) / 6.0 }.submit(request, |call| {
        let a = a.view().first.triangle(triangle).with_unit_diagonal(diagonal == Diagonal::Unit);
        solvers::triangular_inverse(call, a, info.view())
    })
}

pub fn from_cholesky(
    request: &Request,
    triangle: Triangle,
    n: usize,
    a: Matrices,
    info: Vectors,
) -> Completion {
    let (a, info) = (a.output(&Role::A, [n, n]), status(&INFO, info));
    Problem { sizes: &[n], operands: &[&a, &info], products: volume([n; 3]) / 3.0 }.submit(request, |call| {
        solvers::cholesky_inverse(call, as_lower(a.view(), triangle).first, info.view())
    })
}

pub fn from_lu(request: &Request, n: usize, a: Matrices, [pivots, info]: [Vectors; 2]) -> Completion {
    let (a, pivots, info) = (a.output(&Role::A, [n, n]), given_pivots(pivots, n), status(&INFO, info));
    Problem { sizes: &[n], operands: &[&a, &pivots, &info], products: volume([n; 3]) * 2.0 / 3.0 }
        .submit(request, |call| solvers::lu_inverse(call, a.view().first, pivots.view(), info.view()))
}
