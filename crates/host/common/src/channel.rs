//! A mailbox in shared memory. The program and its worker take turns to write one message into it.

use std::cell::UnsafeCell;
use std::io::{Error, Result};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::{Duration, Instant};

pub use serde::Serialize as Message;
use serde::de::DeserializeOwned;

use crate::futex;
use crate::segment::Segment;

/// Within a call most answers come this soon, and waking from sleep for each would cost a tenth of the call.
const SPIN: Duration = Duration::from_millis(2);
/// How often a side that sleeps looks whether the other is still there.
pub const HEARTBEAT: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub enum Side {
    /// It has the first turn.
    Program,
    Worker,
}

#[repr(C)]
struct Mailbox {
    /// The side that may use `message`.
    turn: AtomicU32,
    message: UnsafeCell<[u8; 256 << 10]>,
}

pub struct Channel {
    segment: Segment,
    side: Side,
}

impl Channel {
    pub const BYTES: usize = size_of::<Mailbox>();

    pub fn new(segment: Segment, side: Side) -> Result<Self> {
        let fits = segment.bytes == Self::BYTES;
        fits.then_some(Self { segment, side }).ok_or_else(|| Error::other("that memory is no mailbox"))
    }

    pub fn segment(&self) -> &Segment {
        &self.segment
    }

    /// Gives the turn to the other side.
    pub fn send(&mut self, message: &impl Message) -> Result<()> {
        let mailbox = self.mailbox();
        if mailbox.turn.load(Acquire) != self.side as u32 {
            return Err(Error::other("a message was out of turn"));
        }
        // SAFETY: it is our turn.
        postcard::to_slice(message, unsafe { &mut *mailbox.message.get() }).map_err(Error::other)?;
        mailbox.turn.store(1 - self.side as u32, Release);
        futex::wake(&mailbox.turn, 1);
        Ok(())
    }

    /// Whether [`Self::receive`] would no longer have to wait for the other side, by this time at the latest.
    pub fn answers_by(&self, deadline: Instant) -> bool {
        let (turn, other) = (&self.mailbox().turn, 1 - self.side as u32);
        while turn.load(Acquire) == other && self.segment.users().are_several() {
            match deadline.saturating_duration_since(Instant::now()) {
                Duration::ZERO => return false,
                left => futex::wait(turn, other, left.min(HEARTBEAT)),
            };
        }
        true
    }

    /// Waits for our turn. Time in which this process is stopped does not count against `patience`.
    pub fn receive<T: DeserializeOwned>(&mut self, mut patience: Duration) -> Result<T> {
        let (mailbox, start) = (self.mailbox(), Instant::now());
        let (other, mut last_look) = (1 - self.side as u32, start);
        let is_ours = || mailbox.turn.load(Acquire) != other;
        while !is_ours() && start.elapsed() < SPIN {
            std::thread::yield_now();
        }
        while !is_ours() {
            futex::wait(&mailbox.turn, other, HEARTBEAT);
            // By the clock, since a program's timer may interrupt every sleep.
            if last_look.elapsed() >= HEARTBEAT {
                last_look = Instant::now();
                if !self.segment.users().are_several() && !is_ours() {
                    return Err(Error::other("it has ended"));
                }
                patience =
                    patience.checked_sub(HEARTBEAT).ok_or_else(|| Error::other("it does not answer"))?;
            }
        }
        // SAFETY: it is our turn.
        postcard::from_bytes(unsafe { &*mailbox.message.get() }).map_err(Error::other)
    }

    fn mailbox(&self) -> &Mailbox {
        // SAFETY: the segment has its size, and any bits make one.
        unsafe { &*std::ptr::with_exposed_provenance(self.segment.address) }
    }
}
