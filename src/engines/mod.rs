//! Matrix products. A product goes one way down: `choice` picks an engine, which gives a plan, and `launch` runs the
//! plan's stages. `run` starts that again after a setback. `kinds` has the engines, and `shared` what they are made of.

mod choice;
mod engine;
mod kinds;
mod launch;
mod plan;
mod proof;
mod recent;
mod run;
mod shared;
mod staples;
mod task;

pub use choice::{is_worth_singling_out, takes_guarded_engine};
pub use engine::Engine;
pub use kinds::{ENGINES, named, owner, tiles_of_residues};
pub use run::{Outcome, prove_last_resort, run};
pub use shared::verdict::last_verdict;
pub use task::{BatchEntry, Product, Task};
