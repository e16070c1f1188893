//! orgqr: Q in the place of its reflectors, block by block from the last.

use super::block::{Block, MOST_IN_A_PIECE, Room, prepare_blocks};
use super::tiles::Tiles;
use super::tiny::Tiny;
use crate::error::Result;
use crate::model::{Scalar, Stack, Triangle};
use crate::ops::scratch::pieces;
use crate::ops::solvers::workspace::{Part, with_parts};
use crate::ops::stacks::{ELEMENTS, copy, fill, gemm};
use crate::runtime::Call;

/// Replaces `a` with the leading columns of Q. Its first `tau.rows()` columns hold the reflectors.
pub fn form_q(call: &mut Call, a: Stack, tau: Stack) -> Result<()> {
    if a.first.conjugated {
        return form_q(call, a.conjugated(), tau.conjugated());
    }
    if tau.rows() == 0 {
        return fill(call, Scalar::ZERO, Scalar::ONE, a);
    }
    call.retrying(|call| {
        if let Some(tiny) = Tiny::new(call, a)? {
            return tiny.form_q(call, a, tau);
        }
        let tiles = Tiles::expect_one(call, a).then(|| Tiles::new(call, a)).transpose()?;
        if let Some(tiles) = tiles.filter(|tiles| tiles.fits_one_tile(a)) {
            return tiles.form_q(call, a, tau);
        }
        call.program(&ELEMENTS)?;
        let width = prepare_blocks(call, (a.columns() / 4).max(64))?.min(tau.rows());
        let [products, head] = Room::parts(width, 0, a.columns());
        let rows = a.rows().min(MOST_IN_A_PIECE / width);
        // It lies as `a` does, so that the copy is straight.
        let aside = if a.first.transposed { Part::values(width, rows) } else { Part::values(rows, width) };
        with_parts(call, a.count, [products, head, aside], |call, items, [products, head, aside]| {
            let aside = if a.first.transposed { aside.transposed() } else { aside };
            in_blocks(call, a.items(items.clone()), tau.items(items), Room { products, head }, aside)
        })
    })
}

fn in_blocks(call: &mut Call, a: Stack, tau: Stack, room: Room, aside: Stack) -> Result<()> {
    let (rows, columns, count) = (a.rows(), a.columns(), tau.rows());
    fill(call, Scalar::ZERO, Scalar::ONE, a.with_rows(0..count).triangle(Triangle::Upper))?;
    fill(call, Scalar::ZERO, Scalar::ONE, a.submatrix(count..rows, count..columns))?;
    let blocks: Vec<_> = pieces(count, aside.columns()).collect();
    blocks.into_iter().rev().try_for_each(|own| {
        let below = a.with_rows(own.start..rows);
        let vectors = below.with_columns(own.clone());
        let block = Block::new(vectors, tau.with_rows(own.clone()), false, room);
        block.prepare(call)?;
        block.reflect(call, below.with_columns(own.end..columns))?;
        let weights = block.weigh(call, vectors.with_rows(0..own.len()).adjoint())?;
        replace_vectors(call, vectors, weights, aside)
    })
}

/// `vectors = I - vectors * weights`.
fn replace_vectors(call: &mut Call, vectors: Stack, weights: Stack, aside: Stack) -> Result<()> {
    pieces(vectors.rows(), aside.rows()).try_for_each(|rows| {
        let (piece, aside) =
            (vectors.with_rows(rows.clone()), aside.submatrix(0..rows.len(), 0..vectors.columns()));
        copy(call, Scalar::ONE, piece, aside)?;
        if rows.start > 0 {
            return gemm(call, Scalar::MINUS_ONE, aside, weights, Scalar::ZERO, piece);
        }
        fill(call, Scalar::ZERO, Scalar::ONE, piece)?;
        gemm(call, Scalar::MINUS_ONE, aside, weights, Scalar::ONE, piece)
    })
}
