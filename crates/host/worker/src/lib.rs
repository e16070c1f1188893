//! The process that drives the devices for one program under `libclBLAS-host.so`. Whatever a driver does to signals,
//! threads and memory, and however it fails, it does so here.
//!
//! [`process`] parts it from the program. [`selection`] chooses the devices, a [`pipeline`] takes each through its
//! tiles and a [`solver`] through a solve, and [`launch`] makes the calls of clBLAS, which is built in.

#![cfg(target_os = "linux")]

mod devices;
mod launch;
mod pipeline;
mod process;
mod program;
mod selection;
mod solver;

use std::ffi::{CStr, c_char, c_int};

use anyhow::{Context, Result, bail, ensure};
use clblas_host_common::log::warn;
use clblas_host_common::protocol::{self, ToProgram, ToWorker};

use crate::devices::Devices;
use crate::program::Program;

/// # Safety
/// The arguments are those of C's `main`.
#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: c_int, words: *const *const c_char) -> c_int {
    // SAFETY: the caller's promise.
    let word = |index| unsafe { CStr::from_ptr(*words.add(index)) }.to_string_lossy().into_owned();
    let arguments: Vec<_> = (1..count as usize).map(word).collect();
    let result = start(&arguments).inspect_err(|error| warn(format_args!("{error:#}")));
    process::end(result.is_ok())
}

fn start(arguments: &[String]) -> Result<()> {
    // The last is for whoever lists the processes.
    let [version, mailbox, _program] = arguments else {
        bail!("only libclBLAS-host.so can use this program")
    };
    ensure!(version == protocol::VERSION, "this worker is of another release than the program's library");
    let channel = process::detach(mailbox.parse()?).context("the worker cannot start")?;
    let server = process::thread().spawn(|| serve(&Program::new(channel)))?;
    server.join().ok().context("an internal error")?
}

fn serve(program: &Program) -> Result<()> {
    let ToWorker::Open(settings) = program.listen()? else { bail!("the first message was not the settings") };
    let (mut devices, opened) = Devices::open(&settings);
    if opened.devices.is_empty() {
        return program.tell(&opened);
    }
    let mut message = program.ask(&opened)?;
    loop {
        message = program.ask(&match message {
            ToWorker::Run(job) => devices.run(&job, Some(program)),
            ToWorker::Solve(solve, hall) => devices.solve(&solve, hall),
            ToWorker::Prepare(preparation) => devices.prepare(&preparation),
            _ => break,
        })?;
    }
    // This prints the profile.
    clBLAS::capi::clblasTeardown();
    program.tell(&ToProgram::Finished(Vec::new()))?;
    // Releasing the devices one by one would only take longer.
    process::end(true)
}
