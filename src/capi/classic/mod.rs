//! The functions of clBLAS.

mod allocation;
pub(super) mod level1;
pub(super) mod level2;
pub(super) mod level3;
mod library;
pub(super) mod transfer;

pub use allocation::*;
pub use level1::*;
pub use level2::*;
pub use level3::*;
pub use library::*;
pub use transfer::*;
