//! Keeps the events of a call's launches until they finish, for PoCL's sake. When an event fails,
//! version 3.1 aborts on any command that waits for it and whose own event nobody holds.

use parking_lot::Mutex;

use crate::cl::{Event, Progress};

/// A failed event stays, because the commands before it may still refer to it. This many are enough.
const MOST_FAILED: usize = 4096;

#[derive(Default)]
pub struct HeldEvents(Mutex<Vec<Event>>);

impl HeldEvents {
    pub fn hold(&self, event: Event) {
        let mut held = self.0.lock();
        let mut released = Vec::new();
        // Looking only when the list is full keeps a long backlog from being searched at each launch.
        if held.len() == held.capacity() {
            let failed = held.iter().filter(|event| event.progress() == Progress::Failed).count();
            let mut surplus = 0..failed.saturating_sub(MOST_FAILED);
            released.extend(held.extract_if(.., |event| match event.progress() {
                Progress::Pending => false,
                Progress::Complete => true,
                Progress::Failed => surplus.next().is_some(),
            }));
            let kept = held.len();
            held.reserve(kept);
        }
        held.push(event);
        // No OpenCL object is released under the lock.
        drop(held);
    }
}
