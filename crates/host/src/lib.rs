//! A host BLAS that gives large level-3 calls to `libclBLAS.so.2`, and all others to the BLAS that the program
//! would have used. It computes nothing. `docs/host.md` is its manual.
//!
//! A call comes in through `exports.c`. [`arguments`] reads it, [`race`] decides where it runs, [`tiles`] cuts it
//! up, [`device`] works through the tiles, and [`host_blas`] does whatever is left.

#![cfg(target_os = "linux")]

mod arguments;
mod call;
mod device;
mod host_blas;
mod loader;
mod race;
mod routine;
mod settings;
mod tally;
mod tiles;

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arguments::Arguments;
use call::{Call, Scalar};
use host_blas::HostBlas;
use settings::{Offload, Settings};
use tally::Outcome;

/// Below these a call is small: no device could win back its transfers, and OpenCL stays closed.
const LEAST_OPERATIONS: u64 = 2 * 512 * 512 * 512;
const LEAST_SIZE: usize = 32;

/// A driver's threads and handles do not survive a fork.
static IS_FORKED: AtomicBool = AtomicBool::new(false);

#[unsafe(no_mangle)]
extern "C" fn clblas_host_forked() {
    IS_FORKED.store(true, Relaxed);
}

/// Only what the program's own error handler throws unwinds from here.
///
/// # Safety
/// `arguments` are what the BLAS asks of a caller of `name`, which is a C string.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn clblas_host_enter(
    index: usize,
    name: *const c_char,
    caller: usize,
    arguments: &Arguments,
) {
    // SAFETY: the caller's promise.
    let name = || unsafe { CStr::from_ptr(name) };
    let find = || catch_unwind(|| HostBlas::find(index, name(), caller)).ok().flatten();
    let Some(host) = HostBlas::known(index, caller).or_else(find) else {
        return settings::warn(format_args!(
            "{:?} did nothing: link the program with a BLAS that has it",
            name()
        ));
    };
    let settings = settings::current();
    // SAFETY: the caller's promise.
    let largest = unsafe { host.interface.largest_size(host.routine.family, arguments) };
    let is_small = largest.is_some_and(|size| call::operations(host.routine, [size; 3]) < LEAST_OPERATIONS);
    if (is_small && settings.offload != Offload::Always && settings.tally.is_none()) || HostBlas::is_inside()
    {
        return host.pass(arguments);
    }
    // SAFETY: the caller's promise.
    let Some(call) = (unsafe { host.interface.read(host.routine, arguments) }) else {
        count(settings, host, Outcome::BadArguments, 0);
        return host.pass(arguments);
    };
    let verdict = catch_unwind(AssertUnwindSafe(|| judge(settings, host, &call)));
    let run = verdict
        .unwrap_or(Err(Outcome::DeviceFailed))
        .and_then(|()| device::run(&call).ok_or(Outcome::NoDevice));
    let outcome = match run {
        Ok(run) => finish(settings, host, &run),
        Err(reason) => {
            host.forward(arguments);
            reason
        }
    };
    count(settings, host, outcome, call.operations());
}

/// `Ok` if the devices should have the call.
fn judge(settings: &Settings, host: &HostBlas, call: &Call) -> Result<(), Outcome> {
    let smallest = call.sizes().into_iter().fold(usize::MAX, usize::min);
    match settings.offload {
        _ if smallest == 0 || call.alpha == Scalar::ZERO => Err(Outcome::Small),
        Offload::Never => Err(Outcome::TurnedOff),
        Offload::Auto if smallest < LEAST_SIZE || call.operations() < LEAST_OPERATIONS => Err(Outcome::Small),
        _ if IS_FORKED.load(Relaxed) => Err(Outcome::Forked),
        _ if !host.can_finish_tiles() => Err(Outcome::NoDevice),
        Offload::Auto => race::judge(host, call),
        Offload::Always => Ok(()),
    }
}

/// Gives the host BLAS the tiles that the devices left.
fn finish(settings: &Settings, host: &HostBlas, run: &device::Run) -> Outcome {
    for share in &run.shares {
        for tile in &share.tiles[share.finished..] {
            run.tiling.steps(tile).iter().for_each(|step| host.run(step));
        }
        if let Some(tiles) = settings.tally.and_then(|tally| tally.tiles.get(share.device)) {
            tiles.fetch_add(share.finished as u64, Relaxed);
        }
    }
    if run.is_complete() { Outcome::Offloaded } else { Outcome::DeviceFailed }
}

fn count(settings: &Settings, host: &HostBlas, outcome: Outcome, operations: u64) {
    if let Some(count) = settings.tally.map(|tally| tally.count(host.routine, outcome)) {
        count.calls.fetch_add(1, Relaxed);
        count.operations.fetch_add(operations, Relaxed);
    }
}
