use clBLAS::capi::{clblasSetup, clblasTeardown};
use clBLAS::model::Style;
use clBLAS::settings::{self, Settings};

/// The library's settings that a call overrides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    pub engine: Option<&'static str>,
    /// Whether the tensor, scaled and residues engines multiply in plain OpenCL C, as any device can.
    pub has_plain_tile: bool,
    /// The one of the engine's kernels that is to run.
    pub kernel: Option<&'static str>,
    pub style: Option<Style>,
    pub workspace_mb: Option<usize>,
}

impl Conditions {
    /// Does `work` under these conditions. They hold for the whole process, so no other thread may
    /// be using the library.
    pub fn during<T>(self, work: impl FnOnce() -> T) -> T {
        if self == Self::default() {
            return work();
        }
        let usual = Settings::clone(&settings::current());
        restart_with(Settings {
            engine: self.engine.or(usual.engine),
            emulates_tensor_cores: self.has_plain_tile,
            gemm_kernel: self.kernel.or(usual.gemm_kernel),
            style: self.style.or(usual.style),
            workspace_limit: self.workspace_mb.map(|mb| mb.saturating_mul(1 << 20)).or(usual.workspace_limit),
            ..usual.clone()
        });
        let result = work();
        restart_with(usual);
        result
    }
}

pub fn restart_with(settings: Settings) {
    settings::replace(settings);
    clblasTeardown();
    clblasSetup();
}
