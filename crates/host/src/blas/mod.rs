//! Level-3 calls. [`arguments`] reads one, the devices compute its tiles, and the [`host`] does whatever is left.

mod arguments;
mod host;
mod run;

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clblas_host_common::call::{self, Block, Call, Scalar, Shape};
use clblas_host_common::routine::Name;
use clblas_host_common::tally::Outcome;
use clblas_host_common::work::Work;
pub use host::HostBlas;
use run::Run;

use crate::manners;
use crate::offload::{self, Task, Worker, best_of_laps};
use crate::orders::{self, Orders, Receipt, is_small};
use crate::words::Arguments;

/// What is left for the host BLAS.
enum Rest {
    Nothing,
    WholeCall(Receipt),
    BadCall,
}

/// # Safety
/// `arguments` are what the BLAS asks of a caller of the function.
#[inline]
pub unsafe fn enter(host: &HostBlas, arguments: &Arguments) {
    let is_surely_small = || {
        // SAFETY: the caller's promise.
        let limits = unsafe { host.known_interface()?.size_limits(host.routine.family, arguments) };
        limits.map(|(smallest, largest)| is_small(smallest, call::operations(host.routine, [largest; 3])))
    };
    if orders::lets_pass(|| is_surely_small() == Some(true)) || manners::is_inside() {
        return host.pass(arguments);
    }
    // SAFETY: the caller's promise.
    match manners::visit(|| unsafe { take(host, arguments) }) {
        Rest::Nothing => {}
        Rest::WholeCall(receipt) => {
            manners::inside(|| host.pass(arguments));
            receipt.close();
        }
        // An error handler may jump out, and would leave the thread marked.
        Rest::BadCall => host.pass(arguments),
    }
}

/// # Safety
/// As for [`enter`].
#[inline(never)]
unsafe fn take(host: &HostBlas, arguments: &Arguments) -> Rest {
    let (orders, name, start) = (Orders::current(), Name::Blas(host.routine), Instant::now());
    // SAFETY: the caller's promise.
    let Some(call) = (unsafe { host.interface().read(host.routine, arguments) }) else {
        orders.count(name, None, Outcome::BadArguments, start);
        return Rest::BadCall;
    };
    let work = Work::Product(call);
    let narrowest =
        if call.alpha == Scalar::ZERO { 0 } else { call.sizes().into_iter().fold(usize::MAX, usize::min) };
    // It outlives a panic, since it knows which tiles have been written.
    let mut run = None;
    let result = orders.admit(narrowest, call.operations()).and_then(|()| {
        let race =
            |worker: &mut Worker, shrink: &dyn Fn(usize) -> usize| race(worker, host, &call.corner(shrink));
        offload::attempt(&orders.settings, (host.own, &work), race, |worker| {
            run.insert(Run::plan(worker, &call)?).go(worker)
        })
    });
    let receipt = orders.count(name, Some(&work), result.err().unwrap_or(Outcome::Offloaded), start);
    let Some(run) = run.filter(Run::has_written) else { return Rest::WholeCall(receipt) };
    run.steps_left().for_each(|step| host.run(&step));
    for share in &run.shares {
        if let Some(tiles) = orders.tally.and_then(|tally| tally.tiles.get(share.device)) {
            tiles.fetch_add(share.finished as u64, Relaxed);
        }
    }
    receipt.close();
    Rest::Nothing
}

/// The times of the devices and of the host, on a corner of the call's own inputs and a copy of that of its output.
fn race(worker: &mut Worker, host: &HostBlas, corner: &Call) -> Result<[Duration; 2], Outcome> {
    let mut scratch = Vec::<u128>::new();
    let bytes = corner.c.rows * corner.c.columns * corner.c.element_bytes;
    scratch.try_reserve_exact(bytes.div_ceil(size_of::<u128>())).map_err(|_| Outcome::TooLarge)?;
    let c = Block { address: scratch.as_mut_ptr().expose_provenance(), ld: corner.c.rows, ..corner.c };
    let trial = Call { c, ..*corner };
    let reset = |worker: &Worker| {
        // SAFETY: the corner is the program's, and the scratch has its size.
        unsafe {
            worker.copier.run(Task { from: corner.c, to: Some(c), shape: Shape::Full, must_be_finite: None })
        };
    };
    let on_host = |_: &mut Worker| {
        host.run(&trial);
        Ok(())
    };
    Ok([
        best_of_laps(worker, reset, |worker| Run::plan(worker, &trial)?.go(worker))?,
        best_of_laps(worker, reset, on_host)?,
    ])
}
