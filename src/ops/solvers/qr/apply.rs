//! ormqr: a product with the Q of stored reflectors.

use super::block::{Block, Room, prepare_blocks};
use crate::error::Result;
use crate::model::{Stack, Style};
use crate::ops::scratch::pieces;
use crate::ops::solvers::workspace::{Part, with_parts};
use crate::ops::stacks::ELEMENTS;
use crate::runtime::Call;

/// `c = Q c` or `c = Q^H c`. The first `tau.rows()` columns of `reflectors` count, and only below the diagonal.
pub fn apply_q(call: &mut Call, reflectors: Stack, tau: Stack, is_adjoint: bool, c: Stack) -> Result<()> {
    if tau.rows() == 0 || c.elements() == 0 {
        return Ok(());
    }
    call.retrying(|call| {
        let applying = Applying::new(call, tau.rows(), c.columns())?;
        with_parts(call, c.count, applying.parts, |call, items, parts| {
            let [reflectors, tau, c] = [reflectors, tau, c].map(|stack| stack.items(items.clone()));
            applying.run(call, [reflectors, tau], is_adjoint, c, parts)
        })
    })
}

/// The size of blocks for so many reflectors and columns, and their working memory.
pub struct Applying {
    width: usize,
    pub parts: [Part; 2],
}

impl Applying {
    pub fn new(call: &Call, reflectors: usize, columns: usize) -> Result<Self> {
        // A block's Gram matrix costs as much as a quarter of its width in columns, and on a GPU its launches far more.
        let least = if call.style() == Style::Cpu { 16 } else { 128 };
        let width = prepare_blocks(call, (columns / 4).max(least))?.min(reflectors);
        // A square Q fits the head, and of a taller one the rest is a rectangle.
        let head_rows =
            if call.style() == Style::Cpu { 0 } else { call.program(&ELEMENTS).and(Ok(reflectors + 1))? };
        Ok(Self { width, parts: Room::parts(width, head_rows, columns) })
    }

    pub fn run(
        &self,
        call: &mut Call,
        [reflectors, tau]: [Stack; 2],
        is_adjoint: bool,
        c: Stack,
        [products, head]: [Stack; 2],
    ) -> Result<()> {
        let [reflectors, tau, c] =
            [reflectors, tau, c].map(|stack| if c.first.conjugated { stack.conjugated() } else { stack });
        let mut blocks: Vec<_> = pieces(tau.rows(), self.width).collect();
        if !is_adjoint {
            blocks.reverse();
        }
        blocks.into_iter().try_for_each(|own| {
            let rows = own.start..c.rows();
            let columns = reflectors.submatrix(rows.clone(), own.clone());
            let block = Block::stored_in(columns, tau.with_rows(own), is_adjoint, Room { products, head });
            block.prepare(call)?;
            block.reflect(call, c.with_rows(rows))
        })
    }
}
