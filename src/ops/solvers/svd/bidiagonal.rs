//! Reduces a square matrix to a real upper bidiagonal one, by reflectors from the left and the right in turn.
//!
//! A step from the right is a step from the left on the transpose, so there is only one kind. Its change to the rest
//! of the matrix has rank one, and waits in a border, as a column on the right times a row below, until there are
//! enough for a gemm. One matvec then serves both the matrix and its border.

use super::Sides;
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, files};
use crate::model::{Scalar, Stack};
use crate::ops::solvers::qr::Reflecting;
use crate::ops::solvers::workspace::{Claim, Lent, Needs, Part};
use crate::ops::solvers::{NUMBERS, REFLECTOR};
use crate::ops::stacks::{STACK, gemm, groups_for, matvec};
use crate::runtime::{Call, Grid};

const BORDER: usize = 32;

pub static REFLECT: Kernel = Kernel::new("svd_reflect", |on| {
    let [items, each] = if on.is_gpu_style() { [64, 1] } else { [1, 512] };
    let sources = [STACK, NUMBERS, REFLECTOR, files!("solvers/svd/bidiagonal")];
    Description {
        shape: [items, 1, each, 1, 1, on.precision.parts()],
        memory: |_, parts| 2 * BORDER * parts,
        options: vec![("MOST_PENDING", BORDER)],
        shrunk: Shape::with_half_the_items,
        ..Description::new(on, c"reflect", &sources).without_half(on)
    }
});

pub struct Reduction {
    order: usize,
    /// The matrix with its border, the matvec's result, a column of tau for each side, and the bidiagonal matrix.
    parts: Claim<4>,
    reflecting: Option<Reflecting>,
}

impl Reduction {
    pub fn new(call: &Call, needs: &mut Needs, n: usize, wants_vectors: bool) -> Result<Self> {
        call.program(&REFLECT)?;
        prove_last_resort(call)?;
        let side = n + BORDER;
        let parts =
            [Part::values(side, side), Part::values(side, 1), Part::values(n, 2), Part::reals(2 * n - 1, 1)];
        let reflecting = wants_vectors.then(|| Reflecting::new(call, needs, n, n)).transpose()?;
        Ok(Self { order: n, parts: needs.add(parts), reflecting })
    }

    /// What [`Self::reduce`] replaces with its reflectors. It has to be scaled to elements near 1.
    pub fn matrix<'a>(&self, lent: Lent<'a>) -> Stack<'a> {
        lent.get(self.parts)[0].submatrix(0..self.order, 0..self.order)
    }

    /// Returns the *chain*: the result's diagonal and superdiagonal, interleaved.
    pub fn reduce<'a>(&self, call: &mut Call, lent: Lent<'a>) -> Result<Stack<'a>> {
        let (n, [bordered, products, taus, chain]) = (self.order, lent.get(self.parts));
        (0..2 * n - 1).try_for_each(|step| {
            // The line to be reflected is always a row of `m`.
            let m = if step % 2 == 0 { bordered.transposed() } else { bordered };
            let (row, column, pending) = (step / 2, step.div_ceil(2), step % BORDER);
            let (rows, tail) = (row..n + pending, column + 1..n);
            if !tail.is_empty() {
                let a = m.submatrix(rows.clone(), tail.clone()).conjugated();
                let line = a.with_rows(0..1).adjoint();
                matvec(call, Scalar::ONE, a, line, Scalar::ZERO, products.with_rows(rows))?;
            }
            let (tau, beta) =
                (taus.submatrix(row..row + 1, step % 2..step % 2 + 1), chain.with_rows(step..step + 1));
            call.with_entry(&REFLECT, c"reflect", |call, program| {
                let groups = groups_for(program, n - row);
                let grid = Grid::moving(groups * m.count, (n - row) * (pending + 6) * m.count);
                call.launch(
                    program,
                    grid,
                    &[&m, &products, &tau, &beta, &n, &row, &column, &pending, &groups],
                )
            })?;
            if pending + 1 < BORDER {
                return Ok(());
            }
            let (below, border) = (row + 1..n, n..n + BORDER);
            let [right, under] =
                [m.submatrix(below.clone(), border.clone()), m.submatrix(border, tail.clone())];
            gemm(call, Scalar::MINUS_ONE, right, under, Scalar::ONE, m.submatrix(below, tail))
        })?;
        Ok(chain)
    }

    /// Turns the sides of the bidiagonal matrix into those of the original.
    pub fn transform_back(&self, call: &mut Call, lent: Lent, sides: Sides) -> Result<()> {
        let (n, matrix, taus) = (self.order, self.matrix(lent), lent.get(self.parts)[2]);
        // The right side's reflectors start one place further on.
        [(0, matrix), (1, matrix.transposed())].into_iter().try_for_each(|(first, holder)| {
            let (Some(side), Some(reflecting)) = (sides[first], &self.reflecting) else { return Ok(()) };
            let reflectors =
                [holder.submatrix(first..n, 0..n - first), taus.submatrix(0..n - first, first..first + 1)];
            reflecting.run(call, lent, reflectors, false, side.with_rows(first..n))
        })
    }
}
