//! What a caller asks for: a routine, on queues.

use super::held_events::HeldEvents;
use crate::cl::{Event, EventRef, Queue};
use crate::diag::Work;
use crate::error::Result;
use crate::model::Precision;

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
    pub(super) fn hold(&self, held: Option<&HeldEvents>, event: Option<&Event>) -> Result<()> {
        if let (Some(held), Some(event), [_, ..]) = (held, event, self.wait_list) {
            held.hold(event.share()?);
        }
        Ok(())
    }

    /// Has the other queues wait for a call's `last` event, and hands that over if it is wanted.
    pub(super) fn end_with(self, held: Option<&HeldEvents>, last: Option<Event>) -> Result<Option<Event>> {
        if let Some(event) = last.as_ref().filter(|_| !self.others.is_empty()) {
            // Another queue may wait only for work that has been sent to its device.
            self.main.flush()?;
            for queue in self.others {
                self.hold(held, queue.marker(&[event.handle()], true)?.as_ref())?;
            }
        }
        Ok(last.filter(|_| self.wants_event))
    }
}
