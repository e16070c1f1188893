//! The second queue that stands beside a caller's, for launches that may overlap the others of their call.
//!
//! Each caller's queue has its own, so no call comes to depend on anything that its queue did not hold already.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::cl::{ContextHold, Event, OwnQueue, Progress, Queue};
use crate::diag::log;

/// Idle ones go when there are more than this, since each keeps a context alive.
const USUAL: usize = 8;
const MOST: usize = 64;

pub struct SideQueue {
    /// The addresses of the caller's queue, its context and its device, and whether launches are timed.
    beside: ([usize; 3], bool),
    queue: OwnQueue,
    last_use: Mutex<Option<Event>>,
}

/// The last reference is always this list's, because releasing a queue that has work may block.
static QUEUES: Mutex<Vec<Arc<SideQueue>>> = Mutex::new(Vec::new());

impl SideQueue {
    /// `None` if there is none to be had.
    pub fn beside(main: Queue, hold: &ContextHold, is_timed: bool) -> Option<Arc<Self>> {
        let (context, device) = (hold.context(), hold.device());
        let beside = ([main.raw(), context.raw(), device.raw()].map(|raw| raw as usize), is_timed);
        let find = |queues: &[Arc<Self>]| queues.iter().find(|side| side.beside == beside).cloned();
        if let Some(side) = find(&QUEUES.lock()) {
            return Some(side);
        }
        release_idle(USUAL);
        let queue =
            if is_timed { OwnQueue::timing(context, device, true) } else { OwnQueue::plain(context, device) };
        let queue = queue.inspect_err(|error| log::info(format_args!("no second queue: {error}"))).ok()?;
        let mut queues = QUEUES.lock();
        if find(&queues).is_none() && queues.len() < MOST {
            queues.push(Arc::new(Self { beside, queue, last_use: Mutex::default() }));
        }
        find(&queues)
    }

    pub fn handle(&self) -> Queue<'_> {
        self.queue.handle()
    }

    pub fn note_use(&self, event: Event) {
        let _earlier = self.last_use.lock().replace(event);
    }

    fn is_idle(self: &Arc<Self>) -> bool {
        Arc::strong_count(self) == 1
            && self.last_use.lock().as_ref().is_none_or(|last| last.progress() != Progress::Pending)
    }
}

/// Oldest first, until no more than `kept` are left.
pub fn release_idle(kept: usize) {
    let mut queues = QUEUES.lock();
    let excess = queues.len().saturating_sub(kept);
    let idle: Vec<_> = queues.extract_if(.., |side| side.is_idle()).take(excess).collect();
    drop(queues);
    drop(idle);
}
