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
