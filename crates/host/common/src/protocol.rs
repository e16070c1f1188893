//! What the program and its worker say to each other.
//!
//! The worker cannot reach the program's memory. It asks the program to copy each block into the staging memory
//! that they share, and each finished tile out of it. So whenever the worker ends, a tile is either whole or untouched.

use std::ffi::c_int;

use serde::{Deserialize, Serialize};

use crate::call::{Block, Call};
use crate::settings::Settings;
use crate::tiles::Tiling;

/// The worker's first argument. Raise it with every change to the messages or to the tiles, because an upgrade may
/// replace the worker's file while a program runs.
pub const VERSION: &str = "1";

#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    /// The first message. The answer is an [`Opened`], and all later ones are [`ToProgram`]s.
    Open(Settings),
    Run(Job),
    /// The answer to `Load` and `Store`.
    Copied,
    /// The answer to `Store` if the host BLAS is to compute that tile, and the rest of its share.
    Declined,
    /// The program is ending. The answer is `Finished`.
    Leave,
}

#[derive(Serialize, Deserialize)]
pub enum ToProgram {
    /// Asks for a block of the program's at this offset in the staging memory.
    Load {
        block: Block,
        offset: usize,
    },
    /// Offers the next tile of a share.
    Store {
        share: usize,
        offset: usize,
    },
    Finished(Vec<Failure>),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Opened {
    pub devices: Vec<Device>,
    /// The segment of the staging memory, if there is a device.
    pub staging: Option<c_int>,
    /// How many the program may use, by its affinity and its control group.
    pub cores: usize,
    pub warnings: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Device {
    /// As `clblas info` counts.
    pub index: usize,
    pub name: String,
    /// Whether it has each with infinities, NaN and subnormal numbers, as the host does.
    pub has_floats: bool,
    pub has_doubles: bool,
    pub block_bytes: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub call: Call,
    pub block_bytes: usize,
    /// The index of each share's device.
    pub devices: Vec<usize>,
}

/// The device is not used again.
#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub device: usize,
    pub cause: String,
}

impl Job {
    pub fn tiling(&self) -> Tiling {
        Tiling::new(&self.call, self.block_bytes)
    }
}
