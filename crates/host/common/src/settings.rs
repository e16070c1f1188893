//! What the environment asks for. `docs/reference/settings.md` describes each variable.

use serde::{Deserialize, Serialize};

use crate::log::warn;
use crate::words::word;

const OFFLOAD: &str = "CLBLAS_HOST_OFFLOAD";
pub const DEVICES: &str = "CLBLAS_HOST_DEVICES";
const MEMORY: &str = "CLBLAS_HOST_MEMORY_MB";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Offload {
    Auto,
    Always,
    Never,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub offload: Offload,
    /// The list as it was typed. Only the worker can tell what it matches.
    pub devices: Option<String>,
    /// For each device's blocks. `None` leaves it to the device's size.
    pub memory_bytes: Option<usize>,
}

impl Settings {
    /// A bad value gets a warning, and the default.
    pub fn read() -> Self {
        let offload = parsed(OFFLOAD, "one of auto, always, never", |word| match word {
            "always" | "1" | "on" | "yes" | "true" => Some(Offload::Always),
            "never" | "0" | "off" | "no" | "false" => Some(Offload::Never),
            _ => None,
        });
        let memory_bytes = parsed(MEMORY, "a whole number of megabytes, from 1 up", |word| {
            word.parse::<usize>().ok()?.checked_mul(1 << 20).filter(|&bytes| bytes > 0)
        });
        Self { offload: offload.unwrap_or(Offload::Auto), devices: unless_auto(DEVICES), memory_bytes }
    }

    /// Each variable with its value in force.
    pub fn variables(&self) -> [(&'static str, String); 3] {
        let or_auto = |value: Option<String>| value.unwrap_or_else(|| "auto".into());
        [
            (OFFLOAD, ["auto", "always", "never"][self.offload as usize].into()),
            (DEVICES, or_auto(self.devices.clone())),
            (MEMORY, or_auto(self.memory_bytes.map(|bytes| (bytes >> 20).to_string()))),
        ]
    }
}

fn parsed<T>(name: &str, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let word = unless_auto(name)?;
    let value = parse(&word);
    if value.is_none() {
        warn(format_args!("{name}={word:?} is not {expected}; using auto"));
    }
    value
}

fn unless_auto(name: &str) -> Option<String> {
    word(name).filter(|word| word != "auto")
}
