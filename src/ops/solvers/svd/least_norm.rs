//! The least-squares solution of least norm: x = V S⁺ U^H b, around the QR of a matrix that is not square.

use super::square::Square;
use crate::error::Result;
use crate::kernel::{Kernel, files};
use crate::model::{Matrix, Scalar, Stack};
use crate::ops::solvers::qr::Reflecting;
use crate::ops::solvers::scaling::{EXPONENT, measure, rescale};
use crate::ops::solvers::workspace::{Needs, Part};
use crate::ops::solvers::{NUMBERS, spare_builds};
use crate::ops::stacks::{STACK, element_by_element, fill, gemm, groups_for};
use crate::runtime::{Call, Grid};

pub static DIVIDE: Kernel = Kernel::new("svd_weigh", |on| {
    element_by_element(on, c"divide", &[STACK, EXPONENT, NUMBERS, files!("solvers/svd/divide")])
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
    spare_builds(call, [a, b]);
    call.program(&DIVIDE)?;
    let mut needs = Needs::default();
    let square = Square::new(call, &mut needs, tall, [true; 2])?;
    let reflecting = Reflecting::new(call, &mut needs, order, k)?;
    let side = Part::values(order, order);
    let own = needs.add([Part::integers(k, 1), side, side, Part::values(order, k)]);
    needs.lend(call, 1, |call, _, lent| {
        let ([exponents, left, right, weights], tau) = (lent.get(own), square.tau(lent));
        square.decompose(call, lent, tall, values, [Some(left), Some(right)], info)?;
        let ([left, right], top) = (if m < n { [right, left] } else { [left, right] }, b.with_rows(0..order));

        // Right-hand sides are separate problems, each with its own scale.
        let (given, exponents) = (each_column(b.with_rows(0..m)), each_column(exponents.transposed()));
        measure(call, given, exponents, None)?;
        rescale(call, given, given, None, Some(exponents))?;
        if m > n {
            reflecting.run(call, lent, [a, tau], true, b)?;
        }
        gemm(call, Scalar::ONE, left.adjoint(), top, Scalar::ZERO, weights)?;
        call.with_entry(&DIVIDE, c"divide", |call, program| {
            let grid = Grid::moving(groups_for(program, weights.elements()), 2 * weights.elements());
            call.launch(
                program,
                grid,
                &[&weights, &values, &exponents, &rank, &info, &[Scalar::real(rcond); 2]],
            )
        })?;
        gemm(call, Scalar::ONE, right.conjugated(), weights, Scalar::ZERO, top)?;
        if m < n {
            fill(call, Scalar::ZERO, Scalar::ZERO, b.with_rows(m..n))?;
            reflecting.run(call, lent, [tall, tau].map(Stack::conjugated), false, b)?;
        }

        // Below the solution lies what is left of b, whose norm is that of the residual if the rank is full.
        let [solution, rest] = [0..n, n..b.rows()].map(|rows| each_column(b.with_rows(rows)));
        let shared_exponent = Stack { stride: 0, count: k, ..square.exponent(lent) };
        rescale(call, solution, solution, Some(exponents), Some(shared_exponent))?;
        rescale(call, rest, rest, Some(exponents), None)?;
        square.scale_back(call, lent, values)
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
