//! What the user has asked for. `docs/reference/settings.md` describes each variable.

mod environment;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use parking_lot::Mutex;

use crate::diag::log::{self, Level};
use crate::diag::profile::Profile;
use crate::model::Style;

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
    /// A name for `engines::forced` to look up. `None` leaves it to the device and the product's shape.
    pub engine: Option<String>,
    /// Narrows `engine` to the one kernel of this name, for the tuner.
    pub gemm_kernel: Option<&'static str>,
    /// Has a small product summed as one with many tiles would be, for `clblas verify`.
    pub keeps_depth_whole: bool,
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
        }
    }
}

impl Settings {
    /// Bytes of workspace that each context may hold on a device with this much memory.
    pub fn workspace_within(&self, global_bytes: usize) -> usize {
        self.workspace_limit.unwrap_or((2048 * MEGABYTE).min(global_bytes / 4))
    }
}

fn own_folder(base: Option<PathBuf>) -> Option<PathBuf> {
    base.filter(|base| base.is_absolute()).map(|base| base.join("clblas"))
}

/// With whether they come from the environment.
static IN_FORCE: Mutex<Option<(Arc<Settings>, bool)>> = Mutex::new(None);
static ARE_READ: AtomicBool = AtomicBool::new(false);

/// Makes sure that the log has its level. After the first time it takes no lock.
#[inline]
pub fn load() {
    if !ARE_READ.load(SeqCst) {
        current();
    }
}

/// The settings in force. The first use reads the environment.
pub fn current() -> Arc<Settings> {
    let mut in_force = IN_FORCE.lock();
    let (settings, _) = in_force.get_or_insert_with(|| {
        let (settings, faults) = environment::read(|name| std::env::var_os(name));
        log::set_level(settings.log);
        faults.iter().for_each(|fault| log::warning(format_args!("{fault}")));
        (Arc::new(settings), true)
    });
    ARE_READ.store(true, SeqCst);
    settings.clone()
}

/// Overrides the environment until the next `replace`. Devices in use notice after a teardown.
pub fn replace(settings: Settings) {
    log::set_level(settings.log);
    *IN_FORCE.lock() = Some((Arc::new(settings), false));
}

/// Has the next use read the environment again, unless [`replace`] has overridden it.
pub fn reload() {
    let mut in_force = IN_FORCE.lock();
    in_force.take_if(|(_, is_from_environment)| *is_from_environment);
    ARE_READ.store(false, SeqCst);
}
