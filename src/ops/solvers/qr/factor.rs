//! geqrf: blocks of columns from left to right, and panels within each block.

use super::block::{Block, Room, prepare_blocks};
use super::gram::{Passes, WIDEST_UPDATE};
use super::tiles::Tiles;
use super::tiny::Tiny;
use crate::cl::Mem;
use crate::error::Result;
use crate::model::{Matrix, Stack};
use crate::ops::scratch::pieces;
use crate::ops::solvers::spare_builds;
use crate::ops::solvers::workspace::{Part, with_parts};
use crate::runtime::Call;

/// Replaces `a` with R and the reflectors. `tau` is a column of min(rows, columns).
pub fn qr(call: &mut Call, a: Stack, tau: Stack) -> Result<()> {
    spare_builds(call, [a]);
    call.retrying(|call| {
        if let Some(tiny) = Tiny::new(call, a)? {
            return tiny.factor(call, a, tau);
        }
        let factoring = Factoring::choose(call, a)?;
        if matches!(factoring.panels, Panels::Tiles(tiles) if tiles.fits_one_tile(a)) {
            return factoring.run(call, a, tau, [tau.with_rows(0..0); 3]);
        }
        // Its first launch is not the call's first.
        if let Panels::Passes(passes) = factoring.panels {
            passes.rehearse(call, nothing())?;
        }
        with_parts(call, a.count, factoring.parts(a), |call, items, parts| {
            factoring.run(call, a.items(items.clone()), tau.items(items), parts)
        })
    })
}

/// The two ways to factor a panel.
#[derive(Clone, Copy)]
enum Panels<'a> {
    Tiles(Tiles<'a>),
    Passes(Passes<'a>),
}

impl Panels<'_> {
    fn side(self) -> usize {
        match self {
            Self::Tiles(tiles) => tiles.side,
            Self::Passes(passes) => passes.side,
        }
    }

    /// Whether the panels' own kernels are best for all of `a`.
    fn need_no_gemm(self, a: Stack) -> bool {
        const SMALL: usize = 1 << 21;
        let is_small = a.columns() <= WIDEST_UPDATE && a.elements() <= SMALL;
        a.columns() <= self.side() || (matches!(self, Self::Passes(_)) && is_small)
    }
}

/// The kernels and the size of blocks for one shape of matrix.
pub struct Factoring<'a> {
    panels: Panels<'a>,
    width: usize,
}

impl<'a> Factoring<'a> {
    /// For a stage of a longer routine. The memory depends on the panels' kernel, so if the driver is going to refuse
    /// that, it has to do so now.
    pub fn new(call: &mut Call<'a>, a: Stack) -> Result<Self> {
        call.retrying(|call| {
            let chosen = Self::choose(call, a)?;
            match chosen.panels {
                Panels::Tiles(tiles) => tiles.rehearse(call, nothing())?,
                Panels::Passes(passes) => passes.rehearse(call, nothing())?,
            }
            Ok(chosen)
        })
    }

    fn choose(call: &Call<'a>, a: Stack) -> Result<Self> {
        let passes = if Tiles::expect_one(call, a) { None } else { Passes::new(call, a)? };
        let panels = match passes {
            Some(passes) => Panels::Passes(passes),
            None => Panels::Tiles(Tiles::new(call, a)?),
        };
        // Wider blocks pass over the matrix less often, and their panels over the block more often.
        let (side, balanced) = (panels.side(), (panels.side() * a.columns()).isqrt());
        let width = if panels.need_no_gemm(a) { side } else { prepare_blocks(call, balanced)? };
        Ok(Self { panels, width })
    }

    pub fn parts(&self, a: Stack) -> [Part; 3] {
        let (has_head, for_panels) = match self.panels {
            Panels::Tiles(tiles) => (false, tiles.part(a.rows())),
            Panels::Passes(passes) => (!self.panels.need_no_gemm(a), passes.part(a)),
        };
        let [products, head] =
            Room::parts(self.width.min(a.rows()), if has_head { a.rows() } else { 0 }, a.columns());
        [products, head, for_panels]
    }

    pub fn run(&self, call: &mut Call, a: Stack, tau: Stack, parts: [Stack; 3]) -> Result<()> {
        let [a, tau] = [a, tau].map(|stack| if a.first.conjugated { stack.conjugated() } else { stack });
        let [products, head, for_panels] = parts;
        let room = Room { products, head };
        match self.panels {
            Panels::Tiles(tiles) if a.columns() <= tiles.side => {
                return tiles.factor(call, a, tau, products.with_rows(0..0), for_panels);
            }
            Panels::Tiles(_) => {}
            Panels::Passes(passes) => passes.clear(call, for_panels)?,
        }
        let is_block_a_tile = matches!(self.panels, Panels::Tiles(tiles) if tiles.side == self.width);
        for own in pieces(tau.rows(), self.width) {
            let (below, later_taus) = (from_diagonal(a, own.start), tau.with_rows(own.start..tau.rows()));
            if is_block_a_tile || self.panels.need_no_gemm(below) {
                return self.in_panels(call, [below, later_taus], room, for_panels);
            }
            let (columns, tau) = (below.with_columns(0..own.len()), tau.with_rows(own));
            self.in_panels(call, [columns, tau], room, for_panels)?;
            Block::stored_in(columns, tau, true, room).reflect_rest(call, below)?;
        }
        Ok(())
    }

    fn in_panels(&self, call: &mut Call, [a, tau]: [Stack; 2], room: Room, for_panels: Stack) -> Result<()> {
        pieces(tau.rows(), self.panels.side()).try_for_each(|own| {
            let below = from_diagonal(a, own.start);
            let (columns, tau) = (below.with_columns(0..own.len()), tau.with_rows(own));
            match self.panels {
                Panels::Passes(passes) => {
                    passes.factor(call, columns, tau, for_panels)?;
                    passes.reflect_rest(call, below, tau, for_panels)
                }
                Panels::Tiles(tiles) => {
                    let block = Block::stored_in(columns, tau, true, room);
                    tiles.factor(call, columns, tau, block.gram(), for_panels)?;
                    block.reflect(call, below.with_columns(tau.rows()..below.columns()))
                }
            }
        })
    }
}

fn nothing() -> Stack<'static> {
    Matrix::dense(Mem::NULL, 0, 0, 0, 0).into()
}

/// What lies below and to the right of a diagonal element, with that element.
fn from_diagonal(a: Stack, first: usize) -> Stack {
    a.submatrix(first..a.rows(), first..a.columns())
}
