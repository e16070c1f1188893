//! What the user has asked for. `docs/reference/settings.md` describes each variable.

mod environment;
mod values;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use parking_lot::Mutex;

pub use self::values::{ENGINE_NAMES, MEGABYTE, Settings};
use crate::diag::log;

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
