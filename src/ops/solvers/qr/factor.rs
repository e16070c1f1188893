//! geqrf: blocks of columns from left to right, and panels within each block.

use super::block::{Block, Room, prepare_blocks};
use super::panel::Panels;
use crate::error::Result;
use crate::model::Stack;
use crate::ops::scratch::pieces;
use crate::ops::solvers::workspace::{Part, with_parts};
use crate::runtime::Call;

/// Replaces `a` with R and the reflectors. `tau` is a column of min(rows, columns).
pub fn qr(call: &mut Call, a: Stack, tau: Stack) -> Result<()> {
    call.retrying(|call| {
        let factoring = Factoring::new(call, a)?;
        if factoring.panels.fits_one_tile(a) {
            let nothing = tau.with_rows(0..0);
            return factoring.run(call, a, tau, [nothing; 3]);
        }
        with_parts(call, a.count, factoring.parts(a), |call, items, parts| {
            factoring.run(call, a.items(items.clone()), tau.items(items), parts)
        })
    })
}

/// The kernels and the size of blocks for one shape of matrix.
pub struct Factoring<'a> {
    panels: Panels<'a>,
    width: usize,
}

impl<'a> Factoring<'a> {
    pub fn new(call: &Call<'a>, a: Stack) -> Result<Self> {
        let panels = Panels::new(call, a)?;
        // Wider blocks pass over the matrix less often, and their panels over the block more often.
        let balanced = (panels.side * a.columns()).isqrt();
        let width = if a.columns() <= panels.side { panels.side } else { prepare_blocks(call, balanced)? };
        Ok(Self { panels, width })
    }

    pub fn parts(&self, a: Stack) -> [Part; 3] {
        let [gram, weights] = Room::parts(self.width.min(a.rows()), a.columns());
        [gram, weights, Part::values(self.panels.side, self.panels.tiles_below_root(a.rows()))]
    }

    pub fn run(&self, call: &mut Call, a: Stack, tau: Stack, parts: [Stack; 3]) -> Result<()> {
        match a.first.conjugated {
            true => self.in_blocks(call, a.conjugated(), tau.conjugated(), self.width, parts),
            false => self.in_blocks(call, a, tau, self.width, parts),
        }
    }

    fn in_blocks(
        &self,
        call: &mut Call,
        a: Stack,
        tau: Stack,
        width: usize,
        parts: [Stack; 3],
    ) -> Result<()> {
        let ([gram, weights, tile_taus], side) = (parts, self.panels.side);
        if a.columns() <= side {
            return self.panels.factor(call, a, tau, gram.with_rows(0..0), tile_taus);
        }
        pieces(tau.rows(), width).try_for_each(|own| {
            let block = Block::stored_in(a, tau, own.clone(), true, Room { gram, weights });
            let below = a.with_rows(own.start..a.rows());
            let (columns, rest) = (below.with_columns(own.clone()), below.with_columns(own.end..a.columns()));
            if own.len() <= side {
                self.panels.factor(call, columns, tau.with_rows(own), block.gram, tile_taus)?;
            } else {
                self.in_blocks(call, columns, tau.with_rows(own), side, parts)?;
                if rest.columns() > 0 {
                    block.find_gram(call)?;
                }
            }
            block.reflect(call, rest)
        })
    }
}
