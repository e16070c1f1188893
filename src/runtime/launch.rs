//! A launch whose times the profiler wants.

use std::collections::BTreeSet;
use std::time::Instant;

use parking_lot::Mutex;

use crate::cl::Event;
use crate::diag::profile::KernelRun;
use crate::error::Result;

pub struct Launch {
    kernel: &'static str,
    event: Event,
    queued_on_host: Instant,
}

impl Launch {
    pub fn new(kernel: &str, event: Event) -> Self {
        // The profile outlives the programs, whose names are few.
        static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let queued_on_host = Instant::now();
        let mut names = NAMES.lock();
        let kernel = names.get(kernel).copied().unwrap_or_else(|| kernel.to_owned().leak());
        names.insert(kernel);
        Self { kernel, event, queued_on_host }
    }

    pub fn into_run(self) -> Result<KernelRun> {
        let Self { kernel, event, queued_on_host } = self;
        event.times().map(|times| KernelRun {
            kernel,
            queued: times.queued,
            span: times.start..times.end,
            queued_on_host,
        })
    }
}
