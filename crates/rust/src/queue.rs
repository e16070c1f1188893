//! Where a call's work goes, and what it waits for.

use std::marker::PhantomData;

use clBLAS::cl::{self, EventRef};
use clBLAS::error::Cause;
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, Device};
use opencl3::error_codes::CL_DEVICE_NOT_FOUND;
use opencl3::event::Event;
use opencl3::platform::get_platforms;

use crate::error::{Error, Result};

/// The first argument of every routine: a `&CommandQueue`, or the result of [`after`].
pub trait Queue: Destination {
    /// What the routine returns: `()` for a plain queue, and an [`Event`] for [`after`].
    type Output: Outcome;
}

pub(crate) trait Destination {
    fn command_queue(&self) -> &CommandQueue;

    fn wait_list(&self) -> &[EventRef<'_>];

    /// For the first of several steps, each of which waits for the one before.
    fn first_step(&self) -> After<'_> {
        After { queue: self.command_queue(), events: self.wait_list().to_vec(), output: PhantomData }
    }

    fn next_step<'a, O>(&'a self, previous: &'a Event) -> After<'a, O> {
        After { queue: self.command_queue(), events: vec![event_handle(previous)], output: PhantomData }
    }
}

pub(crate) trait Outcome {
    const WANTS_EVENT: bool;

    fn from_event(event: Option<cl::Event>) -> Self;
}

/// A queue, and events that a call is to wait for. See [`after`].
#[derive(Debug)]
pub struct After<'a, Output = Event> {
    queue: &'a CommandQueue,
    events: Vec<EventRef<'a>>,
    output: PhantomData<Output>,
}

/// In place of `&queue`, makes a call wait for `events` and return an event of its own.
///
/// An in-order queue needs no events. They order the calls on an out-of-order queue, or on several queues. Flush a
/// queue before another waits for its event.
///
/// ```
/// # use clblas::{after, axpy, download, scal, upload};
/// # let queue = clblas::default_queue()?;
/// let (mut x, mut y) = (upload(&queue, &[1.0f32, 2.0])?, upload(&queue, &[10.0f32, 20.0])?);
/// let scaled = scal(after(&queue, []), 3.0, &mut x)?;
/// let added = axpy(after(&queue, [&scaled]), 1.0, &x, &mut y)?;
/// added.wait()?;
/// assert_eq!(download(&queue, &y)?, [13.0, 26.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
pub fn after<'a>(queue: &'a CommandQueue, events: impl IntoIterator<Item = &'a Event>) -> After<'a> {
    After { queue, events: events.into_iter().map(event_handle).collect(), output: PhantomData }
}

/// Makes a context and an in-order queue for the first GPU, or without one for the first device of any kind.
///
/// Any other queue of `opencl3` serves as well.
pub fn default_queue() -> Result<CommandQueue> {
    // A loader that finds no driver reports that as a failure.
    let platforms = get_platforms().unwrap_or_default();
    let of_kind = |kind| platforms.iter().flat_map(move |platform| platform.get_devices(kind)).flatten();
    let Some(device) = [CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL].into_iter().flat_map(of_kind).next() else {
        let message = "there is no OpenCL device; install a driver, such as PoCL for the CPU";
        return Err(Error::of(
            "default_queue",
            clBLAS::error::Error::new(Cause::Driver(CL_DEVICE_NOT_FOUND), message),
        ));
    };
    Ok(CommandQueue::create_default(&Context::from_device(&Device::new(device))?, 0)?)
}

/// Releases the kernels and the workspace that the library keeps, and its hold on their contexts.
///
/// Work that is already enqueued still completes, and later calls load their kernels again.
///
/// ```
/// # use clblas::{download, release_resources, scal, upload};
/// # let queue = clblas::default_queue()?;
/// let mut x = upload(&queue, &[1.0f32])?;
/// scal(&queue, 2.0, &mut x)?;
/// release_resources();
/// scal(&queue, 3.0, &mut x)?;
/// assert_eq!(download(&queue, &x)?, [6.0]);
/// # Ok::<(), clblas::Error>(())
/// ```
pub fn release_resources() {
    clBLAS::capi::clblasReleaseResources();
}

#[inline]
pub(crate) fn queue_handle(queue: &CommandQueue) -> cl::Queue<'_> {
    // SAFETY: `queue` holds a reference for as long as it is borrowed.
    unsafe { cl::Queue::from_raw(queue.get()) }
}

#[inline]
fn event_handle(event: &Event) -> EventRef<'_> {
    // SAFETY: `event` holds a reference for as long as it is borrowed.
    unsafe { EventRef::from_raw(event.get()) }
}

impl Queue for &CommandQueue {
    type Output = ();
}

impl Destination for &CommandQueue {
    fn command_queue(&self) -> &CommandQueue {
        self
    }

    fn wait_list(&self) -> &[EventRef<'_>] {
        &[]
    }
}

impl<O: Outcome> Queue for After<'_, O> {
    type Output = O;
}

impl<O> Destination for After<'_, O> {
    fn command_queue(&self) -> &CommandQueue {
        self.queue
    }

    fn wait_list(&self) -> &[EventRef<'_>] {
        &self.events
    }
}

impl Outcome for () {
    const WANTS_EVENT: bool = false;

    #[inline]
    fn from_event(_: Option<cl::Event>) {}
}

impl Outcome for Event {
    const WANTS_EVENT: bool = true;

    #[inline]
    fn from_event(event: Option<cl::Event>) -> Self {
        Self::new(event.expect("an event was asked for").into_raw())
    }
}
