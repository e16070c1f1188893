//! The general product: whole, one triangle of it, and in batches.

use super::checks::WITHOUT_SETUP;
use super::matrix::MatrixOperand;
use super::operand::{Operand, Role};
use super::status::*;
use super::{Completion, MatrixArgument, Request, Transpose, batch};
use crate::cl::Mem;
use crate::error::Result;
use crate::model::{Matrix, Scalar, Triangle};
use crate::ops::{self, BatchEntry, Product};
use crate::runtime::Call;

/// The matrices of C = alpha op(A) op(B) + beta C.
#[derive(Clone, Copy, Debug)]
pub struct Factors<'a> {
    ops: [Transpose; 2],
    sizes: [usize; 3],
    matrices: [MatrixOperand<'a>; 3],
    has_float_c: bool,
}

impl<'a> Factors<'a> {
    pub fn new(ops: [Transpose; 2], sizes: [usize; 3], [a, b, c]: [MatrixArgument<'a>; 3]) -> Self {
        let [m, n, k] = sizes;
        let a = a.operand(&Role::A, ops[0].shape(m, k));
        let b = b.operand(&Role::B, ops[1].shape(k, n));
        Self { ops, sizes, matrices: [a, b, c.operand(&Role::C, [m, n])], has_float_c: false }
    }

    /// For a request in half precision whose C holds floats.
    pub fn with_float_c(self) -> Self {
        let [a, b, c] = self.matrices;
        Self { matrices: [a, b, c.with_element_bytes(size_of::<f32>())], has_float_c: true, ..self }
    }

    /// The first of A, B and C that counts. With K = 0 the arguments of A and B may be anything.
    fn first_in_use(&self) -> usize {
        if self.sizes[2] == 0 { 2 } else { 0 }
    }

    /// Distances in A, B and C, without those that no check has bounded.
    fn in_use(&self, mut distances: [usize; 3]) -> [usize; 3] {
        distances[..self.first_in_use()].fill(0);
        distances
    }

    fn product(&self, alpha: Scalar, beta: Scalar) -> Product<'a> {
        let ([m, n, k], [a, b, c]) = (self.sizes, &self.matrices);
        let (a, b) = match k {
            0 => (Matrix::dense(Mem::NULL, 0, m, 0, m), Matrix::dense(Mem::NULL, 0, 0, n, 1)),
            _ => (self.ops[0].apply(a.view()), self.ops[1].apply(b.view())),
        };
        Product { alpha, a, b, beta, c: c.view() }
    }

    /// The same shapes at other offsets, which messages will name after `roles`.
    fn moved_to(&self, offsets: [usize; 3], roles: &'static [Role; 3]) -> Self {
        Self { matrices: [0, 1, 2].map(|i| self.matrices[i].moved_to(offsets[i], &roles[i])), ..*self }
    }

    /// Checks these matrices and runs `body`, which does the work of `products` whole products.
    fn submit(&self, request: &Request, products: f64, body: impl Fn(&mut Call) -> Result<()>) -> Completion {
        let operands = self.matrices.each_ref().map(|matrix| matrix as &dyn Operand);
        let work = request.arithmetic(self.sizes, products);
        request.submit(WITHOUT_SETUP, &operands[self.first_in_use()..], work, |call| {
            if self.has_float_c {
                call.give_floats();
            }
            body(call)
        })
    }
}

pub fn whole(request: &Request, alpha: Scalar, factors: Factors, beta: Scalar) -> Completion {
    factors.submit(request, 1.0, |call| ops::gemm(call, factors.product(alpha, beta)))
}

pub fn one_triangle(
    request: &Request,
    triangle: Triangle,
    alpha: Scalar,
    factors: Factors,
    beta: Scalar,
) -> Completion {
    factors.submit(request, 0.5, |call| {
        let product = factors.product(alpha, beta);
        ops::gemm(call, Product { c: product.c.triangle(triangle), ..product })
    })
}

const fn roles_with_offset_names([a, b, c]: [&'static str; 3]) -> [Role; 3] {
    [
        Role { offset_name: a, ..Role::A },
        Role { offset_name: b, ..Role::B },
        Role { offset_name: c, ..Role::C },
    ]
}

pub fn strided_batch(
    request: &Request,
    alpha: Scalar,
    first: Factors,
    beta: Scalar,
    strides: [usize; 3],
    count: usize,
) -> Completion {
    const LAST: [Role; 3] = roles_with_offset_names([
        "offA+(batchCount-1)*strideA",
        "offB+(batchCount-1)*strideB",
        "offC+(batchCount-1)*strideC",
    ]);
    batch::check_count(count)?;
    if count > 1 && strides[2] == 0 {
        refuse!(clblasInvalidValue, "strideC is 0, so all {count} products would write the same matrix");
    }
    // The last product reaches furthest. An offset that saturates fits no buffer.
    let offsets = [0, 1, 2]
        .map(|i| strides[i].saturating_mul(count - 1).saturating_add(first.matrices[i].argument.offset));
    first.moved_to(offsets, &LAST).submit(request, count as f64, |call| {
        ops::gemm_strided(call, first.product(alpha, beta), first.in_use(strides), count)
    })
}

/// `factors` are at offset 0, and each entry has the offsets of its own product.
pub fn batch(
    request: &Request,
    factors: Factors,
    entries: impl ExactSizeIterator<Item = BatchEntry>,
) -> Completion {
    const FURTHEST: [Role; 3] = roles_with_offset_names(["max(offsA)", "max(offsB)", "max(offsC)"]);
    let list =
        batch::list(entries.map(|entry| BatchEntry { offsets: factors.in_use(entry.offsets), ..entry }))?;
    factors.moved_to(batch::furthest(&list), &FURTHEST).submit(request, list.len() as f64, |call| {
        ops::gemm_batched(call, factors.product(Scalar::ONE, Scalar::ZERO), &list)
    })
}
