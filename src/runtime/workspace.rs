//! Device memory for panels and partial sums, pooled because a new buffer costs more than a small call.
//!
//! A chunk is reused only when that needs no waiting: its last user has finished, or comes earlier in
//! the same [`Sequence`]. So no call ever depends on another's events, which could deadlock or fail.
//! A user that failed does not count as finished: those before it in its sequence may be yet to run.
//!
//! Only an event can say that a user has finished, and on NVIDIA's driver one costs as much as a small product. So
//! there a few small chunks may do without, and are then left to their queue until a use does have an event.

use std::sync::Arc;

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use crate::cl::{Buffer, Context, Event, Progress};
use crate::device::Capabilities;
use crate::diag::log;
use crate::error::{Cause, Error, Result};
use crate::settings::MEGABYTE;

const SMALLEST_CHUNK: usize = MEGABYTE / 4;
/// Of the chunks that may be left to one queue: the bytes of each, and their number.
const LARGEST_LEFT: usize = 128 * MEGABYTE;
const MOST_LEFT: usize = 16;
const COUNTER_BYTES: usize = 4096;
/// What a CPU driver is left for loading and running kernels. Some abort if they find none.
const HOST_HEADROOM: usize = 16 * MEGABYTE;

/// Commands that are sure to run one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequence {
    /// Those of the queue at this address.
    InOrder(usize),
    /// The launches of one call, on a queue that keeps no order itself.
    Chained(u64),
}

/// The last launch that used a chunk. A driver may be slow to say how that is doing, so it is never asked under
/// the pool's lock.
struct Use {
    sequence: Sequence,
    event: Option<Event>,
    end: OnceCell<Progress>,
}

impl Use {
    fn ask_driver(&self) {
        if self.end.get().is_none()
            && let Some(end @ (Progress::Complete | Progress::Failed)) =
                self.event.as_ref().map(Event::progress)
        {
            self.end.get_or_init(|| end);
        }
    }
}

pub struct Chunk {
    pub buffer: Buffer,
    pub bytes: usize,
    /// Made with zeros, which every kernel puts back. So no launch has to clear them, or to trust that
    /// an earlier one ran.
    pub counters: Option<Buffer>,
    /// Whether a use has to end with an event.
    pub needs_event: bool,
    last_use: Option<Arc<Use>>,
}

impl Chunk {
    /// As far as the driver has said.
    fn progress(&self) -> Progress {
        self.last_use
            .as_ref()
            .map_or(Progress::Complete, |last| *last.end.get().unwrap_or(&Progress::Pending))
    }

    fn follows_safely_in(&self, sequence: Sequence) -> bool {
        self.last_use.as_ref().is_some_and(|last| last.sequence == sequence)
            && self.progress() != Progress::Failed
    }
}

#[derive(Default)]
struct Stock {
    /// Smallest first.
    resting: Vec<Chunk>,
    /// Of resting and lent chunks together.
    bytes: usize,
    /// The number and the bytes of all chunks so far that have been excused from events.
    excused: (usize, usize),
}

impl Stock {
    fn remove(&mut self, bytes: usize, is_free: impl Fn(&Chunk) -> bool) -> Option<Chunk> {
        let index = self.resting.iter().position(|chunk| chunk.bytes >= bytes && is_free(chunk))?;
        Some(self.resting.remove(index))
    }

    fn insert(&mut self, chunk: Chunk) {
        let index = self.resting.partition_point(|resting| resting.bytes < chunk.bytes);
        self.resting.insert(index, chunk);
    }
}

pub struct Pool {
    limit: usize,
    largest_chunk: usize,
    /// What each chunk has beside it, if any.
    counter_bytes: usize,
    is_host_memory: bool,
    /// The most bytes that other queues may lose to chunks without events.
    most_excused: usize,
    stock: Mutex<Stock>,
}

impl Pool {
    pub fn new(limit: usize, device: &Capabilities, has_counters: bool) -> Self {
        Self {
            limit,
            largest_chunk: (limit / 2).min(device.max_buffer_bytes),
            counter_bytes: if has_counters { COUNTER_BYTES } else { 0 },
            is_host_memory: !device.is_gpu,
            most_excused: if device.has_costly_events { (limit / 16).min(2 * LARGEST_LEFT) } else { 0 },
            stock: Mutex::default(),
        }
    }

    /// Half of the limit. Sizes are this halved again and again, so one chunk of each fits, and a
    /// program with one in-order queue never goes short however far ahead it runs.
    pub fn largest_chunk(&self) -> usize {
        self.largest_chunk
    }

    pub fn counters(&self) -> usize {
        self.counter_bytes / size_of::<u32>()
    }

    fn chunk_size(&self, bytes: usize) -> usize {
        let halvings = (self.largest_chunk / bytes.max(SMALLEST_CHUNK)).checked_ilog2().unwrap_or(0);
        self.largest_chunk >> halvings
    }

