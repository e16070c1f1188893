//! What several engines are made of.

pub mod combine;
pub mod cpu;
pub mod cpu_plan;
pub mod estimate;
pub mod fma;
pub mod nvidia;
pub mod packing;
pub mod plan;
pub mod task;

/// What every gemm program starts with.
pub const JOB: &str = crate::kernel::files!("common/output", "gemm/job", "gemm/implied");
