//! The `clblas` command, run as a user runs it.

mod arguments;
mod bench;
mod cache;
mod chart;
mod goals;
mod info;
mod shapes;
mod solvers;
mod tune;
mod verify;

use std::process::Command;
use std::sync::OnceLock;

struct Finished {
    succeeded: bool,
    stdout: String,
    stderr: String,
}

/// `fault` is for [`faulty_peer`].
fn clblas_with_fault(fault: &str, arguments: &[&str]) -> Finished {
    clblas_in(&[("FAULT", fault)], arguments)
}

fn clblas_in(environment: &[(&str, &str)], arguments: &[&str]) -> Finished {
    finish(Command::new(env!("CARGO_BIN_EXE_clblas")), environment, arguments)
}

/// The caller's own settings and tuning file are kept out.
fn finish(mut command: Command, environment: &[(&str, &str)], arguments: &[&str]) -> Finished {
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"CLBLAS_")) {
        command.env_remove(name);
    }
    command.env("CLBLAS_TUNING_FILE", "");
    let output = command.args(arguments).envs(environment.iter().copied()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(matches!(output.status.code(), Some(0..=2)), "{arguments:?} crashed: {stderr}");
    Finished { succeeded: output.status.success(), stdout, stderr }
}

fn clblas(arguments: &[&str]) -> Finished {
    clblas_with_fault("none", arguments)
}

impl Finished {
    #[track_caller]
    fn success(self) -> String {
        assert!(self.succeeded, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    fn fails_with(&self, message: &str) {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert!(!self.succeeded && printed.contains(message), "expected `{message}` in: {printed}");
    }
}

/// A file that lasts as long as this does.
struct Scratch(tempfile::NamedTempFile);

impl Scratch {
    fn holding(text: &str) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Self(file)
    }

    fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }
}

/// Builds a C file of this folder as a shared library, and returns its path.
fn shared_library(name: &str, libraries: &[&str]) -> String {
    let library = format!("{}/lib{name}.so", env!("CARGO_TARGET_TMPDIR"));
    let built = Command::new("cc")
        .args(["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", &format!("tests/command/{name}.c")])
        .args(["-o", &library, "-lOpenCL", "-lm", "-ldl"])
        .args(libraries)
        .status();
    assert!(built.unwrap().success());
    library
}

/// The word that names `faulty_clblas.c` as a peer.
fn faulty_peer() -> &'static str {
    static PEER: OnceLock<String> = OnceLock::new();
    PEER.get_or_init(|| format!("clblas={}", shared_library("faulty_clblas", &[])))
}
