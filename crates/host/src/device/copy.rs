//! Copies between blocks of the same shape, on several threads.
//!
//! The host BLAS's threads spin for a while after each of its calls, and may keep ours from their cores. So a
//! copy never waits for a helper to start: whoever is running takes the next columns.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, RwLock};

use crate::call::{Block, Shape};

const BYTES_AT_A_TIME: usize = 128 << 10;
/// Less is copied sooner than another thread wakes.
const LEAST_BYTES_FOR_A_THREAD: usize = 512 << 10;

/// Its threads end when it is dropped.
#[derive(Default)]
pub struct Copier {
    helpers: Vec<Sender<Arc<Job>>>,
}

struct Job {
    from: Block,
    to: Block,
    shape: Shape,
    next_column: AtomicUsize,
    /// Shared by all who are copying.
    at_work: RwLock<()>,
}

impl Copier {
    /// `threads` includes the caller's. It makes do with those that it can start.
    pub fn new(threads: usize) -> Self {
        let helper = |_| {
            let (sender, jobs) = channel::<Arc<Job>>();
            let serve = move || jobs.iter().for_each(|job| job.help());
            std::thread::Builder::new().name("clblas-copy".into()).spawn(serve).ok().map(|_| sender)
        };
        Self { helpers: (1..threads).filter_map(helper).collect() }
    }

    /// # Safety
    /// `from` may be read and `to` written, and they do not overlap.
    pub unsafe fn copy(&self, from: Block, to: Block, shape: Shape) {
        let job = Arc::new(Job { from, to, shape, next_column: 0.into(), at_work: RwLock::new(()) });
        let threads = from.rows * from.columns * from.element_bytes / LEAST_BYTES_FOR_A_THREAD;
        for helper in self.helpers.iter().take(threads.saturating_sub(1)) {
            _ = helper.send(job.clone());
        }
        job.help();
        // Helpers that come after this find no column left.
        drop(job.at_work.write());
    }
}

impl Job {
    fn help(&self) {
        let _at_work = self.at_work.read();
        let Self { from, to, shape, .. } = self;
        let count = BYTES_AT_A_TIME.div_ceil(from.rows * from.element_bytes);
        let firsts = std::iter::repeat_with(|| self.next_column.fetch_add(count, Relaxed));
        for column in
            firsts.flat_map(|first| first..first + count).take_while(|&column| column < from.columns)
        {
            let rows = shape.rows_of(column, from.rows);
            let source = std::ptr::with_exposed_provenance::<u8>(from.address_of(rows.start, column));
            let target = std::ptr::with_exposed_provenance_mut(to.address_of(rows.start, column));
            // SAFETY: the promise made to `copy`, which is still waiting. No other thread has this column.
            unsafe { source.copy_to_nonoverlapping(target, rows.len() * from.element_bytes) };
        }
    }
}
