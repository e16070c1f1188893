//! Settings as environment variables.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::values::{ENGINE_NAMES, MEGABYTE, Settings};
use crate::diag::log::Level;
use crate::diag::profile::Profile;
use crate::model::Style;
use crate::sys;
use crate::typed::folded;

/// A value, or a description of those that would have been understood.
type Parsed<T> = Result<T, String>;

struct Variable {
    name: &'static str,
    read: fn(&mut Settings, &OsStr) -> Parsed<()>,
    show: fn(&Settings) -> String,
}

const VARIABLES: [Variable; 10] = [
    Variable {
        name: "CLBLAS_LOG",
        read: |settings, text| {
            one_of(text, Level::ALL.map(|level| (level.name(), level))).map(|level| settings.log = level)
        },
        show: |settings| settings.log.name().into(),
    },
    Variable {
        name: "CLBLAS_PROFILE",
        read: |settings, text| profile(text).map(|profile| settings.profile = profile),
        show: |settings| match &settings.profile {
            Profile::Off => "0".into(),
            Profile::Summary => "1".into(),
            Profile::Timeline(file) => file.display().to_string(),
        },
    },
    Variable {
        name: "CLBLAS_CACHE_PATH",
        read: |settings, text| {
            path(text).map(|path| (settings.cache_is_requested, settings.cache_path) = (path.is_some(), path))
        },
        show: |settings| show_path(settings.cache_path.as_deref()),
    },
    Variable {
        name: "CLBLAS_CACHE_MB",
        read: |settings, text| megabytes(text).map(|bytes| settings.cache_limit = bytes),
        show: |settings| (settings.cache_limit / MEGABYTE).to_string(),
    },
    Variable {
        name: "CLBLAS_TUNING_FILE",
        read: |settings, text| path(text).map(|path| settings.tuning_file = path),
        show: |settings| show_path(settings.tuning_file.as_deref()),
    },
    Variable {
        name: "CLBLAS_WORKSPACE_MB",
        read: |settings, text| {
            let limit = if word(text) == AUTO { None } else { Some(megabytes(text)?) };
            settings.workspace_limit = limit;
            Ok(())
        },
        show: |settings| settings.workspace_limit.map_or(AUTO.into(), |bytes| (bytes / MEGABYTE).to_string()),
    },
    Variable {
        name: "CLBLAS_TENSOR_CORES",
        read: |settings, text| switch(text).map(|on| settings.tensor_cores = on),
        show: |settings| u8::from(settings.tensor_cores).to_string(),
    },
    Variable {
        name: "CLBLAS_INLINE_PTX",
        read: |settings, text| switch(text).map(|on| settings.inline_ptx = on),
        show: |settings| u8::from(settings.inline_ptx).to_string(),
    },
    Variable {
        name: "CLBLAS_KERNEL_STYLE",
        read: |settings, text| {
            let styles = Style::ALL.map(|style| (style.name(), Some(style)));
            one_of(text, [(AUTO, None)].into_iter().chain(styles)).map(|style| settings.style = style)
        },
        show: |settings| settings.style.map_or(AUTO, Style::name).into(),
    },
    Variable {
        name: "CLBLAS_ENGINE",
        read: |settings, text| {
            let engines = ENGINE_NAMES.map(|name| (name, Some(name)));
            one_of(text, [(AUTO, None)].into_iter().chain(engines)).map(|engine| settings.engine = engine)
        },
        show: |settings| settings.engine.unwrap_or(AUTO).into(),
    },
];

const AUTO: &str = "auto";

/// The settings that `lookup` describes, and a sentence on each value that was not understood.
pub fn read(lookup: impl Fn(&str) -> Option<OsString>) -> (Settings, Vec<String>) {
    let mut settings = Settings::default();
    let mut faults = Vec::new();
    for Variable { name, read, show } in VARIABLES {
        let Some(text) = lookup(name) else { continue };
        // Shells spell "unset" as an empty value too.
        if let Err(expected) = read(&mut settings, &text)
            && !word(&text).is_empty()
        {
            faults.push(format!("{name}={text:?} is not {expected}; using {}", show(&settings)));
        }
    }
    (settings, faults)
}

impl Settings {
    /// Each variable, with the value that gives these settings.
    pub fn variables(&self) -> impl Iterator<Item = (&'static str, String)> {
        VARIABLES.iter().map(|variable| (variable.name, (variable.show)(self)))
    }
}

