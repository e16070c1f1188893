//! `clblas run`: runs a program with `libclBLAS-host.so` loaded into it.

mod inheritance;
mod report;
mod stand_in;

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{ErrorKind, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clblas_host_common::settings;
use clblas_host_common::tally::{self, Tally};

const LIBRARY: &str = concat!("libclBLAS-host.so.", env!("CARGO_PKG_VERSION_MAJOR"));

#[derive(clap::Args)]
pub struct Options {
    /// End with what was offloaded and what was not, on standard error
    #[arg(long)]
    report: bool,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

/// The status is the program's.
pub fn run(options: &Options, device: Option<&str>, environment: env::VarsOs) -> Result<ExitCode> {
    let mut command = Command::new(&options.command[0]);
    command.args(&options.command[1..]).env_clear().envs(environment);
    command.envs(device.map(|device| (settings::DEVICES, device)));
    preload(&mut command, &find_library()?)?;
    inheritance::pass_on(&mut command);
    let not_started = |error: std::io::Error| {
        eprintln!("clblas: cannot run {}: {error}", options.command[0].display());
        // As a shell has them.
        ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
    };
    if !options.report {
        return Ok(not_started(command.exec()));
    }
    let file = tempfile::NamedTempFile::new().context("cannot make a file for the report")?;
    std::fs::write(&file, vec![0; size_of::<Tally>()]).context("cannot write the file for the report")?;
    let tally = Tally::map(file.as_file()).context("cannot map the file for the report")?;
    let start = Instant::now();
    let status = match stand_in::supervise(command.env(tally::VARIABLE, file.path())) {
        Ok(status) => status,
        Err(error) => return Ok(not_started(error)),
    };
    drop(file);
    // A closed stream must not change the status.
    _ = std::io::stderr().write_all(report::table(tally, start.elapsed()).as_bytes());
    Ok(stand_in::end_as(status))
}

/// In the tool's own tree, whatever its `LIBDIR`, or else wherever the loader finds it.
fn find_library() -> Result<PathBuf> {
    let tool = env::current_exe()?;
    let prefix = tool.ancestors().nth(2).unwrap_or(Path::new("/"));
    let folders = ["lib", "lib64"].map(|name| prefix.join(name));
    let subfolders = folders.iter().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let mut places = folders.iter().cloned().chain(subfolders).map(|folder| folder.join(LIBRARY));
    // SAFETY: loading it starts no process and no thread.
    let by_name = || unsafe { libloading::Library::new(LIBRARY) }.ok().map(|_| LIBRARY.into());
    places.find(|file| file.exists()).or_else(by_name).with_context(|| {
        format!(
            "{LIBRARY} is neither in {} nor known to the loader: `make install` and the packages install it, \
             but `cargo install` installs the tool alone",
            folders[0].display()
        )
    })
}

fn preload(command: &mut Command, library: &Path) -> Result<()> {
    let mut prepend = |name, first: &OsStr| {
        let rest = env::var_os(name).filter(|rest| !rest.is_empty());
        command.env(
            name,
            [Some(first), rest.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(OsStr::new(":")),
        );
    };
    let path = library.to_string_lossy();
    ensure!(!path.contains(':'), "the loader cannot preload {path}, because of the colon");
    match library.parent() {
        // A space would split LD_PRELOAD.
        Some(folder) if path.contains(' ') => {
            prepend("LD_LIBRARY_PATH", folder.as_os_str());
            prepend("LD_PRELOAD", LIBRARY.as_ref());
        }
        _ => prepend("LD_PRELOAD", library.as_os_str()),
    }
    Ok(())
}
