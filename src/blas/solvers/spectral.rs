//! syevd, gesvd and gelsd.

use super::{INFO, Problem, elimination, status, volume};
use crate::blas::operand::{Operand, Role};
use crate::blas::status::{clblasInvalidValue, refuse};
use crate::blas::{Completion, Job, Matrices, Request, Vectors};
use crate::model::{Scalar, Triangle};
use crate::ops::solvers;

const W: Role = Role::X.lent_to("W", "offW");
const S: Role = Role::X.lent_to("S", "offS");
const U: Role = Role { step_name: "ldu", ..Role::B.lent_to("U", "offU") };
const VT: Role = Role { step_name: "ldvt", ..Role::C.lent_to("VT", "offVT") };
const RANK: Role = Role::Y.lent_to("rank", "offRank");

pub fn eigen(
    request: &Request,
    job: Job,
    triangle: Triangle,
    n: usize,
    a: Matrices,
    [values, info]: [Vectors; 2],
) -> Completion {
    let (a, info) = (a.output(&Role::A, [n, n]), status(&INFO, info));
    let values = values.output(&W, n).with_element_bytes(request.precision.real_bytes());
    let wants_vectors = job != Job::NoVectors;
    let products = volume([n, n, n, a.count]) * if wants_vectors { 7.0 / 3.0 } else { 2.0 / 3.0 };
    Problem { sizes: &[n], operands: &[&a, &values, &info], products }.submit(request, |call| {
        solvers::eigen(call, a.view(), triangle, wants_vectors, values.view(), info.view())
    })
}

pub fn svd(
    request: &Request,
    [left, right]: [Job; 2],
    [m, n]: [usize; 2],
    [a, u, vt]: [Matrices; 3],
    [values, info]: [Vectors; 2],
) -> Completion {
    let (a, info) = (a.output(&Role::A, [m, n]), status(&INFO, info));
    let values = values.output(&S, m.min(n)).with_element_bytes(request.precision.real_bytes());
    let u = left.vectors(m.min(n), m).map(|count| u.output(&U, [m, count]));
    let vt = right.vectors(m.min(n), n).map(|count| vt.output(&VT, [count, n]));
    let sides = u.iter().chain(&vt).map(|side| side as &dyn Operand);
    let operands: Vec<&dyn Operand> = [&a as &dyn Operand, &values]
        .into_iter()
        .chain(sides.clone())
        .chain([&info as &dyn Operand])
        .collect();
    let products = elimination([m, n]) * (4 + 3 * sides.count()) as f64 * a.count as f64;
    Problem { sizes: &[m, n], operands: &operands, products }.submit(request, |call| {
        solvers::svd(call, a.view(), values.view(), [u, vt].map(|side| side.map(|it| it.view())), info.view())
    })
}

pub fn least_norm(
    request: &Request,
    [m, n, k]: [usize; 3],
    [a, b]: [Matrices; 2],
    Scalar { re: rcond, .. }: Scalar,
    [values, rank, info]: [Vectors; 3],
) -> Completion {
    if rcond.is_nan() {
        refuse!(clblasInvalidValue, "rcond is NaN");
    }
    let (a, b) = (a.output(&Role::A, [m, n]), b.output(&Role::B, [m.max(n), k]));
    let values = values.output(&S, m.min(n)).with_element_bytes(request.precision.real_bytes());
    let (rank, info) = (status(&RANK, rank), status(&INFO, info));
    let products = 4.0 * elimination([m, n]) + 4.0 * volume([m, n, k]);
    Problem { sizes: &[m, n, k], operands: &[&a, &b, &values, &rank, &info], products }
        .submit(request, |call| {
            solvers::least_norm(call, a.view(), b.view(), rcond, values.view(), rank.view(), info.view())
        })
}
