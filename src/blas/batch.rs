//! What the batched routines share, and the strided batches of gemv and trsm.

use super::checks::WITHOUT_SETUP;
use super::operand::Role;
use super::status::{clblasInvalidDim, clblasOutOfHostMemory, refuse};
use super::{Completion, Diagonal, Matrices, Request, Side, Transpose, Vectors};
use crate::error::Result;
use crate::model::{Scalar, Triangle};
use crate::ops::{BatchEntry, stacks};

pub fn check_count(count: usize) -> Result<()> {
    if count == 0 {
        refuse!(clblasInvalidDim, "batchCount is 0; sizes must be at least 1");
    }
    Ok(())
}

pub(super) fn list(entries: impl ExactSizeIterator<Item = BatchEntry>) -> Result<Vec<BatchEntry>> {
    let mut list = Vec::new();
    if list.try_reserve_exact(entries.len()).is_err() {
        refuse!(clblasOutOfHostMemory, "there is no memory to list a batch of {}", entries.len());
    }
    list.extend(entries);
    Ok(list)
}

/// The largest offset of each operand.
pub(super) fn furthest(list: &[BatchEntry]) -> [usize; 3] {
    [0, 1, 2].map(|i| list.iter().map(|entry| entry.offsets[i]).max().unwrap_or(0))
}

pub fn matvec(
    request: &Request,
    op: Transpose,
    [m, n]: [usize; 2],
    alpha: Scalar,
    a: Matrices,
    x: Vectors,
    beta: Scalar,
    y: Vectors,
) -> Completion {
    let [outputs, inputs] = op.shape(m, n);
    let (a, x, y) = (a.input(&Role::A, [m, n]), x.input(&Role::X, inputs), y.output(&Role::Y, outputs));
    let work = request.traffic((m as f64 * n as f64 + m as f64 + n as f64) * a.count as f64);
    request.submit(WITHOUT_SETUP, &[&a, &x, &y], work, |call| {
        stacks::matvec(call, alpha, a.view().map(|a| op.apply(a)), x.view(), beta, y.view())
    })
}

pub fn triangular_solve(
    request: &Request,
    side: Side,
    triangle: Triangle,
    op: Transpose,
    diagonal: Diagonal,
    [m, n]: [usize; 2],
    alpha: Scalar,
    [a, b]: [Matrices; 2],
) -> Completion {
    let k = side.square_order([m, n]);
    let (a, b) = (a.input(&Role::A, [k, k]), b.output(&Role::B, [m, n]));
    request.submit(WITHOUT_SETUP, &[&a, &b], request.arithmetic([m, n, k], 0.5 * a.count as f64), |call| {
        let a =
            a.view().map(|a| op.apply(a.triangle(triangle).with_unit_diagonal(diagonal == Diagonal::Unit)));
        match side {
            Side::Left => stacks::solve(call, alpha, a, b.view()),
            Side::Right => stacks::solve(call, alpha, a.transposed(), b.view().transposed()),
        }
    })
}
