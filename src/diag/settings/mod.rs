//! What the user has asked for. `docs/settings.md` describes each variable.

mod environment;

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::RwLock;

use super::log::{self, Level};
use crate::cl::DeviceInfo;
use crate::model::{Engine, Style};

pub const MEGABYTE: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Profile {
    Off,
    /// A table on standard error.
    Summary,
    /// The table, and a trace in this file.
    Timeline(PathBuf),
}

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
    /// `None` leaves it to the device's type.
    pub style: Option<Style>,
    /// `None` leaves it to the device and the product's shape.
    pub engine: Option<Engine>,
    /// Narrows `engine` to the one kernel of this name, for the tuner.
    pub gemm_kernel: Option<&'static str>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            log: Level::Error,
            profile: Profile::Off,
            cache_path: user_folder("XDG_CACHE_HOME", ".cache"),
            cache_is_requested: false,
            cache_limit: 256 * MEGABYTE,
            tuning_file: user_folder("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("tuning.toml")),
            tuning_text: None,
            workspace_limit: None,
            tensor_cores: true,
            style: None,
            engine: None,
            gemm_kernel: None,
        }
    }
}

impl Settings {
    /// Bytes of workspace that each context may hold on this device.
    pub fn workspace_on(&self, device: &DeviceInfo) -> usize {
        self.workspace_limit.unwrap_or((2048 * MEGABYTE).min(device.global_bytes / 4))
    }
}

/// Our folder in one of the XDG base directories, whose rules say to ignore a relative path.
fn user_folder(variable: &str, under_home: &str) -> Option<PathBuf> {
    let absolute = |variable| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = absolute(variable).or_else(|| Some(absolute("HOME")?.join(under_home)))?;
    Some(base.join("clblas"))
}

enum InForce {
    Unread,
    FromEnvironment(Arc<Settings>),
    Replaced(Arc<Settings>),
}

impl InForce {
    fn settings(&self) -> Option<Arc<Settings>> {
        match self {
            Self::Unread => None,
            Self::FromEnvironment(settings) | Self::Replaced(settings) => Some(settings.clone()),
        }
    }

    fn set(&mut self, state: Self) {
        log::set_level(state.settings().map(|settings| settings.log));
        *self = state;
    }
}

static IN_FORCE: RwLock<InForce> = RwLock::new(InForce::Unread);

/// The settings in force. The first use reads the environment.
pub fn current() -> Arc<Settings> {
    if let Some(settings) = IN_FORCE.read().settings() {
        return settings;
    }
    let mut in_force = IN_FORCE.write();
    in_force.settings().unwrap_or_else(|| {
        let (settings, faults) = environment::read(|name| std::env::var_os(name));
        if settings.log >= Level::Error {
            faults.into_iter().for_each(log::warn_once);
        }
        let settings = Arc::new(settings);
        in_force.set(InForce::FromEnvironment(settings.clone()));
        settings
    })
}

/// Overrides the environment until the next `replace`. Devices in use notice after a teardown.
pub fn replace(settings: Settings) {
    IN_FORCE.write().set(InForce::Replaced(Arc::new(settings)));
}

/// Has the next use read the environment again, unless [`replace`] has overridden it.
pub fn reload() {
    let mut in_force = IN_FORCE.write();
    if matches!(*in_force, InForce::FromEnvironment(_)) {
        in_force.set(InForce::Unread);
    }
}
