//! The shapes of an exported function, and the queue and event arguments that end most of them.

use std::slice;

pub use super::argument::Argument;
pub use super::guard::{guard, trace};
use super::types::*;
use crate::blas::transfer::Command;
use crate::blas::{Completion, Request, WaitList};
use crate::cl::{Event, Queue};
pub use crate::diag::log;
use crate::error::Result;
use crate::model::Precision;

/// Traces the call, runs `$body` under the guard, and gives the status.
macro_rules! guarded {
    ($name:ident($($argument:ident),*), $body:expr) => {
        guard(stringify!($name), &mut || {
            if log::enabled(log::Level::Trace) {
                trace(stringify!($name), &[$(stringify!($argument)),*], &[$(&$argument),*]);
            }
            $body
        })
    };
}

/// Shadows each argument with its decoded value.
macro_rules! decode {
    ($($argument:ident),*) => {$(
        // SAFETY: the caller of the exported function made these promises.
        let $argument = unsafe { $argument.decode(stringify!($argument), false) }?;
    )*};
}

/// Exports a transfer, adding the queue and the wait list, and the event if it is `Async`.
macro_rules! transfer {
    (
        $(#[$doc:meta])*
        $name:ident $(-> $event:ident)? ($($argument:ident: $type:ty),* $(,)?)
        |$command:ident| $body:expr
    ) => {
        $(#[$doc])*
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            $($argument: $type,)*
            command_queue: cl_command_queue,
            numEventsInWaitList: cl_uint,
            eventWaitList: *const cl_event,
            $($event: *mut cl_event,)?
        ) -> clblasStatus {
            guarded!($name($($argument,)* command_queue, numEventsInWaitList, eventWaitList $(, $event)?), {
                decode!($($argument),*);
                let (waits, slot) = ((numEventsInWaitList, eventWaitList), None $(.or(Some($event)))?);
                let body = &mut |$command: blas::transfer::Command| $body;
                // SAFETY: the caller of the exported function made these promises.
                unsafe { run_transfer(command_queue, waits, slot, body) }
            })
        }
    };
}

pub(super) use {decode, guarded, transfer};

/// # Safety
/// `list` is null or has `count` events, which outlive the result.
pub unsafe fn wait_list<'a>((count, list): (cl_uint, *const cl_event)) -> WaitList<'a> {
    WaitList(match count {
        0 => Some(&[]),
        // SAFETY: the caller's promise; `EventRef` is a transparent handle.
        _ => (!list.is_null()).then(|| unsafe { slice::from_raw_parts(list.cast(), count as usize) }),
    })
}

/// Runs `body`, then gives the slot of every queue that is not null its own reference to the event.
///
/// # Safety
/// The arguments keep the promises of [`crate::capi`].
pub unsafe fn run_routine(
    name: &'static str,
    precision: Precision,
    (queue_count, queues): (cl_uint, *mut cl_command_queue),
    waits: (cl_uint, *const cl_event),
    events: *mut cl_event,
    body: &mut dyn FnMut(&Request) -> Completion,
) -> Result<()> {
    // SAFETY: the caller's promise; `Queue` is a transparent handle.
    let (queues, wait_list): (&[Queue], _) = unsafe {
        (
            if queues.is_null() { &[] } else { slice::from_raw_parts(queues.cast(), queue_count as usize) },
            wait_list(waits),
        )
    };
    let Some(event) = body(&Request { name, precision, queues, wait_list, wants_event: !events.is_null() })?
    else {
        return Ok(());
    };
    let slots = (0..queues.len()).filter(|&slot| !queues[slot].is_null());
    // Every reference is taken before any is stored, so that a failure leaves all slots untouched.
    let shares: Vec<Event> = slots.clone().skip(1).map(|_| event.share()).collect::<Result<_>>()?;
    for (slot, share) in slots.zip(std::iter::once(event).chain(shares)) {
        // SAFETY: `events` has a slot for each queue. It may be the wait list, which is done with.
        unsafe { events.add(slot).write(share.into_raw()) };
    }
    Ok(())
}

/// Runs `body` and stores its event, or waits for it if the function has no `slot`.
///
/// # Safety
/// The arguments keep the promises of [`crate::capi`].
pub unsafe fn run_transfer(
    queue: cl_command_queue,
    waits: (cl_uint, *const cl_event),
    slot: Option<*mut cl_event>,
    body: &mut dyn FnMut(Command) -> Completion,
) -> Result<()> {
    // SAFETY: the caller's promise.
    let (queue, wait_list) = unsafe { (Queue::from_raw(queue), wait_list(waits)) };
    let Some(slot) = slot else { return Command::blocking(queue, wait_list, body) };
    if let Some(event) = body(Command { queue, wait_list, wants_event: !slot.is_null() })? {
        // SAFETY: an event was asked for, so the slot is not null.
        unsafe { slot.write(event.into_raw()) };
    }
    Ok(())
}

/// Stores an optional output.
///
/// # Safety
/// `place` is null or writable.
pub unsafe fn store<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller's promise.
        unsafe { place.write(value) };
    }
}
