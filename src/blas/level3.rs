//! Products and solves with a symmetric, Hermitian or triangular matrix.

use super::checks::{self, Check, TRSM, USUAL, WAIT_LIST_BEFORE_QUEUE, WITHOUT_SETUP};
use super::operand::Role;
use super::{Completion, Diagonal, MatrixArgument, Order, Request, Side, Transpose};
use crate::error::Result;
use crate::model::{Matrix, Mirror, Precision, Scalar, Triangle};
use crate::ops::{self, Product};
use crate::runtime::Call;

/// symm and hemm.
pub fn mirrored_product(
    request: &Request,
    mirror: Mirror,
    side: Side,
    triangle: Triangle,
    [m, n]: [usize; 2],
    alpha: Scalar,
    [a, b, c]: [MatrixArgument; 3],
    beta: Scalar,
) -> Completion {
    let k = side.square_order([m, n]);
    let (a, b, c) = (a.operand(&Role::A, [k, k]), b.operand(&Role::B, [m, n]), c.operand(&Role::C, [m, n]));
    request.submit(WAIT_LIST_BEFORE_QUEUE, &[&a, &b, &c], request.arithmetic([m, n, k], 1.0), |call| {
        let square = a.view().triangle(triangle).mirrored(mirror);
        let (a, b) = if side == Side::Left { (square, b.view()) } else { (b.view(), square) };
        ops::gemm(call, Product { alpha, a, b, beta, c: c.view() })
    })
}

/// syrk and herk, or with `b`, syr2k and her2k.
pub fn rank_k_update(
    request: &Request,
    mirror: Mirror,
    triangle: Triangle,
    op: Transpose,
    [n, k]: [usize; 2],
    alpha: Scalar,
    a: MatrixArgument,
    b: Option<MatrixArgument>,
    beta: Scalar,
    c: MatrixArgument,
) -> Completion {
    let hermitian = mirror == Mirror::Hermitian;
    let checks: &[Check] =
        if hermitian { &checks::herk(op.transposes == op.conjugates) } else { &checks::syrk(!op.conjugates) };
    let (a, c) = (a.operand(&Role::A, op.shape(n, k)), c.operand(&Role::C, [n, n]));
    let product = |right| {
        let (a, right, c) = (op.apply(a.view()), op.apply(right), c.view().triangle(triangle));
        let (b, c) = if hermitian { (right.adjoint(), c.mirrored(mirror)) } else { (right.transposed(), c) };
        Product { alpha, a, b, beta, c }
    };
    match b.map(|b| b.operand(&Role::B, op.shape(n, k))) {
        None => request.submit(checks, &[&a, &c], request.arithmetic([n, n, k], 0.5), |call| {
            ops::gemm(call, product(a.view()))
        }),
        Some(b) => request.submit(checks, &[&a, &b, &c], request.arithmetic([n, n, k], 1.0), |call| {
            ops::rank2k_update(call, product(b.view()))
        }),
    }
}

/// The arguments that trmm and trsm share.
#[derive(Clone, Copy, Debug)]
pub struct Triangular<'a> {
    pub side: Side,
    pub triangle: Triangle,
    pub op: Transpose,
    pub diagonal: Diagonal,
    /// The shape of B.
    pub shape: [usize; 2],
    pub alpha: Scalar,
    pub a: MatrixArgument<'a>,
    pub b: MatrixArgument<'a>,
}

impl Triangular<'_> {
    pub fn multiply(self, request: &Request) -> Completion {
        self.submit(request, USUAL, ops::triangular_multiply)
    }

    pub fn solve(self, request: &Request) -> Completion {
        let checks = match (request.precision, self.a.order) {
            (Precision::Double, Order::ColumnMajor) => WITHOUT_SETUP,
            (Precision::Double, Order::RowMajor) => USUAL,
            _ => TRSM,
        };
        self.submit(request, checks, ops::triangular_solve)
    }

    fn submit(
        self,
        request: &Request,
        checks: &[Check],
        from_the_left: fn(&mut Call, Scalar, Matrix, Matrix) -> Result<()>,
    ) -> Completion {
        let ([m, n], k) = (self.shape, self.side.square_order(self.shape));
        let (a, b) = (self.a.operand(&Role::A, [k, k]), self.b.operand(&Role::B, [m, n]));
        request.submit(checks, &[&a, &b], request.arithmetic([m, n, k], 0.5), |call| {
            let (a, b) = (self.op.apply(a.triangular_view(self.triangle, self.diagonal)), b.view());
            match self.side {
                Side::Left => from_the_left(call, self.alpha, a, b),
                Side::Right => from_the_left(call, self.alpha, a.transposed(), b.transposed()),
            }
        })
    }
}
