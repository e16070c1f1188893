//! Launches that run on a second queue, while the call goes on with others.
//!
//! Where there is no second queue they run in their place in the first, so a result never depends on it.

use std::sync::Arc;

use super::Call;
use crate::cl::{Event, EventRef, Queue};
use crate::error::Result;
use crate::model::Style;
use crate::runtime::side_queues::SideQueue;
use crate::runtime::workspace::{Chunk, Sequence};

/// What has gone aside since the queues last joined.
pub(super) struct Aside {
    queue: Arc<SideQueue>,
    /// Whether launches go there now.
    is_current: bool,
    /// The last event of the queue that is not current.
    other_event: Option<Event>,
    /// Its workspace, which goes back to the pool when the queues join.
    chunks: Vec<Chunk>,
}

impl Call<'_> {
    /// Has `launches` follow all of the call's earlier ones, and lets its later ones overlap them until
    /// [`Self::rejoin`]. Those must leave alone what these write, and not write what these read.
    pub fn aside(&mut self, launches: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.is_aside() || !self.find_side_queue() {
            return launches(self);
        }
        self.forks += 1;
        let outcome =
            self.change_queues().and_then(|()| self.follow_other_queue()).and_then(|()| launches(self));
        let back = self.change_queues();
        outcome.and(back)
    }

    /// Has later launches follow all that has gone aside. So does the end of the call, and that of a
    /// [`Self::with_workspace`] in which something went aside.
    pub fn rejoin(&mut self) -> Result<()> {
        if self.aside.as_ref().is_none_or(|aside| aside.is_current) {
            return Ok(());
        }
        let outcome = self.follow_other_queue();
        let chunks = self.aside.take().map_or(Vec::new(), |aside| aside.chunks);
        chunks.into_iter().for_each(|chunk| self.give_back(chunk, outcome.is_ok()));
        outcome
    }

    /// Whether [`Self::aside`] can gain anything on this device. A CPU takes part so that it is tested.
    pub fn overlaps_launches(&self) -> bool {
        self.device().overlaps_queues && self.style() == Style::Gpu
    }

    fn find_side_queue(&mut self) -> bool {
        // A marker in an out-of-order queue would wait for other calls too.
        let is_in_order = matches!(self.sequence, Sequence::InOrder(_));
        if self.aside.is_none() && self.overlaps_launches() && is_in_order && self.launches > 0 {
            let queue = SideQueue::beside(self.queues.main, &self.device.builder.hold, self.noted.is_some());
            self.aside =
                queue.map(|queue| Aside { queue, is_current: false, other_event: None, chunks: Vec::new() });
        }
        self.aside.is_some()
    }

    fn is_aside(&self) -> bool {
        self.aside.as_ref().is_some_and(|aside| aside.is_current)
    }

    /// Where launches go now.
    pub(super) fn queue(&self) -> Queue<'_> {
        self.aside
            .as_ref()
            .filter(|aside| aside.is_current)
            .map_or(self.queues.main, |aside| aside.queue.handle())
    }

    /// Leaves the current queue with an event that the other can wait for, even if that fails.
    fn change_queues(&mut self) -> Result<()> {
        let marked = if self.last_event.is_none() { self.mark(None) } else { Ok(()) };
        let flushed = self.queue().flush();
        let Some(aside) = &mut self.aside else { return marked };
        std::mem::swap(&mut aside.other_event, &mut self.last_event);
        aside.is_current = !aside.is_current;
        if let (false, Some(event)) = (aside.is_current, &aside.other_event) {
            aside.queue.note_use(event.share()?);
        }
        marked.and(flushed)
    }

    fn follow_other_queue(&mut self) -> Result<()> {
        let other = self.aside.as_mut().and_then(|aside| aside.other_event.take());
        let outcome = self.mark(other.as_ref());
        if let Some(aside) = &mut self.aside {
            aside.other_event = other;
        }
        outcome
    }

    fn mark(&mut self, other: Option<&Event>) -> Result<()> {
        let own = self.last_event.as_ref().filter(|_| self.is_chained);
        let after: Vec<EventRef> = own.into_iter().chain(other).map(Event::handle).collect();
        // Without it the caller's queue could overtake launches that are already made, so it is worth a second try.
        self.last_event = self.queue().marker(&after, true).or_else(|_| self.queue().marker(&after, true))?;
        self.queues.hold(self.device.held_events.as_ref(), self.last_event.as_ref())
    }

    pub(super) fn take_chunk(&mut self, bytes: usize, is_least: bool) -> Result<Option<Chunk>> {
        let take = |call: &Self| call.device.pool.take(call.context(), bytes, is_least, call.sequence);
        match &mut self.aside {
            None => Ok(take(self)),
            Some(aside) if aside.is_current => {
                if let Some(index) = aside.chunks.iter().position(|chunk| chunk.bytes >= bytes) {
                    return Ok(Some(aside.chunks.remove(index)));
                }
                let Some(chunk) = take(self) else { return Ok(None) };
                // Another thread may have used it in the caller's queue since the fork.
                match self.catch_up() {
                    Ok(()) => Ok(Some(chunk)),
                    Err(error) => {
                        self.device.pool.discard(chunk);
                        Err(error)
                    }
                }
            }
            // A refusal could change the order of a sum, so it is better to stop overlapping.
            Some(_) => match take(self) {
                None => self.rejoin().map(|()| take(self)),
                found => Ok(found),
            },
        }
    }

    fn catch_up(&mut self) -> Result<()> {
        let now = self.queues.main.marker(&[], true)?;
        self.queues.hold(self.device.held_events.as_ref(), now.as_ref())?;
        self.queues.main.flush()?;
        self.mark(now.as_ref())
    }

    /// A chunk that `was_used` had its last use no later than the current queue's last event.
    pub(super) fn give_back(&mut self, chunk: Chunk, was_used: bool) {
        if let Some(aside) = self.aside.as_mut().filter(|aside| aside.is_current && was_used) {
            let index = aside.chunks.partition_point(|held| held.bytes < chunk.bytes);
            return aside.chunks.insert(index, chunk);
        }
        match self.last_event.as_ref().map(Event::share).transpose() {
            Ok(last_use) if was_used && (last_use.is_some() || !chunk.needs_event) => {
                self.device.pool.give_back(chunk, self.sequence, last_use);
            }
            _ => self.device.pool.discard(chunk),
        }
    }
}
