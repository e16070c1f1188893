//! The routines of BLAS, and the library's extensions of it.

mod batched;
mod convolution;
mod elementwise;
mod level1;
mod level2;
mod level3;
mod mixed;
mod reduction;

pub use batched::*;
pub use convolution::*;
pub use elementwise::*;
pub use level1::*;
pub use level2::*;
pub use level3::*;
pub use mixed::*;
pub use reduction::*;
