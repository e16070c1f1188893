//! The TOML file of kernel shapes that `clblas tune` writes and people edit.
//!
//! It holds `version = 1` and a table `[device."NAME".STYLE.KERNEL.PRECISION]` for each shape. A table
//! `[device."NAME".STYLE.rates]` has what the device's arithmetic was measured to cost.
//! Every later release must go on reading `version-1.toml`, which lies beside this file.

mod parse;
#[cfg(test)]
mod tests;
mod text;

use std::io::ErrorKind;

pub use parse::{Contents, Tuned, VERSION, check_versions, parse};
pub use text::read_text;

use crate::diag::log;
use crate::model::Style;
use crate::settings::Settings;

/// The entries for one device and style. The log names whatever is malformed.
pub fn load(settings: &Settings, device: &str, style: Style) -> Contents {
    let origin = settings.tuning_file.as_ref().map_or("tuning".into(), |path| path.to_string_lossy());
    let text = match (&settings.tuning_text, &settings.tuning_file) {
        (Some(text), _) => text.clone(),
        (None, None) => return Contents::default(),
        (None, Some(path)) => match read_text(path) {
            Ok(text) => text,
            Err(error) => {
                // Most users have no file at the default path, and some may not even look there.
                let is_absent = matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied
                ) && !path.exists();
                if !is_absent || settings.tuning_file != Settings::default().tuning_file {
                    log::warning(format_args!("CLBLAS_TUNING_FILE: {origin}: {error}; ignored"));
                }
                return Contents::default();
            }
        },
    };
    let contents = parse(&origin, &text, device, style);
    for fault in &contents.faults {
        log::warning(format_args!("{fault}"));
    }
    log::info(format_args!("{origin}: {} {} shapes for {}", contents.entries.len(), style.name(), device));
    contents
}
