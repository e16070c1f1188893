//! Applies a block of reflectors at once, as C - V Z.

use std::ops::Range;

use super::weights::{find_weights, most_reflectors};
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::model::{Scalar, Stack, Triangle};
use crate::ops::scratch::pieces;
use crate::ops::solvers::workspace::Part;
use crate::ops::stacks::{copy, gemm};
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
    /// The Gram matrix V^H V, and V^H C beside it.
    pub products: Stack<'a>,
    /// For a copy of V's leading rows with their ones and zeros, because a GPU's gemm is much quicker on plain
    /// rectangles. It may have no rows.
    pub head: Stack<'a>,
}

impl Room<'_> {
    /// For blocks of at most `width` reflectors, which act on so many `columns`.
    pub fn parts(width: usize, head_rows: usize, columns: usize) -> [Part; 2] {
        let most = MOST_IN_A_PIECE / width;
        [Part::values(width, width + columns.min(most)), Part::values(head_rows.min(most), width)]
    }
}

/// The product Q of some reflectors, or its adjoint.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// Ones on the diagonal and zeros above it, in the view or in memory.
    vectors: Stack<'a>,
    head: Stack<'a>,
    tau: Stack<'a>,
    is_adjoint: bool,
    products: Stack<'a>,
}

impl<'a> Block<'a> {
    pub fn new(vectors: Stack<'a>, tau: Stack<'a>, is_adjoint: bool, room: Room<'a>) -> Self {
        let head = room.head.submatrix(0..room.head.rows().min(vectors.rows()), 0..tau.rows());
        Self { vectors, head, tau, is_adjoint, products: room.products.with_rows(0..tau.rows()) }
    }

    /// The reflectors that lie below the diagonal of `columns`.
    pub fn stored_in(columns: Stack<'a>, tau: Stack<'a>, is_adjoint: bool, room: Room<'a>) -> Self {
        Self::new(columns.unit_triangle(Triangle::Lower), tau, is_adjoint, room)
    }

    pub fn gram(&self) -> Stack<'a> {
        self.products.with_columns(0..self.tau.rows())
    }

    fn weights(&self) -> Stack<'a> {
        self.products.with_columns(self.tau.rows()..self.products.columns())
    }

    /// Fills the head, and finds the Gram matrix.
    pub fn prepare(&self, call: &mut Call) -> Result<()> {
        self.fill_head(call)?;
        let gram = self.gram().triangle(if self.is_adjoint { Triangle::Lower } else { Triangle::Upper });
        self.bands(self.vectors).try_for_each(|(rows, vectors)| {
            let beta = if rows.start == 0 { Scalar::ZERO } else { Scalar::ONE };
            gemm(call, Scalar::ONE, vectors.adjoint(), vectors, beta, gram)
        })
    }

    /// `c = Q c`, once the block is prepared.
    pub fn reflect(&self, call: &mut Call, c: Stack) -> Result<()> {
        pieces(c.columns(), self.weights().columns()).try_for_each(|columns| {
            let (weights, c) = (self.weights().with_columns(0..columns.len()), c.with_columns(columns));
            self.project(call, c, weights)?;
            self.subtract(call, c)
        })
    }

    /// Multiplies by Q^H the columns of `a` that follow the reflectors' own.
    pub fn reflect_rest(&self, call: &mut Call, a: Stack) -> Result<()> {
        let (width, fitting) = (self.tau.rows(), a.columns().min(self.products.columns()));
        if a.columns() == width {
            return Ok(());
        }
        if self.head.rows() == 0 {
            self.prepare(call)?;
            return self.reflect(call, a.with_columns(width..a.columns()));
        }
        self.fill_head(call)?;
        // Below the diagonal of the Gram matrix, R meets only V's zeros. So one product serves for both.
        self.project(call, a.with_columns(0..fitting), self.products.with_columns(0..fitting))?;
        self.subtract(call, a.with_columns(width..fitting))?;
        self.reflect(call, a.with_columns(fitting..a.columns()))
    }

    /// Z from V^H C, which may be in the same place.
    pub fn weigh(&self, call: &mut Call, products: Stack) -> Result<Stack<'a>> {
        let weights = self.weights().with_columns(0..products.columns());
        find_weights(call, [self.gram(), self.tau], self.is_adjoint, products, weights)?;
        Ok(weights)
    }

    fn fill_head(&self, call: &mut Call) -> Result<()> {
        copy(call, Scalar::ONE, self.vectors.with_rows(0..self.head.rows()), self.head)
    }

    /// `products = V^H c`.
    fn project(&self, call: &mut Call, c: Stack, products: Stack) -> Result<()> {
        self.bands(c).try_for_each(|(rows, vectors)| {
            let beta = if rows.start == 0 { Scalar::ZERO } else { Scalar::ONE };
            gemm(call, Scalar::ONE, vectors.adjoint(), c.with_rows(rows), beta, products)
        })
    }

    /// `c = c - V Z`, once V^H c is in the place of the weights.
    fn subtract(&self, call: &mut Call, c: Stack) -> Result<()> {
        let weights = self.weigh(call, self.weights().with_columns(0..c.columns()))?;
        self.bands(c).try_for_each(|(rows, vectors)| {
            gemm(call, Scalar::MINUS_ONE, vectors, weights, Scalar::ONE, c.with_rows(rows))
        })
    }

    /// V in bands of rows. Even without a head, a large product takes the triangle apart from the rest.
    fn bands(&self, c: Stack) -> impl Iterator<Item = (Range<usize>, Stack<'a>)> + use<'a> {
        const WORTH_A_LAUNCH: usize = 1 << 26;
        let (rows, width) = (self.vectors.rows(), self.vectors.columns());
        let is_cut = !self.vectors.first.is_general() && c.elements().saturating_mul(width) >= WORTH_A_LAUNCH;
        let top = match self.head.rows() {
            0 => self.vectors.with_rows(0..if is_cut { width } else { rows }),
            _ => self.head,
        };
        let lower = top.rows()..rows;
        [(0..top.rows(), top), (lower.clone(), self.vectors.with_rows(lower))]
            .into_iter()
            .filter(|(band, _)| !band.is_empty())
    }
}
