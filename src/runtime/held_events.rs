//! Keeps the events of a call's launches until they finish, for PoCL's sake. When an event fails,
//! version 3.1 aborts on any command that waits for it and whose own event nobody holds.

use parking_lot::Mutex;

use crate::cl::{Event, Progress};

#[derive(Default)]
pub struct HeldEvents(Mutex<Vec<Event>>);

impl HeldEvents {
    pub fn hold(&self, event: Event) {
        let mut held = self.0.lock();
        let mut finished = Vec::new();
        // Looking only when the list is full keeps a long backlog from being searched at each launch.
        if held.len() == held.capacity() {
            finished.extend(held.extract_if(.., |event| event.progress() != Progress::Pending));
            let pending = held.len();
            held.reserve(pending);
        }
        held.push(event);
        // The finished ones are released after the lock.
        drop(held);
    }
}
