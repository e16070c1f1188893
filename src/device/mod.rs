//! What a device can do, and what we know of its architecture. Nothing else looks at a vendor or a driver.

mod architecture;

use std::ops::Deref;

pub use architecture::{Architecture, Costs, Rates};

use crate::cl::{Device, Report};
use crate::error::{Cause, Error, Result};
use crate::model::{Precision, Style};
use crate::settings;

/// Drivers reset a GPU whose job has run for too long, some after half a second.
const LONGEST_LAUNCH_SECONDS: f64 = 0.25;
/// Some drivers give 0 or 1 for a GPU's clock.
const LIKELY_MEGAHERTZ: (u32, u32) = (300, 3000);
/// NVIDIA's driver takes a few bytes of each group's local memory, and aligned arrays start after those.
const NVIDIA_S_OWN_LOCAL_BYTES: usize = 128;

/// How a kernel asks for an instruction that multiplies four bytes by four. `kernels/gemm/residues/bytes.cl` has the numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ByteDots {
    Ptx = 1,
    AmdBuiltin,
    Khronos,
}

/// Worked out once for each device. The fields of its [`Report`] count as its own.
#[derive(Clone, Debug)]
pub struct Capabilities {
    report: Report,
    pub architecture: Architecture,
    /// The CUDA compute capability, if programs may hold PTX and NVIDIA's options.
    pub ptx_level: Option<(u32, u32)>,
    pub byte_dots: Option<ByteDots>,
    /// A group can read what another has written, and may wait for it: one that has started keeps running.
    pub groups_can_cooperate: bool,
    /// When an event fails, the driver aborts on a waiting command whose own event nobody holds.
    pub needs_events_held: bool,
    /// The driver keeps programs on disk itself, and compiles one a second time to hand over its binary.
    pub caches_programs: bool,
    /// The driver builds one program at a time in a process, and holds up all other calls meanwhile.
    pub builds_in_turn: bool,
    /// The driver may hang or crash if two threads of a process build programs, even in different contexts.
    pub needs_builds_apart: bool,
    /// Making a buffer costs more than most calls.
    pub has_costly_buffers: bool,
    /// An event adds a third to the host's time for a launch, and doubles the gap before the next.
    pub has_costly_events: bool,
    /// Queues may run at the same time. On llvmpipe two that launch one kernel corrupt the driver's heap.
    pub takes_threads: bool,
    /// Launches in two queues run side by side, and an event between the queues costs less than a launch.
    pub overlaps_queues: bool,
    /// Every kernel is tested on this driver. On any other, gemm programs prove themselves, no kernel gets a
    /// null buffer to load from, and a launch may be cut into parts.
    pub is_tested: bool,
    /// The compiler is known to make one instruction, with one rounding, of a multiplication and an addition.
    pub fuses_multiply_add: bool,
    /// A kernel object keeps the buffers of its last launch alive.
    pub kernels_hold_buffers: bool,
    /// A CPU runs the work-items of a group in the lanes of its vectors, as a GPU would. It counts as one, and
    /// cannot run the CPU style: that takes minutes to compile, and all its loads would ignore their guards.
    pub emulates_gpu: bool,
    /// A kernel may use the address of global memory as a private one.
    pub has_one_address_space: bool,
    /// The variable that gives each of the driver's threads a core of its own, where they often share one without it.
    pub pinning_variable: Option<&'static str>,
    /// The driver leaves every loop once a work-item has made this many turns in all.
    pub loop_limit: Option<usize>,
    /// The most cycles, by the architecture's costs, for which one launch may keep a compute unit busy.
    pub longest_launch: Option<f64>,
    /// Engines for tensor cores take the plain tile. See [`settings::Settings::emulates_tensor_cores`].
    pub emulates_tensor_cores: bool,
    /// Kernels outside the engines may use them too. See [`settings::Settings::tensor_cores`].
    pub may_use_tensor_cores: bool,
    /// What the compiler has to be told if a buffer may be larger than 4 GB.
    pub large_buffer_option: Option<&'static str>,
}