fn word(text: &OsStr) -> String {
    folded(&text.to_string_lossy())
}

fn one_of<T>(text: &OsStr, choices: impl IntoIterator<Item = (&'static str, T)>) -> Parsed<T> {
    let (names, mut values): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    match names.iter().position(|name| *name == word(text)) {
        Some(index) => Ok(values.swap_remove(index)),
        None => Err(format!("one of {}", names.join(", "))),
    }
}

fn switch(text: &OsStr) -> Parsed<bool> {
    match word(text).as_str() {
        "0" | "off" | "no" | "false" => Ok(false),
        "1" | "on" | "yes" | "true" => Ok(true),
        _ => Err("0 or 1".into()),
    }
}

fn megabytes(text: &OsStr) -> Parsed<usize> {
    let bytes = word(text).parse::<usize>().ok().and_then(|count| count.checked_mul(MEGABYTE));
    bytes.ok_or_else(|| "a whole number of megabytes".into())
}

/// Made absolute now, because the program may change its directory before the path is used.
fn path(text: &OsStr) -> Parsed<Option<PathBuf>> {
    let text = sys::path_in_variable(text);
    if text.is_empty() {
        return Ok(None);
    }
    std::path::absolute(text).map(Some).map_err(|error| format!("a usable path ({error})"))
}

fn show_path(path: Option<&Path>) -> String {
    path.map(|path| path.display().to_string()).unwrap_or_default()
}

fn profile(text: &OsStr) -> Parsed<Profile> {
    match switch(text) {
        Ok(false) => Ok(Profile::Off),
        Ok(true) => Ok(Profile::Summary),
        Err(_) if word(sys::path_in_variable(text)).ends_with(".json") => {
            Ok(path(text)?.map_or(Profile::Off, Profile::Timeline))
        }
        Err(_) => Err("0, 1 or a file name that ends in .json".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_pairs(pairs: &[(&str, &str)]) -> (Settings, Vec<String>) {
        read(|wanted| pairs.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.into()))
    }

    #[test]
    fn every_variable_is_read_and_shown() {
        let pairs = [
            ("CLBLAS_LOG", "trace"),
            ("CLBLAS_PROFILE", "/Runs/a.json"),
            ("CLBLAS_CACHE_PATH", "/Cache"),
            ("CLBLAS_CACHE_MB", "7"),
            ("CLBLAS_TUNING_FILE", "/t.toml"),
            ("CLBLAS_WORKSPACE_MB", "0"),
            ("CLBLAS_TENSOR_CORES", "0"),
            ("CLBLAS_INLINE_PTX", "0"),
            ("CLBLAS_KERNEL_STYLE", "gpu"),
            ("CLBLAS_ENGINE", "vector"),
        ];
        let (settings, faults) = read_pairs(&pairs);
        assert_eq!(faults, [""; 0]);
        assert_eq!((settings.cache_limit, settings.workspace_limit), (7 << 20, Some(0)));
        assert!(settings.variables().eq(pairs.map(|(name, value)| (name, value.to_owned()))));
    }

    #[test]
    fn case_and_blanks_do_not_matter() {
        let (settings, _) = read_pairs(&[("CLBLAS_LOG", " Info\r"), ("CLBLAS_TENSOR_CORES", "OFF")]);
        assert_eq!((settings.log, settings.tensor_cores), (Level::Info, false));
    }

    #[test]
    fn a_bad_value_is_named_and_leaves_the_default() {
        let is_name = |name: &str| ["_PATH", "_FILE"].iter().any(|end| name.ends_with(end));
        for name in VARIABLES.map(|variable| variable.name).into_iter().filter(|name| !is_name(name)) {
            for value in ["banana", "-1", "1.5", "18446744073709551615"] {
                let (settings, faults) = read_pairs(&[(name, value)]);
                assert_eq!(settings, Settings::default());
                assert!(matches!(&faults[..], [only] if only.contains(name) && only.contains(value)));
            }
        }
    }

    #[test]
    fn an_empty_value_turns_a_path_off_and_leaves_the_rest() {
        let expected = Settings { cache_path: None, tuning_file: None, ..Settings::default() };
        assert_eq!(read(|_| Some("".into())), (expected, vec![]));
    }
}
