//! The counters behind `clblas run --report`. The tool makes a file of zeros, which
//! every process of the program maps, so the counts survive forks and crashes.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::atomic::AtomicU64;

use crate::routine::Routine;

/// Names the file. It is between the tool and the library, and no setting.
pub const VARIABLE: &str = "CLBLAS_INTERNAL_TALLY";

/// Where a call ran, and why.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Offloaded,
    Small,
    HostIsFaster,
    NoDevice,
    TurnedOff,
    Busy,
    ForkedFromAnAdopter,
    FloatingPointMode,
    NotFinite,
    BadArguments,
    DeviceFailed,
}

#[repr(C)]
pub struct Count {
    pub calls: AtomicU64,
    pub operations: AtomicU64,
}

#[repr(C)]
pub struct Tally {
    pub counts: [[Count; Outcome::DeviceFailed as usize + 1]; Routine::COUNT],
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

    pub fn count(&self, routine: Routine, outcome: Outcome) -> &Count {
        &self.counts[routine.index()][outcome as usize]
    }
}
