//! What several engines are made of.

pub mod cpu;
pub mod cpu_plan;
pub mod estimate;
pub mod fma;
pub mod hopper;
pub mod nvidia;
pub mod packing;
pub mod planes;
pub mod small_batches;
pub mod stages;
pub mod tails;
pub mod verdict;
