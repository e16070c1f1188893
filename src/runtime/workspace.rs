//! Device memory for panels and partial sums, pooled because a new buffer costs more than a small call.
//!
//! A block is reused only when that needs no waiting: its last user has finished, or comes earlier in
//! the same [`Line`]. So no call ever depends on another's events, which could deadlock or fail.
//! A user that failed does not count as finished: those before it in its line may be yet to run.

use parking_lot::Mutex;

use crate::cl::{Buffer, Context, Event, Progress, Queue};
use crate::diag::log;
use crate::diag::settings::MEGABYTE;
use crate::error::Result;

const SMALLEST_BLOCK: usize = MEGABYTE / 4;
const COUNTER_BYTES: usize = 4096;

/// Commands that are sure to run one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    InOrder(Queue),
    /// The launches of one call, on a queue that keeps no order itself.
    Chained(u64),
}

pub struct Block {
    pub buffer: Buffer,
    pub bytes: usize,
    /// Made with zeros, which every kernel puts back. So no launch has to clear them, or to trust that
    /// an earlier one ran.
    pub counters: Option<Buffer>,
    last_user: Option<(Line, Event)>,
}

impl Block {
    fn progress(&self) -> Progress {
        self.last_user.as_ref().map_or(Progress::Complete, |(_, event)| event.progress())
    }

    fn follows_safely_in(&self, line: Line) -> bool {
        self.last_user.as_ref().is_some_and(|(last_line, _)| *last_line == line)
            && self.progress() != Progress::Failed
    }
}

#[derive(Default)]
struct Stock {
    /// Smallest first.
    resting: Vec<Block>,
    /// Of resting and lent blocks together.
    bytes: usize,
}

pub struct Pool {
    context: Context,
    limit: usize,
    largest_block: usize,
    /// What each block has beside it, if any.
    counter_bytes: usize,
    stock: Mutex<Stock>,
}

impl Pool {
    pub fn new(context: Context, limit: usize, max_buffer_bytes: usize, has_counters: bool) -> Self {
        Self {
            context,
            limit,
            largest_block: (limit / 2).min(max_buffer_bytes),
            counter_bytes: if has_counters { COUNTER_BYTES } else { 0 },
            stock: Mutex::default(),
        }
    }

    /// Half of the limit. Sizes are this halved again and again, so one block of each fits, and a
    /// program with one in-order queue never goes short however far ahead it runs.
    pub fn largest_block(&self) -> usize {
        self.largest_block
    }

    pub fn counters(&self) -> usize {
        self.counter_bytes / size_of::<u32>()
    }

    fn block_size(&self, bytes: usize) -> usize {
        let halvings = (self.largest_block / bytes.max(SMALLEST_BLOCK)).checked_ilog2().unwrap_or(0);
        self.largest_block >> halvings
    }

    /// Lends a block of `bytes`, which is at most [`Self::largest_block`], if one can be had now. A caller
    /// that could do with less leaves some for other queues.
    pub fn take(&self, bytes: usize, is_least: bool, line: Line) -> Option<Block> {
        let size = self.block_size(bytes);
        let taken = size + self.counter_bytes;
        let needed = if is_least { taken } else { taken + size / 2 };
        let mut evicted = Vec::new();
        {
            let mut stock = self.stock.lock();
            let find = |is_free: &dyn Fn(&Block) -> bool| {
                stock.resting.iter().position(|block| block.bytes >= bytes && is_free(block))
            };
            if let Some(index) = find(&|block| block.follows_safely_in(line))
                .or_else(|| find(&|block| block.progress() == Progress::Complete))
            {
                return Some(stock.resting.remove(index));
            }
            if stock.bytes + needed > self.limit {
                evicted.extend(stock.resting.extract_if(.., |block| block.progress() != Progress::Pending));
                stock.bytes -= evicted.iter().map(|block| block.bytes + self.counter_bytes).sum::<usize>();
            }
            if stock.bytes + needed > self.limit {
                return None;
            }
            stock.bytes += taken;
        }
        drop(evicted);
        match self.new_block(size) {
            Ok(block) => Some(block),
            Err(error) => {
                log::info(format_args!("no workspace of {size} bytes: {error}"));
                self.stock.lock().bytes -= taken;
                None
            }
        }
    }

    fn new_block(&self, bytes: usize) -> Result<Block> {
        let buffer = Buffer::new(self.context, bytes)?;
        let counters = (self.counter_bytes > 0).then(|| Buffer::zeroed(self.context, self.counter_bytes));
        Ok(Block { buffer, bytes, counters: counters.transpose()?, last_user: None })
    }

    pub fn give_back(&self, mut block: Block, line: Line, last_use: Event) {
        block.last_user = Some((line, last_use));
        let mut stock = self.stock.lock();
        let index = stock.resting.partition_point(|resting| resting.bytes < block.bytes);
        stock.resting.insert(index, block);
    }

    /// For a block whose last user is not known. OpenCL frees it when that has finished.
    pub fn discard(&self, block: Block) {
        self.stock.lock().bytes -= block.bytes + self.counter_bytes;
    }
}
