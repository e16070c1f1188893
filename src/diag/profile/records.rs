//! What is known of one call.

use std::ops::Range;
use std::time::Instant;

use crate::diag::Work;

/// One call, as the host saw it.
#[derive(Clone, Debug)]
pub struct HostCall {
    pub routine: &'static str,
    pub work: Work,
    pub thread: usize,
    /// The address of the caller's queue.
    pub queue: usize,
    pub span: Range<Instant>,
}

/// One kernel of a call, in nanoseconds on the device's clock.
#[derive(Clone, Debug)]
pub struct KernelRun {
    pub kernel: &'static str,
    pub queued: u64,
    pub span: Range<u64>,
    /// What the host's clock said at `queued`.
    pub queued_on_host: Instant,
}

impl KernelRun {
    pub(super) fn nanoseconds(&self) -> u64 {
        self.span.end.saturating_sub(self.span.start)
    }
}
