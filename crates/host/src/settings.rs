//! What the environment asks for. `docs/host.md` describes each variable.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;

use once_cell::race::OnceBox;

use crate::tally::{self, Tally};

#[derive(Clone, Copy, PartialEq)]
pub enum Offload {
    Auto,
    Always,
    Never,
}

pub struct Settings {
    pub offload: Offload,
    /// For each device's blocks. `None` leaves it to the device's size.
    pub memory_bytes: Option<usize>,
    pub tally: Option<&'static Tally>,
}

/// Read at the first call, so that a script can still set them after it has started.
#[inline]
pub fn current() -> &'static Settings {
    static SETTINGS: OnceBox<Settings> = OnceBox::new();
    SETTINGS.get_or_init(|| Box::new(read()))
}

#[cold]
fn read() -> Settings {
    let offload = parsed("CLBLAS_HOST_OFFLOAD", "one of auto, always, never", |word| match word {
        "always" | "1" | "on" | "yes" | "true" => Some(Offload::Always),
        "never" | "0" | "off" | "no" | "false" => Some(Offload::Never),
        _ => None,
    });
    let memory_bytes = parsed("CLBLAS_HOST_MEMORY_MB", "a whole number of megabytes, from 1 up", |word| {
        word.parse::<usize>().ok()?.checked_mul(1 << 20).filter(|&bytes| bytes > 0)
    });
    let file = std::env::var_os(tally::VARIABLE)
        .and_then(|path| File::options().read(true).write(true).open(path).ok());
    Settings {
        offload: offload.unwrap_or(Offload::Auto),
        memory_bytes,
        tally: file.as_ref().and_then(Tally::map),
    }
}

/// `None` for the default. A value that is not `expected` gets a warning too.
pub fn parsed<T>(name: &str, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let word = word(name).filter(|word| word != "auto")?;
    let value = parse(&word);
    if value.is_none() {
        warn(format_args!("{name}={word:?} is not {expected}; using auto"));
    }
    value
}

/// A variable's value, unless it is empty.
pub fn word(name: &str) -> Option<String> {
    Some(folded(&std::env::var_os(name)?.to_string_lossy())).filter(|word| !word.is_empty())
}

/// The form in which words are compared: in lower case, with single spaces between them.
pub fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

pub fn warn(message: impl Display) {
    if word("CLBLAS_LOG").as_deref() != Some("off") {
        log(message);
    }
}

pub fn inform(message: impl Display) {
    if matches!(word("CLBLAS_LOG").as_deref(), Some("info" | "trace")) {
        log(message);
    }
}

fn log(message: impl Display) {
    // In one piece, since ranks share the stream.
    _ = std::io::stderr().write_all(format!("clBLAS host: {message}\n").as_bytes());
}
