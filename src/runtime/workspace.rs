//! Device memory for panels and partial sums, pooled because a new buffer costs more than a small call.
//!
//! A chunk is reused only when that needs no waiting: its last user has finished, or comes earlier in
//! the same [`Sequence`]. So no call ever depends on another's events, which could deadlock or fail.
//! A user that failed does not count as finished: those before it in its sequence may be yet to run.

use parking_lot::Mutex;

use crate::cl::{Buffer, Context, Event, Progress};
use crate::diag::log;
use crate::error::Result;
use crate::settings::MEGABYTE;

const SMALLEST_CHUNK: usize = MEGABYTE / 4;
const COUNTER_BYTES: usize = 4096;

/// Commands that are sure to run one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequence {
    /// Those of the queue at this address.
    InOrder(usize),
    /// The launches of one call, on a queue that keeps no order itself.
    Chained(u64),
}

pub struct Chunk {
    pub buffer: Buffer,
    pub bytes: usize,
    /// Made with zeros, which every kernel puts back. So no launch has to clear them, or to trust that
    /// an earlier one ran.
    pub counters: Option<Buffer>,
    last_user: Option<(Sequence, Event)>,
}

impl Chunk {
    fn progress(&self) -> Progress {
        self.last_user.as_ref().map_or(Progress::Complete, |(_, event)| event.progress())
    }

    fn follows_safely_in(&self, sequence: Sequence) -> bool {
        self.last_user.as_ref().is_some_and(|(last_sequence, _)| *last_sequence == sequence)
            && self.progress() != Progress::Failed
    }
}

#[derive(Default)]
struct Stock {
    /// Smallest first.
    resting: Vec<Chunk>,
    /// Of resting and lent chunks together.
    bytes: usize,
}

pub struct Pool {
    limit: usize,
    largest_chunk: usize,
    /// What each chunk has beside it, if any.
    counter_bytes: usize,
    stock: Mutex<Stock>,
}

impl Pool {
    pub fn new(limit: usize, max_buffer_bytes: usize, has_counters: bool) -> Self {
        Self {
            limit,
            largest_chunk: (limit / 2).min(max_buffer_bytes),
            counter_bytes: if has_counters { COUNTER_BYTES } else { 0 },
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
        let size = self.chunk_size(bytes);
        let taken = size + self.counter_bytes;
        let needed = if is_least { taken } else { taken + size / 2 };
        let mut evicted = Vec::new();
        {
            let mut stock = self.stock.lock();
            let find = |is_free: &dyn Fn(&Chunk) -> bool| {
                stock.resting.iter().position(|chunk| chunk.bytes >= bytes && is_free(chunk))
            };
            if let Some(index) = find(&|chunk| chunk.follows_safely_in(sequence))
                .or_else(|| find(&|chunk| chunk.progress() == Progress::Complete))
            {
                return Some(stock.resting.remove(index));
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

    fn new_chunk(&self, context: Context, bytes: usize) -> Result<Chunk> {
        let buffer = Buffer::new(context, bytes)?;
        let counters = (self.counter_bytes > 0).then(|| Buffer::zeroed(context, self.counter_bytes));
        Ok(Chunk { buffer, bytes, counters: counters.transpose()?, last_user: None })
    }

    pub fn give_back(&self, mut chunk: Chunk, sequence: Sequence, last_use: Event) {
        chunk.last_user = Some((sequence, last_use));
        let mut stock = self.stock.lock();
        let index = stock.resting.partition_point(|resting| resting.bytes < chunk.bytes);
        stock.resting.insert(index, chunk);
    }

    /// For a chunk whose last user is not known. OpenCL frees it when that has finished.
    pub fn discard(&self, chunk: Chunk) {
        self.stock.lock().bytes -= chunk.bytes + self.counter_bytes;
    }
}
