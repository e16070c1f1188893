//! Gives a program's large level-3 calls to OpenCL devices, and all others to the BLAS that the loader bound it
//! to. It computes nothing, and no driver is ever loaded here. `docs/reference/offloading.md` is its manual.
//!
//! [`binding`] leads each BLAS's functions through the doors of `doors.c`. [`arguments`] reads a call, [`offload`]
//! has a worker process compute its tiles, and [`host_blas`] does whatever is left. [`manners`] keeps the calling
//! thread as it was.

#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

mod arguments;
mod binding;
mod host_blas;
mod manners;
mod offload;
mod origin;

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use arguments::Arguments;
use clblas_host_common::call::{self, Call, Scalar};
use clblas_host_common::settings::{Offload, Settings};
use clblas_host_common::tally::{self, Outcome, Tally};
use host_blas::HostBlas;
use offload::Run;
use once_cell::race::OnceBox;

/// Below these a call is small: no device could win back its transfers, and no worker starts.
const LEAST_OPERATIONS: u64 = 2 * 512 * 512 * 512;
const LEAST_SIZE: usize = 32;

/// Read at the first call, so that a script can still set them after it has started. This needs no lock, which a
/// fork could leave held.
static ORDERS: OnceBox<Orders> = OnceBox::new();

struct Orders {
    settings: Settings,
    tally: Option<&'static Tally>,
}

/// `module` is an address in one that is about to be initialised.
#[unsafe(no_mangle)]
extern "C" fn clblas_host_loaded(module: usize) {
    manners::keeping_errno(|| {
        _ = catch_unwind(|| {
            origin::note();
            binding::divert_new_modules(module);
        })
    });
}

#[unsafe(no_mangle)]
extern "C" fn clblas_host_locate(address: usize, info: &mut libc::Dl_info) -> std::ffi::c_int {
    binding::locate(address, info).into()
}

#[unsafe(no_mangle)]
extern "C" fn clblas_host_start() {
    offload::watch_for_forks();
}

#[unsafe(no_mangle)]
extern "C" fn clblas_host_finish() {
    manners::visit(|| _ = catch_unwind(offload::dismiss_worker));
}

/// The program's error handler may throw through this, and a cancellation may unwind it at any instruction. So it
/// owns nothing that must be dropped.
///
/// # Safety
/// `arguments` are what the BLAS asks of a caller of the function behind `door`.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn clblas_host_enter(door: usize, arguments: &Arguments) {
    let host = binding::behind(door);
    if let (Some(Orders { settings, tally: None }), Some(interface)) = (ORDERS.get(), host.known_interface())
    {
        // SAFETY: the caller's promise.
        let limits = || unsafe { interface.size_limits(host.routine.family, arguments) };
        let is_small_at_most =
            |(smallest, largest)| is_small(smallest, call::operations(host.routine, [largest; 3]));
        if settings.offload == Offload::Never
            || (settings.offload == Offload::Auto && limits().is_some_and(is_small_at_most))
        {
            return host.pass(arguments);
        }
    }
    if manners::is_inside() {
        return host.pass(arguments);
    }
    // SAFETY: the caller's promise.
    match manners::visit(|| unsafe { take(host, arguments) }) {
        Rest::Nothing => {}
        Rest::WholeCall => manners::inside(|| host.pass(arguments)),
        // An error handler may jump out, and would leave the thread marked.
        Rest::BadCall => host.pass(arguments),
    }
}

/// What is left for the host BLAS.
enum Rest {
    Nothing,
    WholeCall,
    BadCall,
}

/// # Safety
/// As for [`clblas_host_enter`].
#[inline(never)]
unsafe fn take(host: &HostBlas, arguments: &Arguments) -> Rest {
    let orders = ORDERS.get_or_init(|| Box::new(Orders::read()));
    // SAFETY: the caller's promise.
    let Some(call) = (unsafe { host.interface().read(host.routine, arguments) }) else {
        orders.count(host, Outcome::BadArguments, 0);
        return Rest::BadCall;
    };
    // It outlives a panic, since it knows which tiles have been written.
    let mut run = None;
    let attempt = || {
        admit(&orders.settings, &call)?;
        manners::keeping_floating_point_flags(|| offload::attempt(&orders.settings, host, &call, &mut run))
    };
    let outcome = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or(Err(Outcome::DeviceFailed));
    orders.count(host, outcome.err().unwrap_or(Outcome::Offloaded), call.operations());
    match run.filter(Run::has_written) {
        Some(run) => {
            run.steps_left().for_each(|step| host.run(&step));
            orders.count_tiles(&run);
            Rest::Nothing
        }
        None => Rest::WholeCall,
    }
}

/// `Ok` unless the call belongs on the host whatever the devices are.
fn admit(settings: &Settings, call: &Call) -> Result<(), Outcome> {
    let smallest = call.sizes().into_iter().fold(usize::MAX, usize::min);
    match settings.offload {
        _ if smallest == 0 || call.alpha == Scalar::ZERO => Err(Outcome::Small),
        Offload::Never => Err(Outcome::TurnedOff),
        Offload::Auto if is_small(smallest, call.operations()) => Err(Outcome::Small),
        _ if !manners::has_default_floating_point_mode() => Err(Outcome::FloatingPointMode),
        _ => Ok(()),
    }
}

fn is_small(smallest_size: usize, operations: u64) -> bool {
    smallest_size < LEAST_SIZE || operations < LEAST_OPERATIONS
}

impl Orders {
    #[cold]
    fn read() -> Self {
        let open = |path| File::options().read(true).write(true).open(path).ok();
        let file = std::env::var_os(tally::VARIABLE).and_then(open);
        Self { settings: Settings::read(), tally: file.as_ref().and_then(Tally::map) }
    }

    fn count(&self, host: &HostBlas, outcome: Outcome, operations: u64) {
        if let Some(count) = self.tally.map(|tally| tally.count(host.routine, outcome)) {
            count.calls.fetch_add(1, Relaxed);
            count.operations.fetch_add(operations, Relaxed);
        }
    }

    fn count_tiles(&self, run: &Run) {
        for share in &run.shares {
            if let Some(tiles) = self.tally.and_then(|tally| tally.tiles.get(share.device)) {
                tiles.fetch_add(share.finished as u64, Relaxed);
            }
        }
    }
}
