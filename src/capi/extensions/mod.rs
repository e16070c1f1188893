//! Beyond clBLAS.

mod convolutions;
mod errors;
mod float_scalars;
mod half;
mod matrices;
mod resources;
mod vectors;

pub use self::convolutions::*;
pub use self::errors::*;
pub use self::float_scalars::*;
pub use self::half::*;
pub use self::matrices::*;
pub use self::resources::*;
pub use self::vectors::*;
