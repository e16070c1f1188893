//! What the library keeps for each device, and the launches of one call.

mod binding;
mod build;
mod call;
mod device;
pub mod disk_cache;
mod fallback;
mod grid;
mod held_events;
mod profiling;
mod proof;
mod registry;
mod workspace;

pub use binding::{Bind, Binder, OrBlank};
pub use build::Compiled;
pub use call::{Call, Workspace};
pub use fallback::is_of_program;
pub use grid::Grid;

use self::device::DeviceState;
pub use self::device::Slot;
use crate::cl::{Event, EventRef, Queue};
use crate::diag::{Work, log};
use crate::error::Result;
use crate::kernel::{Kernel, Shape};
use crate::model::Precision;
use crate::{settings, sys};

#[derive(Clone, Copy, Debug)]
pub struct Routine {
    pub name: &'static str,
    pub precision: Precision,
    pub work: Work,
}

/// Where a call's work goes, and what it waits for.
#[derive(Clone, Copy, Debug)]
pub struct Queues<'a> {
    pub main: Queue<'a>,
    /// Each of these gets a marker that waits for the work.
    pub others: &'a [Queue<'a>],
    pub wait_list: &'a [EventRef<'a>],
    pub wants_event: bool,
}

impl Queues<'_> {
    /// Keeps an event that could fail with the wait list, on a driver that needs it kept.
    fn hold(&self, device: &DeviceState, event: Option<&Event>) -> Result<()> {
        if let (Some(held), Some(event), [_, ..]) = (&device.held_events, event, self.wait_list) {
            held.hold(event.share()?);
        }
        Ok(())
    }

    /// Has the other queues wait for a call's `last` event, and hands that over if it is wanted.
    fn end_with(self, device: &DeviceState, last: Option<Event>) -> Result<Option<Event>> {
        if let Some(event) = last.as_ref().filter(|_| !self.others.is_empty()) {
            // Another queue may wait only for work that has been sent to its device.
            self.main.flush()?;
            for queue in self.others {
                self.hold(device, queue.marker(&[event.handle()], true)?.as_ref())?;
            }
        }
        Ok(last.filter(|_| self.wants_event))
    }
}

/// Enqueues what `body` launches. The event, if one is wanted, completes after all of it. `kernels`
/// are all that there are. `body` runs again if the driver refuses its first launch.
pub fn run(
    kernels: &'static [&'static Kernel],
    routine: Routine,
    queues: Queues,
    body: impl Fn(&mut Call) -> Result<()>,
) -> Result<Option<Event>> {
    let device = registry::find(queues.main, kernels)?;
    device.capabilities.admit(routine.precision)?;
    let body = |call: &mut Call| {
        call.retrying(&body).inspect_err(|error| log::error(format_args!("{}: {error}", routine.name)))?;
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
    let slot = device.new_slot(kernel, precision, shape, false);
    device.build_all(&slot).map(drop)
}

/// Lets go of every device. A call that is running keeps its own until it returns.
pub fn teardown() {
    // The driver would wait for threads that are gone. The profile has its own exit hook.
    if sys::other_threads_were_killed() {
        return;
    }
    profiling::teardown();
    registry::clear();
    settings::reload();
}
