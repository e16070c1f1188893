//! QR factorisation by Householder reflectors, in LAPACK's form.
//!
//! A tree of tiles factors each narrow panel, and blocks of reflectors act on everything else through gemm.
//! All operands may be transposed or conjugated views.

mod apply;
mod block;
mod factor;
mod form;
mod least_squares;
mod panel;
mod reflecting;
mod tile;
mod tree;
mod weights;

pub use apply::{Applying, apply_q};
pub use factor::{Factoring, qr};
pub use form::form_q;
pub use least_squares::{SHIFTS, least_squares};
pub use reflecting::Reflecting;
pub use tile::{SMALL_TILE, TILE};
pub use weights::WEIGHTS;
