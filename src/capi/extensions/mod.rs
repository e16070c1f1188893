//! Beyond clBLAS.

mod convolutions;
mod errors;
mod half;
mod matrices;
mod vectors;

pub use self::convolutions::*;
pub use self::errors::*;
pub use self::half::*;
pub use self::matrices::*;
pub use self::vectors::*;
