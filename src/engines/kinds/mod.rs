//! The engines, one module each.

pub mod direct;
mod mma;
mod portable;
mod residues;
mod scaled;
mod streamed;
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
    &streamed::Streamed,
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

/// One that did not would add to C a second time, and CI cannot run them all.
#[test]
fn every_kernel_of_a_stand_in_minds_its_gate() {
    use crate::model::{Precision, Style};
    let device = &crate::device::Capabilities::new(crate::cl::Report::default());
    let kernels =
        ENGINES.iter().filter(|engine| !engine.needs_stand_in()).flat_map(|engine| engine.kernels());
    for kernel in kernels.filter(|kernel| ***kernel != tensor::halves::REALIGN) {
        for (style, precision) in Style::ALL
            .into_iter()
            .flat_map(|style| [Precision::Single, Precision::Double].map(|each| (style, each)))
        {
            let description = kernel.on(crate::kernel::Target { style, precision, device });
            for entry in description.preparations.iter().chain([&description.main]) {
                let (source, name) = (entry.sources.concat(), entry.name.to_string_lossy());
                let body =
                    source.split_once(&format!("KERNEL {name}(")).unwrap().1.split("\n}").next().unwrap();
                assert!(body.contains("is_called_off("), "{name} of {}", kernel.name);
            }
        }
    }
}
