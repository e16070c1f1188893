//! The settings under which routines are tested, so that every kernel that the device can run is run.

use clBLAS::device::Capabilities;
use clBLAS::engines::ENGINES;
use clBLAS::model::{Precision, Style};

use super::shapes::Reach;
use crate::call::{Call, Conditions};
use crate::kernels::{can_run, runs_plain_tile};

/// In megabytes. Too little for the panels of a large product, which then has to go in blocks.
const SMALL_WORKSPACE: usize = 2;

pub struct Pass {
    pub conditions: Conditions,
    pub reach: Reach,
    /// Routines below this level do the same as in another pass.
    lowest_level: u8,
    /// Whether the user asked for this pass by name.
    is_chosen: bool,
}

impl Pass {
    pub fn covers(&self, call: &Call, device: &Capabilities) -> bool {
        // These passes are slow on a GPU, so two precisions stand for all.
        let is_slow =
            self.conditions.engine == Some("vector") || self.conditions.workspace_mb == Some(SMALL_WORKSPACE);
        // So are residues on a CPU.
        let is_slow = if device.is_gpu { is_slow } else { self.conditions.engine == Some("residues") };
        let is_sampled = is_slow && !self.is_chosen;
        // A solver only calls gemm, which has had its pass on each engine.
        let is_redundant = call.family().is_solver() && self.conditions.engine.is_some() && !self.is_chosen;
        call.family().level() >= self.lowest_level
            && !is_redundant
            && (!is_sampled || matches!(call.precision(), Precision::Single | Precision::ComplexDouble))
            && match self.conditions.engine {
                Some(_) if self.conditions.has_plain_tile => runs_plain_tile(device, call.precision()),
                engine => engine.is_none_or(|engine| can_run(device, engine, call.precision())),
            }
    }
}

/// All passes; or, if the user chose an engine or a style, the one pass with that choice.
pub fn passes(device: &Capabilities, chosen: Conditions, limit: Reach) -> Vec<Pass> {
    let usual = Conditions::default();
    let limit = if device.emulates_gpu { limit.min(Reach::Medium) } else { limit };
    let other_style = Some(if device.is_gpu { Style::Cpu } else { Style::Gpu });
    let pass = |conditions: Conditions, lowest_level| {
        // Kernels of the other kind of device are slow, most of all a CPU's on a GPU.
        let other_engine = Some(if device.is_gpu { "vector" } else { "portable" });
        let is_foreign = conditions.style == other_style || conditions.engine == other_engine;
        let reach = match conditions {
            _ if conditions.has_plain_tile || (is_foreign && device.is_gpu) => Reach::Small,
            Conditions { engine: Some("residues"), .. } if !device.is_gpu => Reach::Small,
            _ if is_foreign => Reach::Medium,
            Conditions { engine: Some("direct"), .. } | Conditions { workspace_mb: Some(0), .. } => {
                Reach::Medium
            }
            _ if device.is_gpu && conditions == chosen => Reach::Huge,
            _ if conditions == chosen => Reach::Large,
            // The first pass has already given the large products to these engines.
            Conditions { engine: Some("vector" | "tensor"), workspace_mb: None, .. } => Reach::Medium,
            _ => Reach::Large,
        };
        Pass { conditions, reach: reach.min(limit), lowest_level, is_chosen: conditions == chosen }
    };
    if chosen != usual {
        return vec![pass(chosen, if chosen.engine.is_some() { 3 } else { 1 })];
    }
    let mut passes = vec![pass(usual, 1)];
    // A GPU takes minutes to build and run the kernels of a CPU, and never does so unasked.
    if !device.is_gpu || (limit == Reach::Tiny && !device.emulates_gpu) {
        passes.push(pass(Conditions { style: other_style, ..usual }, 1));
    }
    passes.extend(ENGINES.iter().map(|engine| pass(Conditions { engine: Some(engine.name()), ..usual }, 3)));
    if !device.is_gpu {
        let plain = |engine| Conditions { engine: Some(engine), has_plain_tile: true, ..usual };
        passes.extend(["tensor", "scaled"].map(|engine| pass(plain(engine), 3)));
    }
    // Left to itself, gemm would turn to the direct engine when workspace is short.
    let packing: &[&str] = if device.is_gpu { &["portable", "tensor", "scaled"] } else { &["vector"] };
    let cramped = Conditions { workspace_mb: Some(SMALL_WORKSPACE), ..usual };
    passes.extend(packing.iter().map(|&engine| pass(Conditions { engine: Some(engine), ..cramped }, 3)));
    passes.push(pass(Conditions { workspace_mb: Some(0), ..usual }, 1));
    passes
}
