//! Calls of LAPACK. Each is done whole, by one device or by the [`host`].

mod host;
mod journey;
mod reading;
mod signature;
mod trial;

use std::time::Instant;

use clblas_host_common::routine::Name;
use clblas_host_common::solve::Solve;
use clblas_host_common::tally::Outcome;
use clblas_host_common::work::Work;
pub use host::HostLapack;
use journey::Journey;
use reading::Invocation;
use signature::Pointers;

use crate::manners;
use crate::offload::{self, Worker};
use crate::orders::{self, Orders, Receipt};
use crate::words::Arguments;

/// What is left for the host's LAPACK.
enum Rest {
    Nothing,
    WholeCall(Receipt),
    /// A query for workspace, or a call that may have a bad argument.
    NoWork,
}

/// # Safety
/// `arguments` are what LAPACK asks of a caller of the function.
#[inline]
pub unsafe fn enter(host: &HostLapack, arguments: &Arguments) {
    // SAFETY: the caller's promise, in all four places.
    unsafe {
        let pointers =
            Pointers { signature: &host.signature, words: arguments.first(host.signature.word_count) };
        let read = |integers| Invocation::new(host.solver, integers, &pointers);
        let is_surely_small = || host.width.known().is_some_and(|integers| read(integers).is_surely_small());
        if orders::lets_pass(is_surely_small) || manners::is_inside() || manners::is_in_lapack() {
            return host.run(&pointers);
        }
        match manners::visit(|| take(host, read(host.integers()))) {
            Rest::Nothing => {}
            Rest::WholeCall(receipt) => {
                manners::in_lapack(|| host.run(&pointers));
                receipt.close();
            }
            // An error handler may jump out, and would leave the thread marked.
            Rest::NoWork => host.run(&pointers),
        }
    }
}

#[inline(never)]
fn take(host: &HostLapack, invocation: Invocation) -> Rest {
    if invocation.is_query() {
        return Rest::NoWork;
    }
    let (orders, start) = (Orders::current(), Instant::now());
    let solve = invocation.solve();
    let outcome =
        solve.and_then(|solve| offer(orders, host, invocation, solve)).err().unwrap_or(Outcome::Offloaded);
    let work = solve
        .ok()
        .or_else(|| invocation.at_most())
        .filter(|_| outcome != Outcome::BadArguments)
        .map(Work::Solve);
    let receipt = orders.count(Name::Lapack(host.solver), work.as_ref(), outcome, start);
    match outcome {
        Outcome::Offloaded => {
            receipt.close();
            Rest::Nothing
        }
        Outcome::BadArguments | Outcome::LittleWorkspace => Rest::NoWork,
        _ if invocation.is_empty() => Rest::NoWork,
        _ => Rest::WholeCall(receipt),
    }
}

fn offer(orders: &Orders, host: &HostLapack, invocation: Invocation, solve: Solve) -> Result<(), Outcome> {
    if invocation.is_empty() {
        return Err(Outcome::Small);
    }
    if !solve.is_within_limits() {
        return Err(Outcome::TooLarge);
    }
    let routes = invocation.routes(&solve).ok_or(Outcome::BadArguments)?;
    // SAFETY: the arguments have been checked.
    let wanted_lengths = unsafe { host.wanted_lengths(*invocation.pointers) };
    if !invocation.has_room(&solve, wanted_lengths) {
        return Err(Outcome::LittleWorkspace);
    }
    orders.admit(solve.narrowest(), solve.operations())?;
    let journey = Journey { invocation, solve, routes, wanted_lengths };
    let race = |worker: &mut Worker, shrink: &dyn Fn(usize) -> usize| {
        trial::race(worker, host, &invocation, Solve { sizes: solve.sizes.map(shrink), ..solve })
    };
    offload::attempt(&orders.settings, (host.own, &Work::Solve(solve)), race, |worker| journey.make(worker))
}
