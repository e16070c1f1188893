//! Matrix-vector routines. Each serves dense, band and packed storage alike.

use super::checks::{GBMV, GEMV, USUAL, WAIT_LIST_BEFORE_QUEUE};
use super::matrix::{MatrixOperand, Storage};
use super::operand::{Operand, Role};
use super::{Completion, Diagonal, MatrixArgument, Request, Transpose, VectorArgument};
use crate::cl::Mem;
use crate::model::{Matrix, Mirror, Scalar, Triangle};
use crate::ops;

/// Level 2 has symmetric real matrices and Hermitian complex ones, and no others.
fn self_adjoint_view<'a>(request: &Request, a: &MatrixOperand<'a>, triangle: Triangle) -> Matrix<'a> {
    let mirror = if request.precision.is_complex() { Mirror::Hermitian } else { Mirror::Symmetric };
    a.view().triangle(triangle).mirrored(mirror)
}

/// gemv and gbmv.
pub fn general_matvec(
    request: &Request,
    op: Transpose,
    [m, n]: [usize; 2],
    alpha: Scalar,
    a: MatrixArgument,
    x: VectorArgument,
    beta: Scalar,
    y: VectorArgument,
) -> Completion {
    let checks = if matches!(a.storage, Storage::Band { .. }) { GBMV } else { GEMV };
    let [outputs, inputs] = op.shape(m, n);
    let (a, x, y) = (a.operand(&Role::A, [m, n]), x.operand(&Role::X, inputs), y.operand(&Role::Y, outputs));
    let work = request.traffic(a.elements(1.0) + m as f64 + n as f64);
    request.submit(checks, &[&a, &x, &y], work, |call| {
        ops::matvec(call, alpha, op.apply(a.view()), x.view(), beta, y.view())
    })
}

/// symv, hemv, sbmv, hbmv, spmv and hpmv.
pub fn self_adjoint_matvec(
    request: &Request,
    triangle: Triangle,
    n: usize,
    alpha: Scalar,
    a: MatrixArgument,
    x: VectorArgument,
    beta: Scalar,
    y: VectorArgument,
) -> Completion {
    let checks = match a.storage {
        Storage::Band { .. } => GBMV,
        Storage::Dense { .. } if !request.precision.is_complex() => GEMV,
        _ => WAIT_LIST_BEFORE_QUEUE,
    };
    let (a, x, y) = (a.operand(&Role::A, [n, n]), x.operand(&Role::X, n), y.operand(&Role::Y, n));
    request.submit(checks, &[&a, &x, &y], request.traffic(a.elements(0.5) + 2.0 * n as f64), |call| {
        ops::matvec(call, alpha, self_adjoint_view(request, &a, triangle), x.view(), beta, y.view())
    })
}

/// trmv, tbmv and tpmv.
pub fn triangular_matvec(
    request: &Request,
    triangle: Triangle,
    op: Transpose,
    diagonal: Diagonal,
    n: usize,
    a: MatrixArgument,
    x: VectorArgument,
    scratch: Option<Mem>,
) -> Completion {
    const SCRATCH: Role = Role { step_name: "incx", ..Role::Y.lent_to("scratchBuff", "") };
    let room = scratch.map(|buffer| VectorArgument::new(buffer, 0, x.increment).operand(&SCRATCH, n));
    let (a, x) = (a.operand(&Role::A, [n, n]), x.operand(&Role::X, n));
    let work = request.traffic(a.elements(0.5) + 2.0 * n as f64);
    let operands: &[&dyn Operand] = match &room {
        Some(room) => &[&a, &x, room],
        None => &[&a, &x],
    };
    request.submit(WAIT_LIST_BEFORE_QUEUE, operands, work, |call| {
        ops::triangular_matvec(
            call,
            Scalar::ONE,
            op.apply(a.triangular_view(triangle, diagonal)),
            x.view(),
            scratch,
        )
    })
}

/// trsv, tbsv and tpsv.
pub fn triangular_solve(
    request: &Request,
    triangle: Triangle,
    op: Transpose,
    diagonal: Diagonal,
    n: usize,
    a: MatrixArgument,
    x: VectorArgument,
) -> Completion {
    let (a, x) = (a.operand(&Role::A, [n, n]), x.operand(&Role::X, n));
    let work = request.traffic(a.elements(0.5) + 2.0 * n as f64);
    request.submit(WAIT_LIST_BEFORE_QUEUE, &[&a, &x], work, |call| {
        ops::triangular_solve_vector(call, op.apply(a.triangular_view(triangle, diagonal)), x.view())
    })
}

/// ger, geru and gerc.
pub fn general_rank1(
    request: &Request,
    [m, n]: [usize; 2],
    alpha: Scalar,
    x: VectorArgument,
    y: VectorArgument,
    conjugate_y: bool,
    a: MatrixArgument,
) -> Completion {
    let (a, x, y) = (a.operand(&Role::A, [m, n]), x.operand(&Role::X, m), y.operand(&Role::Y, n));
    request.submit(USUAL, &[&a, &x, &y], request.traffic(2.0 * a.elements(1.0)), |call| {
        let y = if conjugate_y { y.view().conjugated() } else { y.view() };
        ops::rank1_update(call, alpha, x.view(), y, a.view())
    })
}

/// syr, her, spr and hpr.
pub fn self_adjoint_rank1(
    request: &Request,
    triangle: Triangle,
    n: usize,
    alpha: Scalar,
    x: VectorArgument,
    a: MatrixArgument,
) -> Completion {
    let (a, x) = (a.operand(&Role::A, [n, n]), x.operand(&Role::X, n));
    request.submit(WAIT_LIST_BEFORE_QUEUE, &[&a, &x], request.traffic(2.0 * a.elements(0.5)), |call| {
        let row = if request.precision.is_complex() { x.view().conjugated() } else { x.view() };
        ops::rank1_update(call, alpha, x.view(), row, self_adjoint_view(request, &a, triangle))
    })
}

/// syr2, her2, spr2 and hpr2.
pub fn self_adjoint_rank2(
    request: &Request,
    triangle: Triangle,
    n: usize,
    alpha: Scalar,
    x: VectorArgument,
    y: VectorArgument,
    a: MatrixArgument,
) -> Completion {
    let (a, x, y) = (a.operand(&Role::A, [n, n]), x.operand(&Role::X, n), y.operand(&Role::Y, n));
    request.submit(WAIT_LIST_BEFORE_QUEUE, &[&a, &x, &y], request.traffic(2.0 * a.elements(0.5)), |call| {
        ops::rank2_update(call, alpha, x.view(), y.view(), self_adjoint_view(request, &a, triangle))
    })
}
