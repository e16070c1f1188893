//! The engines, one module each.

pub mod direct;
mod mma;
mod portable;
mod residues;
mod scaled;
mod tensor;
#[cfg(test)]
mod tests;
mod vector;

pub use residues::tiles::available as tiles_of_residues;

use super::engine::Engine;
use crate::kernel::Kernel;

/// Of two plans that cost the same, the earlier engine's is taken.
pub static ENGINES: &[&dyn Engine] = &[
    &direct::Direct,
    &vector::Vector,
    &portable::Portable,
    &tensor::Tensor,
    &scaled::Scaled,
    &mma::Mma,
    &residues::Residues,
];

pub fn named(name: &str) -> Option<&'static dyn Engine> {
    ENGINES.iter().copied().find(|engine| engine.name() == name)
}

pub fn owner(kernel: &Kernel) -> Option<&'static dyn Engine> {
    ENGINES.iter().copied().find(|engine| engine.kernels().contains(&kernel))
}

#[test]
fn the_settings_know_every_engine() {
    assert!(ENGINES.iter().map(|engine| engine.name()).eq(crate::settings::ENGINE_NAMES));
}
