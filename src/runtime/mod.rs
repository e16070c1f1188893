//! What the library keeps for each device, and the launches of one call.

mod binding;
mod build;
mod call;
mod device;
pub mod disk_cache;
mod examiner;
mod fallback;
mod form;
mod grid;
mod held_events;
mod launch;
mod profiling;
mod proof;
mod registry;
mod request;
mod side_queues;
mod turn;
mod workspace;

pub use binding::{Bind, Binder, OrBlank};
pub use build::Compiled;
pub use call::{Call, Staples, Workspace};
pub use examiner::PrivateQueue;
#[cfg(feature = "internals")]
pub use fallback::has_retired_a_program;
pub use fallback::is_of_program;
pub use grid::Grid;
pub use request::{Queues, Routine};

use self::form::Form;
use crate::cl::{Event, Queue};
use crate::diag::log;
use crate::error::Result;
use crate::kernel::{Kernel, Shape};
use crate::model::Precision;
use crate::{settings, sys};

/// Enqueues what `body` launches. The event, if one is wanted, completes after all of it. `kernels`
/// are all that there are. `body` runs again after a setback: see [`Call::retrying`].
pub fn run(
    kernels: &'static [&'static Kernel],
    routine: Routine,
    queues: Queues,
    body: impl Fn(&mut Call) -> Result<()>,
) -> Result<Option<Event>> {
    let device = registry::find(queues.main, kernels)?;
    device.builder.capabilities.admit(routine.precision)?;
    let body = |call: &mut Call| {
        let outcome = call.retrying(&body);
        // Even after a failure, the caller's queue must not overtake what was launched.
        outcome
            .and(call.rejoin())
            .inspect_err(|error| log::error(format_args!("{}: {error}", routine.name)))?;
        call.refusals.retire_unbuildable();
        Ok(())
    };
    if device.is_profiled {
        return profiling::run(&device, routine, queues, body);
    }
    let mut call = Call::new(&device, routine, queues)?;
    body(&mut call)?;
    call.finish()
}

/// Builds a kernel's programs for a queue's device without running them, which fills the disk cache.
pub fn warm(
    kernels: &'static [&'static Kernel],
    queue: Queue,
    (kernel, precision): (&'static Kernel, Precision),
    shape: Shape,
) -> Result<()> {
    let device = registry::find(queue, kernels)?;
    let builder = &device.builder;
    Form::new(builder, (kernel, precision, false), shape, false).build_all(builder).map(drop)
}

/// Lets go of every device. A call that is running keeps its own until it returns.
pub fn teardown() {
    // The driver would wait for threads that are gone. The profile has its own exit hook.
    if sys::other_threads_were_killed() {
        return;
    }
    profiling::teardown();
    side_queues::release_idle(0);
    registry::clear();
    settings::reload();
}
