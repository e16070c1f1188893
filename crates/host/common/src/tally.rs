//! The counters behind `clblas run --report`. The tool makes a file of zeros, which
//! every process of the program maps, so the counts survive forks and crashes.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::routine::Name;

/// Names the file. It is between the tool and the library, and no setting.
pub const VARIABLE: &str = "CLBLAS_INTERNAL_TALLY";

/// Where a call ran, and why.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Offloaded,
    Small,
    HostIsFaster,
    First,
    Opening,
    Building,
    NotRaced,
    NoDevice,
    TooLarge,
    Unsupported,
    TurnedOff,
    Busy,
    ForkedFromAnAdopter,
    FloatingPointMode,
    NotFinite,
    NoResult,
    OftenInVain,
    LittleWorkspace,
    BadArguments,
    DeviceFailed,
}

impl Outcome {
    pub const COUNT: usize = Self::DeviceFailed as usize + 1;

    /// Each with its words in the report and the log.
    pub const PLACES: [(Self, &str); Self::COUNT] = [
        (Self::Offloaded, "device"),
        (Self::Small, "host: too small"),
        (Self::HostIsFaster, "host: no slower than the device"),
        (Self::First, "host: the first large call"),
        (Self::Opening, "host: still looking for devices"),
        (Self::Building, "host: still building kernels or pinning memory"),
        (Self::NotRaced, "host: too little work yet to pay for a race"),
        (Self::NoDevice, "host: no device for it"),
        (Self::TooLarge, "host: too large for the memory"),
        (Self::Unsupported, "host: an option that the device lacks"),
        (Self::TurnedOff, "host: CLBLAS_HOST_OFFLOAD=never"),
        (Self::Busy, "host: the devices were busy"),
        (Self::ForkedFromAnAdopter, "host: forked from PID 1 or a subreaper"),
        (Self::FloatingPointMode, "host: not the default floating-point mode"),
        (Self::NotFinite, "host: the result is not finite"),
        (Self::NoResult, "host: singular, indefinite or not finite"),
        (Self::OftenInVain, "host: earlier calls had to be redone"),
        (Self::LittleWorkspace, "host: less workspace than LAPACK asks for"),
        (Self::BadArguments, "host: bad arguments"),
        (Self::DeviceFailed, "host: after the device failed"),
    ];

    pub fn place(self) -> &'static str {
        Self::PLACES.iter().find(|(outcome, _)| *outcome == self).map_or("", |(_, words)| words)
    }
}

#[repr(C)]
pub struct Count {
    pub calls: AtomicU64,
    pub operations: AtomicU64,
    pub nanoseconds: AtomicU64,
    /// Of the call that had the most, and its sizes.
    most_operations: AtomicU64,
    largest: [AtomicU64; 3],
}

impl Count {
    pub fn add(&self, sizes: [usize; 3], operations: u64) {
        self.calls.fetch_add(1, Relaxed);
        self.operations.fetch_add(operations, Relaxed);
        if self.most_operations.fetch_max(operations, Relaxed) < operations {
            self.largest.iter().zip(sizes).for_each(|(place, size)| place.store(size as u64, Relaxed));
        }
    }

    pub fn largest(&self) -> Option<[usize; 3]> {
        (self.most_operations.load(Relaxed) > 0)
            .then(|| self.largest.each_ref().map(|size| size.load(Relaxed) as usize))
    }
}

#[repr(C)]
pub struct Tally {
    counts: [[Count; Outcome::COUNT]; Name::COUNT],
    /// In all calls but those that another has made.
    pub nanoseconds: AtomicU64,
    /// The tiles that each device finished, by its index.
    pub tiles: [AtomicU64; 64],
}

impl Tally {
    pub fn map(file: &File) -> Option<&'static Self> {
        if file.metadata().ok()?.len() != size_of::<Self>() as u64 {
            return None;
        }
        let (size, access) = (size_of::<Self>(), libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: the file is large enough, any bits make a tally, and it is never unmapped.
        unsafe {
            let place = libc::mmap(std::ptr::null_mut(), size, access, libc::MAP_SHARED, file.as_raw_fd(), 0);
            (place != libc::MAP_FAILED).then(|| &*place.cast())
        }
    }

    pub fn count(&self, name: Name, outcome: Outcome) -> &Count {
        &self.counts[name.index()][outcome as usize]
    }
}
