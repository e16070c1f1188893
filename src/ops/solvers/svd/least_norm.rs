//! The least-squares solution of least norm: x = V S⁺ U^H b, around the QR of a matrix that is not square.

use super::ROUNDOFF;
use super::square::with_square;
use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::{Matrix, Scalar, Stack};
use crate::ops::solvers::scaling::{EXPONENT, measure, rescale};
use crate::ops::solvers::workspace::{Part, with_parts};
use crate::ops::solvers::{apply_q, build};
use crate::ops::stacks::{STACK, fill, gemm, groups_for};
use crate::runtime::{Call, Grid};

pub static DIVIDE: Kernel = Kernel::new("svd_divide", |on| {
    let [items, each] = if on.is_gpu_style() { [256, 1] } else { [1, 4096] };
    Description {
        shape: [items, 1, each, 1, 1, on.precision.parts()],
        ..Description::new(on, c"divide", &[STACK, EXPONENT, ROUNDOFF, files!("solvers/svd/divide")])
            .without_half(on)
    }
});

/// gelsd, for one matrix. `b` has as many rows as the longer side of `a`. An `rcond` below 0 means the machine's precision.
pub fn least_norm(
    call: &mut Call,
    a: Stack,
    b: Stack,
    rcond: f64,
    values: Stack,
    rank: Stack,
    info: Stack,
) -> Result<()> {
    let (m, n, k) = (a.rows(), a.columns(), b.columns());
    let (tall, order) = if m < n { (a.transposed(), m) } else { (a, n) };
    let parts = [
        Part::integers(1, 1),
        Part::integers(k, 1),
        Part::values(order, 1),
        Part::values(order, order),
        Part::values(order, order),
        Part::values(order, k),
    ];
    build(call, &[&DIVIDE])?;
    with_parts(call, 1, parts, |call, _, [exponent, b_exponents, tau, left, right, weights]| {
        with_square(call, 1, order, [true; 2], |call, _, square| {
            // Right-hand sides are separate problems, each with its own scale.
            let (given, b_exponents) =
                (each_column(b.with_rows(0..m)), each_column(b_exponents.transposed()));
            measure(call, a, exponent, Some(info))?;
            measure(call, given, b_exponents, None)?;
            rescale(call, given, given, None, Some(b_exponents))?;
            square.take(call, tall, exponent, tau)?;
            square.decompose(call, values, [Some(left), Some(right)], info)?;

            let ([left, right], top) =
                (if m < n { [right, left] } else { [left, right] }, b.with_rows(0..order));
            if m > n {
                apply_q(call, a, tau, true, b)?;
            }
            gemm(call, Scalar::ONE, left.adjoint(), top, Scalar::ZERO, weights)?;
            call.with_entry(&DIVIDE, c"divide", |call, program| {
                let grid = Grid::moving(groups_for(program, weights.elements()), 2 * weights.elements());
                call.launch(
                    program,
                    grid,
                    &[&weights, &values, &b_exponents, &rank, &info, &[Scalar::real(rcond); 2]],
                )
            })?;
            gemm(call, Scalar::ONE, right.conjugated(), weights, Scalar::ZERO, top)?;
            if m < n {
                fill(call, Scalar::ZERO, Scalar::ZERO, b.with_rows(m..n))?;
                apply_q(call, tall.conjugated(), tau.conjugated(), false, b)?;
            }

            // Below the solution lies what is left of b, whose norm is that of the residual if the rank is full.
            let [solution, rest] = [0..n, n..b.rows()].map(|rows| each_column(b.with_rows(rows)));
            rescale(
                call,
                solution,
                solution,
                Some(b_exponents),
                Some(Stack { stride: 0, count: k, ..exponent }),
            )?;
            rescale(call, rest, rest, Some(b_exponents), None)?;
            call.in_reals(|call| rescale(call, values, values, Some(exponent), None))
        })
    })
}

/// The columns of one matrix, as a stack.
fn each_column(matrix: Stack) -> Stack {
    let Matrix { step, transposed, .. } = matrix.first;
    Stack {
        stride: if transposed { 1 } else { step as usize },
        count: matrix.columns(),
        ..matrix.with_columns(0..1)
    }
}
