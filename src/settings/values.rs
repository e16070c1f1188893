//! The settings themselves, and their defaults.

use std::path::PathBuf;

use crate::diag::log::Level;
use crate::diag::profile::Profile;
use crate::model::Style;

/// The engines of gemm, as `CLBLAS_ENGINE` knows them.
pub const ENGINE_NAMES: [&str; 8] =
    ["direct", "vector", "portable", "tensor", "scaled", "streamed", "mma", "residues"];
pub const MEGABYTE: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub log: Level,
    pub profile: Profile,
    /// The disk cache's folder.
    pub cache_path: Option<PathBuf>,
    /// Whether the user asked for the disk cache, and did not just get it by default.
    pub cache_is_requested: bool,
    /// Bytes that the disk cache may hold.
    pub cache_limit: usize,
    pub tuning_file: Option<PathBuf>,
    /// Stands in for the contents of the tuning file, to try shapes out without writing them down.
    pub tuning_text: Option<String>,
    /// Bytes of workspace for each context and device. `None` leaves it to the device's size.
    pub workspace_limit: Option<usize>,
    pub tensor_cores: bool,
    pub inline_ptx: bool,
    /// `None` leaves it to the device's type.
    pub style: Option<Style>,
    /// One of [`ENGINE_NAMES`]. `None` leaves it to the device and the product's shape.
    pub engine: Option<&'static str>,
    /// Narrows `engine` to the one kernel of this name, for the tuner.
    pub gemm_kernel: Option<&'static str>,
    /// Has a small product summed as one with many tiles would be, for `clblas verify`.
    pub keeps_depth_whole: bool,
    /// Has the tensor and scaled engines multiply floats on the plain tile, which any device can run, for the same.
    pub emulates_tensor_cores: bool,
    /// Has each guard's verdict read back, for the same.
    pub reads_verdicts: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            log: Level::Error,
            profile: Profile::Off,
            cache_path: own_folder(dirs::cache_dir()),
            cache_is_requested: false,
            cache_limit: 256 * MEGABYTE,
            tuning_file: own_folder(dirs::config_dir()).map(|folder| folder.join("tuning.toml")),
            tuning_text: None,
            workspace_limit: None,
            tensor_cores: true,
            inline_ptx: true,
            style: None,
            engine: None,
            gemm_kernel: None,
            keeps_depth_whole: false,
            emulates_tensor_cores: false,
            reads_verdicts: false,
        }
    }
}

impl Settings {
    /// Bytes of workspace that each context may hold on a device with this much memory.
    pub fn workspace_within(&self, global_bytes: usize, is_gpu: bool) -> usize {
        let least = if is_gpu { global_bytes / 8 } else { 0 };
        self.workspace_limit.unwrap_or((2048 * MEGABYTE).clamp(least, global_bytes / 4))
    }
}

fn own_folder(base: Option<PathBuf>) -> Option<PathBuf> {
    base.filter(|base| base.is_absolute()).map(|base| base.join("clblas"))
}