impl Capabilities {
    pub fn of(device: Device) -> Result<Self> {
        let settings = settings::current();
        let whole = Self {
            emulates_tensor_cores: settings.emulates_tensor_cores,
            may_use_tensor_cores: settings.tensor_cores,
            ..Self::new(device.report()?)
        };
        Ok(if settings.inline_ptx { whole } else { whole.without_ptx() })
    }

    pub fn without_ptx(&self) -> Self {
        let groups_can_cooperate = self.groups_can_cooperate && self.ptx_level.is_none();
        let byte_dots = self.byte_dots.filter(|way| *way != ByteDots::Ptx);
        Self { ptx_level: None, byte_dots, groups_can_cooperate, ..self.clone() }
    }

    pub fn new(mut report: Report) -> Self {
        let is_pocl = report.version.to_lowercase().contains("pocl");
        // The CPU driver of PoCL 5 and 6 gives wrong results, or crashes, when a group of several work-items
        // meets a barrier. Version 4 lies between those and the last that is known to be sound.
        let major = report.driver_version.split('.').next().and_then(|major| major.parse().ok());
        if is_pocl && report.name.starts_with("cpu") && matches!(major, Some(4..=6u32)) {
            report.max_group_size = 1;
        }
        let is_mesa = report.platform.eq_ignore_ascii_case("rusticl");
        let emulates_gpu = is_mesa && report.name.starts_with(architecture::LLVMPIPE_NAME);
        report.is_gpu |= emulates_gpu;
        // Intel's own driver counts execution units, of which a group can spread over a whole subslice.
        let is_intel_s_for_gpus = report.is_gpu && report.vendor_id == architecture::INTEL_ID && !is_mesa;
        if is_intel_s_for_gpus {
            report.compute_units =
                report.compute_units.div_ceil(report.units_in_subslice.unwrap_or(8).max(1));
        }
        let is_oclgrind = report.name.starts_with("Oclgrind");
        let is_intel_s_for_cpus =
            report.platform.starts_with("Intel") && !report.platform.ends_with("Graphics");
        let ptx_level = report.compute_capability.filter(|_| report.vendor_id == architecture::NVIDIA_ID);
        let is_pocl_3_1_on_cpu = report.driver_version.starts_with("3.1") && !report.version.contains("CUDA");
        // There any atomic operation orders memory.
        let is_pocl_on_x86 = cfg!(target_arch = "x86_64") && is_pocl && !report.is_gpu;
        let is_hopper = ptx_level == Some((9, 0));
        if ptx_level.is_some() && !is_hopper {
            report.local_bytes = report.local_bytes.saturating_sub(NVIDIA_S_OWN_LOCAL_BYTES);
        }
        let (architecture, is_tested) =
            (*Architecture::of(&report), is_hopper || is_oclgrind || (is_pocl && is_pocl_3_1_on_cpu));
        let hertz = f64::from(report.megahertz.clamp(LIKELY_MEGAHERTZ.0, LIKELY_MEGAHERTZ.1)) * 1e6;
        let byte_dots = match ptx_level {
            Some(level) => (level >= (6, 1)).then_some(ByteDots::Ptx),
            None if !is_mesa && architecture::has_amd_s_dots(&report) => Some(ByteDots::AmdBuiltin),
            // Compilers declare its functions only from OpenCL C 3.0 on.
            None => {
                (report.has_byte_dots && report.version.starts_with("OpenCL 3.")).then_some(ByteDots::Khronos)
            }
        };
        Self {
            architecture,
            ptx_level,
            byte_dots,
            groups_can_cooperate: ptx_level >= Some((7, 0)) || is_pocl_on_x86,
            needs_events_held: is_pocl,
            caches_programs: is_pocl,
            builds_in_turn: ptx_level.is_some(),
            needs_builds_apart: is_intel_s_for_cpus,
            has_costly_buffers: ptx_level.is_some(),
            has_costly_events: ptx_level.is_some(),
            takes_threads: !is_oclgrind && !emulates_gpu,
            overlaps_queues: ptx_level.is_some() || (is_tested && !is_oclgrind),
            is_tested,
            fuses_multiply_add: ptx_level.is_some(),
            kernels_hold_buffers: is_mesa,
            emulates_gpu,
            has_one_address_space: report.is_cpu && !report.is_gpu,
            pinning_variable: (cfg!(target_os = "linux")
                && is_pocl
                && report.is_cpu
                && report.compute_units > 1)
                .then_some("POCL_AFFINITY"),
            // Mesa 22.3 has the limit, and 25.0 has not.
            loop_limit: (emulates_gpu && major < Some(25)).then_some(65535),
            longest_launch: (report.is_gpu && !is_tested && !emulates_gpu)
                .then_some(LONGEST_LAUNCH_SECONDS * hertz * architecture.least_speed),
            emulates_tensor_cores: false,
            may_use_tensor_cores: true,
            large_buffer_option: (is_intel_s_for_gpus && report.global_bytes as u64 > 1 << 32)
                .then_some("-cl-intel-greater-than-4GB-buffer-required"),
            report,
        }
    }

