//! QR factorisation by Householder reflectors, in LAPACK's form.
//!
//! A narrow panel is factored through its Gram matrix where groups can wait for each other, and else by a tree of tiles.
//! Blocks of reflectors act on everything else through gemm.
//! All operands may be transposed or conjugated views.

mod apply;
mod block;
mod factor;
mod form;
mod gram;
mod least_squares;
mod reflecting;
mod tile;
mod tiles;
mod tiny;
mod tree;
mod weights;

pub use apply::apply_q;
pub use factor::{Factoring, qr};
pub use form::form_q;
pub use gram::GRAM;
pub use least_squares::{SHIFTS, least_squares};
pub use reflecting::Reflecting;
pub use tile::{SMALL_TILE, TILE};
pub use tiny::TINY;
pub use weights::WEIGHTS;
