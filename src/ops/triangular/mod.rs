//! Triangular solves and products in place. Large ones are halved until most of the work is an
//! ordinary product. Solves substitute and never invert, which keeps them backward stable.

mod halves;
mod matrix_solve;
mod multiply;
mod tiled_solve;
pub mod tiles;
mod vector_solve;

pub use halves::Halves;
pub use matrix_solve::{TRSM, build_matrix_solve, triangular_solve};
pub use multiply::triangular_multiply;
pub use tiled_solve::{NARROW_TRSM, solve_in_tiles};
pub use vector_solve::{DIVIDE, TRSV, triangular_solve_vector};
