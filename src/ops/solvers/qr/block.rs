//! Applies a block of reflectors at once, as C - V Z.

use std::ops::Range;

use super::weights::{find_weights, most_reflectors};
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::model::{Scalar, Stack, Triangle};
use crate::ops::scratch::pieces;
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::gemm;
use crate::runtime::Call;

/// Wider or taller operands pass through the workspace in pieces of so many elements.
pub const MOST_IN_A_PIECE: usize = 1 << 22;

/// Builds what blocks need, and says how many reflectors each should have if about so many are `wanted`.
pub fn prepare_blocks(call: &Call, wanted: usize) -> Result<usize> {
    let width = (1 << wanted.ilog2()).min(most_reflectors(call)?);
    prove_last_resort(call)?;
    Ok(width)
}

/// The working memory of blocks.
#[derive(Clone, Copy)]
pub struct Room<'a> {
    pub gram: Stack<'a>,
    pub weights: Stack<'a>,
}

impl Room<'_> {
    /// For blocks of at most `width` reflectors, which act on so many `columns`.
    pub fn parts(width: usize, columns: usize) -> [Part; 2] {
        [Part::values(width, width), Part::values(width, columns.min(MOST_IN_A_PIECE / width))]
    }
}

/// The product Q of some reflectors, or its adjoint.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// Ones on the diagonal and zeros above it, in the view or in memory.
    vectors: Stack<'a>,
    tau: Stack<'a>,
    is_adjoint: bool,
    pub gram: Stack<'a>,
    weights: Stack<'a>,
}

impl<'a> Block<'a> {
    pub fn new(vectors: Stack<'a>, tau: Stack<'a>, is_adjoint: bool, room: Room<'a>) -> Self {
        let all = 0..tau.rows();
        let gram = room.gram.submatrix(all.clone(), all.clone());
        Self { vectors, tau, is_adjoint, gram, weights: room.weights.with_rows(all) }
    }

    /// Some of the reflectors that lie below the diagonal of `a`. They leave the rows above the first one alone.
    pub fn stored_in(
        a: Stack<'a>,
        tau: Stack<'a>,
        which: Range<usize>,
        is_adjoint: bool,
        room: Room<'a>,
    ) -> Self {
        let vectors = a.submatrix(which.start..a.rows(), which.clone()).unit_triangle(Triangle::Lower);
        Self::new(vectors, tau.with_rows(which), is_adjoint, room)
    }

    pub fn find_gram(&self, call: &mut Call) -> Result<()> {
        let needed = if self.is_adjoint { Triangle::Lower } else { Triangle::Upper };
        self.project(call, self.vectors, self.gram.triangle(needed))
    }

    /// `c = Q c`, once the Gram matrix is there.
    pub fn reflect(&self, call: &mut Call, c: Stack) -> Result<()> {
        pieces(c.columns(), self.weights.columns()).try_for_each(|columns| {
            let (weights, c) = (self.weights.with_columns(0..columns.len()), c.with_columns(columns));
            self.project(call, c, weights)?;
            self.weigh(call, weights)?;
            self.bands(c).try_for_each(|rows| {
                let vectors = self.vectors.with_rows(rows.clone());
                gemm(call, Scalar::MINUS_ONE, vectors, weights, Scalar::ONE, c.with_rows(rows))
            })
        })
    }

    /// Z from V^H C, which may be in the same place.
    pub fn weigh(&self, call: &mut Call, products: Stack) -> Result<Stack<'a>> {
        let weights = self.weights.with_columns(0..products.columns());
        find_weights(call, [self.gram, self.tau], self.is_adjoint, products, weights)?;
        Ok(weights)
    }

    /// `products = V^H c`.
    fn project(&self, call: &mut Call, c: Stack, products: Stack) -> Result<()> {
        self.bands(c).try_for_each(|rows| {
            let beta = if rows.start == 0 { Scalar::ZERO } else { Scalar::ONE };
            let vectors = self.vectors.with_rows(rows.clone());
            gemm(call, Scalar::ONE, vectors.adjoint(), c.with_rows(rows), beta, products)
        })
    }

    /// A large product takes V's triangle apart from the rest, because gemm is quickest on rectangles.
    fn bands(&self, c: Stack) -> impl Iterator<Item = Range<usize>> + use<> {
        const WORTH_A_LAUNCH: usize = 1 << 26;
        let (rows, width) = (self.vectors.rows(), self.vectors.columns());
        let is_cut = !self.vectors.first.is_general() && c.elements().saturating_mul(width) >= WORTH_A_LAUNCH;
        let cut = if is_cut { width } else { rows };
        [0..cut, cut..rows].into_iter().filter(|band| !band.is_empty())
    }
}
