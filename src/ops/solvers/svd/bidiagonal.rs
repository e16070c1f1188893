//! Reduces a square matrix to a real upper bidiagonal one, by reflectors from the left and the right in turn.
//!
//! A step from the right is a step from the left on the transpose, so there is only one kind. Its change to the rest
//! of the matrix has rank one, and waits in a border, as a column on the right times a row below, until there are
//! enough for a gemm. One matvec then serves both the matrix and its border.

use super::{REFLECTOR, Sides};
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, files};
use crate::model::{Scalar, Stack};
use crate::ops::solvers::apply_q;
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::{STACK, gemm, groups_for, matvec};
use crate::runtime::{Call, Grid};

const BORDER: usize = 32;

pub static REFLECT: Kernel = Kernel::new("svd_reflect", |on| {
    let [items, each] = if on.is_gpu_style() { [64, 1] } else { [1, 512] };
    let sources = [STACK, REFLECTOR, files!("solvers/svd/bidiagonal")];
    Description {
        shape: [items, 1, each, 1, 1, on.precision.parts()],
        memory: |_, parts| 2 * BORDER * parts,
        options: vec![("MOST_PENDING", BORDER)],
        shrunk: Shape::with_half_the_items,
        ..Description::new(on, c"reflect", &sources).without_half(on)
    }
});

#[derive(Clone, Copy)]
pub struct Reduction<'a> {
    bordered: Stack<'a>,
    products: Stack<'a>,
    /// A column for each side.
    taus: Stack<'a>,
    chain: Stack<'a>,
}

impl<'a> Reduction<'a> {
    pub fn parts(n: usize) -> [Part; 4] {
        [
            Part::values(n + BORDER, n + BORDER),
            Part::values(n + BORDER, 1),
            Part::values(n, 2),
            Part::reals(2 * n - 1, 1),
        ]
    }

    pub fn new([bordered, products, taus, chain]: [Stack<'a>; 4]) -> Self {
        Self { bordered, products, taus, chain }
    }

    fn order(self) -> usize {
        self.taus.rows()
    }

    /// What [`Self::reduce`] replaces with its reflectors. Its largest element has to be near 1.
    pub fn matrix(self) -> Stack<'a> {
        self.bordered.submatrix(0..self.order(), 0..self.order())
    }

    /// The result's diagonal and superdiagonal, interleaved.
    pub fn chain(self) -> Stack<'a> {
        self.chain
    }

    pub fn reduce(self, call: &mut Call) -> Result<()> {
        let n = self.order();
        (0..2 * n - 1).try_for_each(|step| {
            // The line to be reflected is always a row of `m`.
            let m = if step % 2 == 0 { self.bordered.transposed() } else { self.bordered };
            let (row, column, pending) = (step / 2, step.div_ceil(2), step % BORDER);
            let (rows, tail) = (row..n + pending, column + 1..n);
            if !tail.is_empty() {
                let a = m.submatrix(rows.clone(), tail.clone()).conjugated();
                let line = a.with_rows(0..1).adjoint();
                matvec(call, Scalar::ONE, a, line, Scalar::ZERO, self.products.with_rows(rows))?;
            }
            let (tau, beta) = (
                self.taus.submatrix(row..row + 1, step % 2..step % 2 + 1),
                self.chain.with_rows(step..step + 1),
            );
            call.with_entry(&REFLECT, c"reflect", |call, program| {
                let groups = groups_for(program, n - row);
                let grid = Grid::moving(groups * m.count, (n - row) * (pending + 6) * m.count);
                call.launch(
                    program,
                    grid,
                    &[&m, &self.products, &tau, &beta, &n, &row, &column, &pending, &groups],
                )
            })?;
            if pending + 1 < BORDER {
                return Ok(());
            }
            let (below, border) = (row + 1..n, n..n + BORDER);
            let [right, under] =
                [m.submatrix(below.clone(), border.clone()), m.submatrix(border, tail.clone())];
            gemm(call, Scalar::MINUS_ONE, right, under, Scalar::ONE, m.submatrix(below, tail))
        })
    }

    /// Turns the sides of the bidiagonal matrix into those of the original.
    pub fn transform_back(self, call: &mut Call, sides: Sides) -> Result<()> {
        let n = self.order();
        let holders = [self.matrix(), self.matrix().transposed()];
        // The right side's reflectors start one place further on.
        sides.into_iter().zip(holders).enumerate().try_for_each(|(first, (side, holder))| {
            let Some(side) = side.filter(|_| first < n) else { return Ok(()) };
            let tau = self.taus.submatrix(0..n - first, first..first + 1);
            apply_q(call, holder.submatrix(first..n, 0..n - first), tau, false, side.with_rows(first..n))
        })
    }
}
