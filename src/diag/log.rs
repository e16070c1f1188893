//! Messages on standard error, as many as `CLBLAS_LOG` asks for.

use std::collections::BTreeSet;
use std::fmt::Arguments;
use std::io::Write;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use parking_lot::Mutex;

/// Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Off,
    /// Build and launch failures, and bad settings.
    Error,
    /// Fallbacks, builds and cache outcomes.
    Info,
    /// Every call.
    Trace,
}

impl Level {
    pub const ALL: [Self; 4] = [Self::Off, Self::Error, Self::Info, Self::Trace];

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Error => "error",
            Self::Info => "info",
            Self::Trace => "trace",
        }
    }
}

/// A copy of the setting, so that a silent call takes no lock.
static LEVEL: AtomicU8 = AtomicU8::new(Level::Error as u8);

pub fn set_level(level: Level) {
    LEVEL.store(level as u8, Relaxed);
}

#[inline]
pub fn enabled(level: Level) -> bool {
    level as u8 <= LEVEL.load(Relaxed)
}

#[inline]
pub fn error(message: Arguments) {
    write(Level::Error, message);
}

#[inline]
pub fn info(message: Arguments) {
    write(Level::Info, message);
}

#[inline]
pub fn trace(message: Arguments) {
    write(Level::Trace, message);
}

/// Names a fault in the user's set-up, once, however many contexts come across it.
pub fn warning(message: Arguments) {
    const MOST_WARNINGS: usize = 256;
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let line = format!("clBLAS warning: {message}\n");
    let mut said = SAID.lock();
    if enabled(Level::Error) && said.len() < MOST_WARNINGS && said.insert(line.clone()) {
        print(&line);
    }
}

#[inline]
fn write(level: Level, message: Arguments) {
    if enabled(level) {
        print_line(level, message);
    }
}

#[cold]
fn print_line(level: Level, message: Arguments) {
    print(&format!("clBLAS {}: {message}\n", level.name()));
}

/// One write, so that threads do not mix their lines. Unlike `eprint!`, it survives a closed stream.
#[cold]
pub(super) fn print(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}
