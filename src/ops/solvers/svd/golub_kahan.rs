//! The singular vectors of a bidiagonal matrix, from the eigenvectors of a tridiagonal one of twice its order.
//!
//! That matrix has a zero diagonal, with both diagonals of the first interleaved beside it. For a singular value s it has
//! the eigenvalues s and -s, whose vectors interleave v with u and with -u. Where s is small these mix, so that neither
//! side is orthogonal by itself. A QR factorisation of each, largest value first, mends that: it moves a column by about
//! roundoff over its s, which changes the product by no more than roundoff.

use super::Sides;
use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::{Kernel, files};
use crate::model::{Matrix, Scalar, Stack};
use crate::ops::solvers::eigen::Tree;
use crate::ops::solvers::qr::{Applying, Factoring};
use crate::ops::solvers::workspace::{Claim, Lent, Needs, Part};
use crate::ops::stacks::{ELEMENTS, STACK, element_by_element, fill, groups_for};
use crate::runtime::{Call, Compiled, Grid};

pub static HALVES: Kernel = Kernel::new("svd_halves", |on| {
    element_by_element(on, c"take_half", &[STACK, files!("solvers/svd/halves")]).with_entries(&[c"put_half"])
});

/// All its memory is real. The parts for QR have a block for each side that is wanted, so that one pass serves both.
pub struct GolubKahan<'a> {
    blocks: usize,
    /// The diagonal beside the eigenvalues, the eigenvectors and later Q, their halves, and tau.
    parts: Claim<4>,
    tree: (Claim<5>, Tree),
    factoring: (Claim<3>, Factoring<'a>),
    applying: (Claim<2>, Applying),
}

impl<'a> GolubKahan<'a> {
    /// For `count` matrices of order `n`, and one or two sides.
    pub fn new(
        call: &mut Call<'a>,
        needs: &mut Needs,
        n: usize,
        blocks: usize,
        count: usize,
    ) -> Result<Self> {
        call.program(&HALVES)?;
        call.in_reals(|call| {
            call.program(&ELEMENTS)?;
            // Only their sizes count here.
            let halves =
                Stack { first: Matrix::dense(Mem::NULL, 0, n, n, n), stride: n * n, count: blocks * count };
            let tree = Tree::new(call, 2 * n, n)?;
            let (factoring, applying) = (Factoring::new(call, halves)?, Applying::new(call, n, n)?);
            let sizes = [(2 * n, 2), (n, 2 * n), (n, blocks * n), (n, blocks)];
            let for_each_side = |part: Part| part.real_blocks(blocks);
            Ok(Self {
                blocks,
                parts: needs.add(sizes.map(|(rows, columns)| Part::reals(rows, columns))),
                tree: (needs.add(tree.parts()), tree),
                factoring: (needs.add(factoring.parts(halves).map(for_each_side)), factoring),
                applying: (needs.add(applying.parts.map(for_each_side)), applying),
            })
        })
    }

    /// `chain` has the diagonal and the superdiagonal, interleaved. `info` changes only if this fails.
    pub fn find_vectors(
        &self,
        call: &mut Call,
        lent: Lent,
        chain: Stack,
        sides: Sides,
        info: Stack,
    ) -> Result<()> {
        let [lines, pair, halves, taus] = lent.get(self.parts);
        let n = halves.rows();
        let eigenvectors =
            pair.map(|two| Matrix { stored_rows: 2 * n, stored_columns: n, step: 2 * two.step, ..two });
        // Each with its columns of the parts, and with the first of the eigenvectors' rows that are its own.
        let wanted = || {
            let rows = sides.into_iter().zip([1, 0]).filter_map(|(side, row)| Some((side?, row)));
            rows.zip([0..n, n..2 * n])
        };

        call.in_reals(|call| {
            let ((claim, tree), diagonal) = (&self.tree, lines.with_columns(0..1));
            fill(call, Scalar::ZERO, Scalar::ZERO, diagonal)?;
            let eigenvalues = lines.submatrix(0..n, 1..2);
            tree.solve(call, [diagonal, chain], eigenvalues, Some(eigenvectors), info, lent.get(*claim))
        })?;
        wanted().try_for_each(|((_, row), own)| {
            let (from, to) = (eigenvectors.with_rows(row..2 * n), halves.with_columns(own));
            call.with_entry(&HALVES, c"take_half", |call, program| {
                call.launch(program, grid_over(program, to), &[&from, &to, &to.count])
            })
        })?;
        call.in_reals(|call| {
            self.find_bases(call, lent, [halves, taus, pair.with_columns(0..halves.columns())])
        })?;
        wanted().try_for_each(|((side, _), own)| {
            let [q, r] = [pair, halves].map(|part| part.with_columns(own.clone()));
            call.with_entry(&HALVES, c"put_half", |call, program| {
                call.launch(program, grid_over(program, side), &[&q, &r, &side, &side.count])
            })
        })
    }

    /// Leaves R in the first of the three, and Q in the last.
    fn find_bases(&self, call: &mut Call, lent: Lent, operands: [Stack; 3]) -> Result<()> {
        let apart = |part| in_blocks(part, self.blocks);
        let [halves, taus, bases] = operands.map(apart);
        let (claim, factoring) = &self.factoring;
        factoring.run(call, halves, taus, lent.get(*claim).map(apart))?;
        fill(call, Scalar::ZERO, Scalar::ONE, bases)?;
        let (claim, applying) = &self.applying;
        applying.run(call, [halves, taus], false, bases, lent.get(*claim).map(apart))
    }
}

fn grid_over(program: &Compiled, squares: Stack) -> Grid {
    let n = squares.rows();
    let padded = n.next_multiple_of(program.shape.item_rows) * n * squares.count;
    Grid::moving(groups_for(program, padded), 3 * squares.elements())
}

/// The matrices of a part, each cut into so many blocks of columns, as one longer stack.
fn in_blocks(part: Stack, blocks: usize) -> Stack {
    let block = part.with_columns(0..part.columns() / blocks);
    Stack { stride: part.stride / blocks, count: part.count * blocks, ..block }
}