    /// Whether more threads build more programs in the same time.
    pub fn builds_side_by_side(&self) -> bool {
        !self.builds_in_turn && !self.needs_builds_apart
    }

    pub fn computes_in(&self, precision: Precision) -> bool {
        self.has_doubles || !precision.is_double()
    }

    /// Says why the device can run nothing in a precision, if so.
    pub fn admit(&self, precision: Precision) -> Result<()> {
        let missing = match self.lacks_long_integers {
            true => "64-bit integers, which every kernel needs",
            false if self.computes_in(precision) => return Ok(()),
            false => "double precision",
        };
        Err(Error::new(Cause::MissingType, format!("{} has no {missing}", self.name)))
    }

    pub fn allows_turns(&self, turns: usize) -> bool {
        // The rest is for the short loops that no estimate counts.
        self.loop_limit.is_none_or(|limit| turns <= limit / 4 * 3)
    }

    /// Refuses a launch whose work-items may make so many turns of their loops.
    pub fn admit_turns(&self, turns: usize) -> Result<()> {
        match self.loop_limit.filter(|_| !self.allows_turns(turns)) {
            None => Ok(()),
            Some(limit) => Err(Error::new(
                Cause::BeyondDriver,
                format!(
                    "driver {} of {} ends a kernel's loops after {limit} turns, and this call may need more",
                    self.driver_version, self.name
                ),
            )),
        }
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

    #[test]
    fn intel_s_execution_units_count_by_the_subslice() {
        let units = |platform: &str, is_gpu, units_in_subslice| {
            let (platform, vendor_id) = (platform.into(), architecture::INTEL_ID);
            let report = Report { platform, vendor_id, is_gpu, units_in_subslice, ..Report::default() };
            Capabilities::new(Report { compute_units: 96, ..report }).compute_units
        };
        assert_eq!(units("Intel(R) OpenCL Graphics", true, Some(16)), 6);
        assert_eq!(units("Intel(R) OpenCL Graphics", true, None), 12);
        assert_eq!(units("Intel(R) OpenCL", false, None), 96);
        assert_eq!(units("rusticl", true, None), 96);
    }

    #[test]
    fn devices_get_their_architecture_under_either_driver_s_name() {
        for (name, vendor_id, is_gpu, wanted) in [
            ("gfx90a:sramecc+:xnack-", 0x1002, true, "AMD CDNA"),
            ("AMD Radeon RX 580 Series (radeonsi, polaris10)", 0x1002, true, "AMD GCN"),
            ("gfx1100", 0x1002, true, "AMD RDNA 3 or later"),
            ("AMD Radeon RX 6800 (radeonsi, navi21)", 0x1002, true, "AMD RDNA"),
            ("Intel(R) Iris(R) Xe Graphics", 0x8086, true, "Intel Xe"),
            ("Intel(R) Xeon(R) Processor", 0x8086, false, "default"),
        ] {
            let report = Report { name: name.into(), vendor_id, is_gpu, ..Report::default() };
            assert_eq!(Capabilities::new(report).architecture.name, wanted, "{name}");
        }
    }
}