    /// Lends a chunk of `bytes`, which is at most [`Self::largest_chunk`], if one can be had now. A caller
    /// that could do with less leaves some for other queues.
    pub fn take(&self, context: Context, bytes: usize, is_least: bool, sequence: Sequence) -> Option<Chunk> {
        if let Some(chunk) = self.take_from_sequence(bytes, sequence) {
            return Some(chunk);
        }
        let uses: Vec<_> =
            self.stock.lock().resting.iter().filter_map(|chunk| chunk.last_use.clone()).collect();
        uses.into_iter().for_each(|last| last.ask_driver());

        let size = self.chunk_size(bytes);
        let taken = size + self.counter_bytes;
        let needed = if is_least { taken } else { taken + size / 2 };
        let mut evicted = Vec::new();
        {
            let mut stock = self.stock.lock();
            if let Some(chunk) = stock.remove(bytes, |chunk| chunk.progress() == Progress::Complete) {
                return Some(chunk);
            }
            if stock.bytes + needed > self.limit {
                evicted.extend(stock.resting.extract_if(.., |chunk| chunk.progress() != Progress::Pending));
                stock.bytes -= evicted.iter().map(|chunk| chunk.bytes + self.counter_bytes).sum::<usize>();
            }
            if stock.bytes + needed > self.limit {
                return None;
            }
            stock.bytes += taken;
        }
        drop(evicted);
        match self.new_chunk(context, size) {
            Ok(chunk) => Some(chunk),
            Err(error) => {
                log::info(format_args!("no workspace of {size} bytes: {error}"));
                self.stock.lock().bytes -= taken;
                None
            }
        }
    }

    fn take_from_sequence(&self, bytes: usize, sequence: Sequence) -> Option<Chunk> {
        loop {
            let chunk = self.stock.lock().remove(bytes, |chunk| chunk.follows_safely_in(sequence))?;
            chunk.last_use.iter().for_each(|last| last.ask_driver());
            if chunk.follows_safely_in(sequence) {
                return Some(chunk);
            }
            self.stock.lock().insert(chunk);
        }
    }

    /// PoCL takes the memory of an ordinary buffer at its first use, and aborts if there is none.
    pub fn new_buffer(&self, context: Context, bytes: usize) -> Result<Buffer> {
        if !self.is_host_memory {
            return Buffer::new(context, bytes);
        }
        let mut headroom = Vec::<u8>::new();
        headroom
            .try_reserve_exact(HOST_HEADROOM)
            .map_err(|error| Error::new(Cause::BeyondDriver, error.to_string()))?;
        let _held_meanwhile = std::hint::black_box(headroom);
        Buffer::in_host_memory(context, bytes)
    }

    fn new_chunk(&self, context: Context, bytes: usize) -> Result<Chunk> {
        let buffer = self.new_buffer(context, bytes)?;
        let counters = (self.counter_bytes > 0).then(|| Buffer::zeroed(context, self.counter_bytes));
        let counters = counters.transpose()?;
        Ok(Chunk { buffer, bytes, counters, needs_event: !self.excuses(bytes), last_use: None })
    }

    fn excuses(&self, bytes: usize) -> bool {
        let (count, total) = &mut self.stock.lock().excused;
        let has_room = bytes <= LARGEST_LEFT && *count < MOST_LEFT && *total + bytes <= self.most_excused;
        if has_room {
            (*count, *total) = (*count + 1, *total + bytes);
        }
        has_room
    }

    pub fn give_back(&self, mut chunk: Chunk, sequence: Sequence, event: Option<Event>) {
        chunk.last_use = Some(Arc::new(Use { sequence, event, end: OnceCell::new() }));
        self.stock.lock().insert(chunk);
    }

    /// For a chunk whose last user is not known. OpenCL frees it when that has finished.
    pub fn discard(&self, chunk: Chunk) {
        self.stock.lock().bytes -= chunk.bytes + self.counter_bytes;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cl::{HOLD, Report};

    #[test]
    fn a_chunk_without_an_event_stays_with_its_queue_and_few_do() {
        let device = Capabilities::new(Report { max_buffer_bytes: usize::MAX, ..Report::default() });
        let mut costly = device.clone();
        costly.has_costly_events = true;
        let take = |pool: &Pool, queue| pool.take(HOLD.context(), 1, true, Sequence::InOrder(queue)).unwrap();
        assert!(take(&Pool::new(16 * MEGABYTE, &device, false), 0).needs_event);

        let pool = Pool::new(16 * MEGABYTE, &costly, false);
        for (round, queue) in [0, 1].into_iter().flat_map(|round| (0..4).map(move |queue| (round, queue))) {
            let chunk = take(&pool, queue);
            let last_user = chunk.last_use.as_ref().map(|last| last.sequence);
            assert_eq!(last_user, (round == 1).then_some(Sequence::InOrder(queue)));
            assert!(!chunk.needs_event);
            pool.give_back(chunk, Sequence::InOrder(queue), None);
        }
        assert!(take(&pool, 4).needs_event);
    }
}
