//! What the environment asks of this process, and the record of its calls.

use std::fs::File;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use clblas_host_common::log::trace;
use clblas_host_common::routine::Name;
use clblas_host_common::settings::{Offload, Settings};
use clblas_host_common::tally::{self, Count, Outcome, Tally};
use clblas_host_common::work::{Work, shown};
use once_cell::race::OnceBox;

use crate::{manners, offload};

/// Read at the first call, so that a script can still set them after it has started. This needs no lock, which a
/// fork could leave held.
static ORDERS: OnceBox<Orders> = OnceBox::new();

pub struct Orders {
    pub settings: Settings,
    pub tally: Option<&'static Tally>,
}

/// A call in progress.
#[derive(Clone, Copy)]
pub struct Receipt {
    start: Instant,
    count: Option<(&'static Tally, &'static Count)>,
    name: Name,
    outcome: Outcome,
    /// Only if the device might have had it.
    sizes: Option<[usize; 3]>,
}

/// No device could win back the transfers of such a call, and no worker starts.
#[inline]
pub fn is_small(narrowest: usize, operations: u64) -> bool {
    const LEAST_OPERATIONS: u64 = 2 * 512 * 512 * 512;
    const LEAST_SIZE: usize = 32;
    narrowest < LEAST_SIZE || operations < LEAST_OPERATIONS
}

/// Whether a call may go to the host with no further look.
#[inline]
pub fn lets_pass(is_surely_small: impl FnOnce() -> bool) -> bool {
    let Some(Orders { settings, tally: None }) = ORDERS.get() else { return false };
    settings.offload == Offload::Never || (settings.offload == Offload::Auto && is_surely_small())
}

impl Orders {
    pub fn current() -> &'static Self {
        ORDERS.get_or_init(|| {
            let open = |path| File::options().read(true).write(true).open(path).ok();
            let file = std::env::var_os(tally::VARIABLE).and_then(open);
            Box::new(Self { settings: Settings::read(), tally: file.as_ref().and_then(Tally::map) })
        })
    }

    /// `Ok` unless the work belongs on the host whatever the devices are.
    pub fn admit(&self, narrowest: usize, operations: u64) -> Result<(), Outcome> {
        match self.settings.offload {
            _ if narrowest == 0 => Err(Outcome::Small),
            Offload::Never => Err(Outcome::TurnedOff),
            Offload::Auto if is_small(narrowest, operations) => Err(Outcome::Small),
            _ if !manners::has_default_floating_point_mode() => Err(Outcome::FloatingPointMode),
            _ => Ok(()),
        }
    }

    /// Counts a call at once, because the host may never return from it.
    pub fn count(&self, name: Name, work: Option<&Work>, outcome: Outcome, start: Instant) -> Receipt {
        let count = self.tally.map(|tally| (tally, tally.count(name, outcome)));
        if let Some((_, count)) = count {
            count.add(work.map_or([0; 3], Work::sizes), work.map_or(0, Work::operations));
        }
        let sizes = work.filter(|_| outcome != Outcome::Small).map(Work::sizes);
        Receipt { start, count, name, outcome, sizes }
    }
}

impl Receipt {
    pub fn close(self) {
        let time = self.start.elapsed();
        // Otherwise it is a part of a call that is itself counted.
        let is_outermost = !manners::is_in_lapack();
        if let Some(sizes) = self.sizes.filter(|_| is_outermost) {
            offload::earn(time);
            let (name, seconds, place) = (self.name, time.as_secs_f64(), self.outcome.place());
            manners::visit(|| trace(format_args!("{name} {} took {seconds:.6} s, {place}", shown(sizes))));
        }
        if let Some((tally, count)) = self.count {
            count.nanoseconds.fetch_add(time.as_nanos() as u64, Relaxed);
            tally.nanoseconds.fetch_add(if is_outermost { time.as_nanos() as u64 } else { 0 }, Relaxed);
        }
        if self.outcome == Outcome::First {
            manners::visit(|| offload::start_worker(&Orders::current().settings, time));
        }
    }
}
