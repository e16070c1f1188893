//! How quick a kernel is.

use crate::device::Costs;
use crate::runtime::Call;

/// How a kernel keeps a compute unit busy.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// Multiply-adds of reals in a cycle, with enough groups.
    pub rate: f64,
    /// Groups that run at one time.
    pub resident_groups: usize,
    /// A group that has the compute unit to itself takes so many times as long for a step, and then waits.
    pub lone_slowdown: f64,
    pub lone_latency: f64,
    /// From a group's start to its first step, and from its last step to its end.
    pub ends: f64,
    /// Bytes of C in a cycle.
    pub write_rate: f64,
}

impl Pace {
    /// Of a kernel in which a group by itself never waits for memory.
    pub fn steady(call: &Call, rate: f64, resident_groups: usize) -> Self {
        let Costs { group_ends: ends, write_rate, .. } = call.device().architecture.costs;
        Self { rate, resident_groups, lone_slowdown: 1.0, lone_latency: 0.0, ends, write_rate }
    }
}
