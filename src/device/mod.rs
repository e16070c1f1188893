//! What a device can do, and what we know of its architecture. Nothing else looks at a vendor or a driver.

mod architecture;

use std::ops::Deref;

pub use architecture::{Architecture, Costs};

use crate::cl::{Device, Report};
use crate::error::Result;
use crate::model::{Precision, Style};

/// Worked out once for each device. The fields of its [`Report`] count as its own.
#[derive(Clone, Debug)]
pub struct Capabilities {
    report: Report,
    pub architecture: &'static Architecture,
    /// The CUDA compute capability, if programs may hold PTX and NVIDIA's options.
    pub ptx_level: Option<(u32, u32)>,
    /// Groups may wait for each other: a started one keeps running, and PTX orders memory between them.
    pub groups_can_cooperate: bool,
    /// The last group to finish can read what the others wrote. That takes no waiting, only ordered memory.
    pub last_group_can_finish: bool,
    /// When an event fails, the driver aborts on a waiting command whose own event nobody holds.
    pub needs_events_held: bool,
    /// The driver keeps programs on disk itself, and compiles one a second time to hand over its binary.
    pub caches_programs: bool,
    /// The driver builds one program at a time in a process, and holds up all other calls meanwhile.
    pub builds_in_turn: bool,
    /// Making a buffer costs more than most calls.
    pub has_costly_buffers: bool,
    pub takes_threads: bool,
}

impl Capabilities {
    pub fn of(device: Device) -> Result<Self> {
        device.report().map(Self::new)
    }

    pub fn new(mut report: Report) -> Self {
        let is_pocl = report.version.to_lowercase().contains("pocl");
        // The CPU driver of PoCL 5 and 6 gives wrong results, or crashes, when a group of several work-items
        // meets a barrier. Version 4 lies between those and the last that is known to be sound.
        let major = report.driver_version.split('.').next().and_then(|major| major.parse().ok());
        if is_pocl && report.name.starts_with("cpu") && matches!(major, Some(4..=6u32)) {
            report.max_group_size = 1;
        }
        let ptx_level = report.compute_capability.filter(|_| report.vendor_id == architecture::NVIDIA_ID);
        let groups_can_cooperate = ptx_level >= Some((7, 0));
        // There any atomic operation orders memory.
        let is_pocl_on_x86 = cfg!(target_arch = "x86_64") && is_pocl && !report.is_gpu;
        Self {
            architecture: Architecture::of(&report),
            ptx_level,
            groups_can_cooperate,
            last_group_can_finish: groups_can_cooperate || is_pocl_on_x86,
            needs_events_held: is_pocl,
            caches_programs: is_pocl,
            builds_in_turn: ptx_level.is_some(),
            has_costly_buffers: ptx_level.is_some(),
            takes_threads: !report.name.starts_with("Oclgrind"),
            report,
        }
    }

    pub fn computes_in(&self, precision: Precision) -> bool {
        self.has_doubles || !precision.is_double()
    }

    pub fn own_style(&self) -> Style {
        if self.is_gpu { Style::Gpu } else { Style::Cpu }
    }
}

impl Deref for Capabilities {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.report
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_cpu_driver_of_pocl_4_to_6_is_kept_to_groups_of_one() {
        let limit = |name: &str, version: &str, driver_version: &str| {
            let [name, version, driver_version] = [name, version, driver_version].map(String::from);
            let report = Report { name, version, driver_version, max_group_size: 64, ..Report::default() };
            Capabilities::new(report).max_group_size
        };
        assert_eq!(limit("cpu-haswell-Intel", "OpenCL 3.0 PoCL HSTR: cpu", "5.0+debian"), 1);
        assert_eq!(limit("cpu-haswell-Intel", "OpenCL 3.0 PoCL HSTR: cpu", "7.1"), 64);
        assert_eq!(limit("NVIDIA H200", "OpenCL 3.0 PoCL HSTR: CUDA-sm_90", "6.0"), 64);
        assert_eq!(limit("cpu", "OpenCL 1.2 Other", "6.0"), 64);
    }
}
