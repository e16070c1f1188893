//! The singular vectors of a bidiagonal matrix, from the eigenvectors of a tridiagonal one of twice its order.
//!
//! That matrix has a zero diagonal, with both diagonals of the first interleaved beside it. For a singular value s it has
//! the eigenvalues s and -s, whose vectors interleave v with u and with -u. Where s is small these mix, so that neither
//! side is orthogonal by itself. A QR factorisation of each, largest value first, mends that: it moves a column by about
//! roundoff over its s, which changes the product by no more than roundoff.

use super::Sides;
use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::{Matrix, Scalar, Stack};
use crate::ops::solvers::eigen::Tree;
use crate::ops::solvers::workspace::{Part, joined};
use crate::ops::solvers::{form_q, qr};
use crate::ops::stacks::{STACK, copy, fill, groups_for};
use crate::runtime::{Call, Compiled, Grid};

pub static HALVES: Kernel = Kernel::new("svd_halves", |on| {
    let [items, each] = if on.is_gpu_style() { [256, 1] } else { [1, 4096] };
    Description {
        shape: [items, 1, each, 1, 1, on.precision.parts()],
        ..Description::new(on, c"take_half", &[STACK, files!("solvers/svd/halves")]).without_half(on)
    }
    .with_entries(&[c"put_half"])
});

/// All are real. The last three have a block for each side that is wanted, so that one QR serves both.
#[derive(Clone, Copy)]
pub struct GolubKahan<'a> {
    tree: &'a Tree,
    tree_parts: [Stack<'a>; 5],
    /// The diagonal, and the eigenvalues.
    lines: Stack<'a>,
    eigenvectors: Stack<'a>,
    halves: Stack<'a>,
    taus: Stack<'a>,
    signs: Stack<'a>,
}

impl<'a> GolubKahan<'a> {
    /// For a matrix of order `n`, and one or two sides.
    pub fn parts(n: usize, sides: usize, tree: &Tree) -> [Part; 10] {
        let sizes = [(2 * n, 2), (2 * n, n), (n, n * sides), (n, sides), (n, sides)];
        joined(sizes.map(|(rows, columns)| Part::reals(rows, columns)), tree.parts())
    }

    pub fn new(
        tree: &'a Tree,
        [lines, eigenvectors, halves, taus, signs, tree_parts @ ..]: [Stack<'a>; 10],
    ) -> Self {
        Self { tree, tree_parts, lines, eigenvectors, halves, taus, signs }
    }

    /// `chain` has the diagonal and the superdiagonal, interleaved. `info` changes only if this fails.
    pub fn find_vectors(self, call: &mut Call, chain: Stack, sides: Sides, info: Stack) -> Result<()> {
        let (n, blocks) = (self.taus.rows(), self.taus.columns());
        // Each with the first of the eigenvectors' rows that are its own, and with its block.
        let wanted =
            || sides.into_iter().zip([1, 0]).filter_map(|(side, row)| Some((side?, row))).enumerate();
        let half = |block: usize| self.halves.with_columns(block * n..(block + 1) * n);

        call.in_reals(|call| {
            let (diagonal, eigenvalues) = (self.lines.with_columns(0..1), self.lines.submatrix(0..n, 1..2));
            fill(call, Scalar::ZERO, Scalar::ZERO, diagonal)?;
            self.tree.solve(
                call,
                [diagonal, chain],
                eigenvalues,
                Some(self.eigenvectors),
                info,
                self.tree_parts,
            )
        })?;
        wanted().try_for_each(|(block, (_, row))| {
            call.with_entry(&HALVES, c"take_half", |call, program| {
                let (from, to) = (self.eigenvectors.with_rows(row..2 * n), half(block));
                call.launch(program, grid_over(program, to), &[&from, &to, &to.count])
            })
        })?;
        call.in_reals(|call| {
            let [halves, taus, signs] =
                [self.halves, self.taus, self.signs].map(|part| in_blocks(part, blocks));
            qr(call, halves, taus)?;
            copy(call, Scalar::ONE, halves.map(diagonal_of), signs)?;
            form_q(call, halves, taus)
        })?;
        wanted().try_for_each(|(block, (side, _))| {
            call.with_entry(&HALVES, c"put_half", |call, program| {
                let signs = self.signs.with_columns(block..block + 1);
                call.launch(program, grid_over(program, side), &[&half(block), &signs, &side, &side.count])
            })
        })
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

fn diagonal_of(square: Matrix) -> Matrix {
    Matrix { step: square.step + 1, ..square.with_rows(0..1) }.transposed()
}
