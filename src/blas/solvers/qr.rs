//! geqrf, orgqr, ormqr and gels.

use super::{INFO, Problem, elimination, status, volume};
use crate::blas::operand::Role;
use crate::blas::status::{clblasInvalidDim, clblasInvalidValue, refuse};
use crate::blas::{Completion, Matrices, Request, Side, Transpose, Vectors};
use crate::error::Result;
use crate::ops::solvers;

const TAU: Role = Role::X.lent_to("tau", "offTau");

fn is_adjoint(request: &Request, op: Transpose) -> Result<bool> {
    if request.precision.is_complex() && op.transposes && !op.conjugates {
        refuse!(
            clblasInvalidValue,
            "trans is clblasTrans, but with complex elements it must be clblasConjTrans"
        );
    }
    Ok(op.transposes)
}

pub fn factor(request: &Request, [m, n]: [usize; 2], a: Matrices, tau: Vectors) -> Completion {
    let (a, tau) = (a.output(&Role::A, [m, n]), tau.output(&TAU, m.min(n)));
    Problem { sizes: &[m, n], operands: &[&a, &tau], products: 2.0 * elimination([m, n]) * a.count as f64 }
        .submit(request, |call| solvers::qr(call, a.view(), tau.view()))
}

pub fn form_q(request: &Request, [m, n, k]: [usize; 3], a: Matrices, tau: Vectors) -> Completion {
    if n > m || k > n {
        refuse!(clblasInvalidDim, "M is {m}, N is {n} and K is {k}, but M >= N >= K must hold");
    }
    let (a, tau) = (a.output(&Role::A, [m, n]), tau.input(&TAU, k));
    let products =
        2.0 * volume([m, n, k]) - volume([m, k, k]) - volume([n, k, k]) + volume([k; 3]) * 2.0 / 3.0;
    Problem { sizes: &[m], operands: &[&a, &tau], products: products * a.count as f64 }
        .submit(request, |call| solvers::form_q(call, a.view(), tau.view()))
}

pub fn apply_q(
    request: &Request,
    side: Side,
    op: Transpose,
    [m, n, k]: [usize; 3],
    [a, c]: [Matrices; 2],
    tau: Vectors,
) -> Completion {
    let (is_adjoint, order) = (is_adjoint(request, op)?, side.square_order([m, n]));
    if k > order {
        refuse!(clblasInvalidDim, "K is {k}, but a Q of order {order} has no more reflectors than that");
    }
    let (a, tau, c) = (a.input(&Role::A, [order, k]), tau.input(&TAU, k), c.output(&Role::C, [m, n]));
    let products = 2.0 * volume([m, n, k]) - volume([side.square_order([n, m]), k, k]);
    Problem { sizes: &[m, n], operands: &[&a, &tau, &c], products }.submit(request, |call| {
        let (a, tau, c) = (a.view(), tau.view(), c.view());
        match side {
            Side::Left => solvers::apply_q(call, a, tau, is_adjoint, c),
            // The transpose of Q is the adjoint of what the conjugated reflectors make.
            Side::Right => {
                solvers::apply_q(call, a.conjugated(), tau.conjugated(), !is_adjoint, c.transposed())
            }
        }
    })
}

pub fn least_squares(
    request: &Request,
    op: Transpose,
    [m, n, k]: [usize; 3],
    [a, b]: [Matrices; 2],
    info: Vectors,
) -> Completion {
    let is_adjoint = is_adjoint(request, op)?;
    let (a, b, info) = (a.output(&Role::A, [m, n]), b.output(&Role::B, [m.max(n), k]), status(&INFO, info));
    let products =
        2.0 * elimination([m, n]) + 2.0 * volume([m, n, k]) - volume([m.min(n), m.min(n), k]) / 2.0;
    Problem { sizes: &[m, n, k], operands: &[&a, &b, &info], products }
        .submit(request, |call| solvers::least_squares(call, a.view(), is_adjoint, b.view(), info.view()))
}
