//! What the program and its worker say to each other.
//!
//! The worker cannot reach the program's memory. It asks the program to copy each block into the staging memory
//! that they share, and each finished tile out of it. So whenever the worker ends, a tile is either whole or untouched.
//! A solve has all of its operands in shared memory at once, and so takes only one message each way.

use std::ffi::c_int;

use serde::{Deserialize, Serialize};

use crate::call::{Block, Call};
use crate::routine::Precision;
use crate::settings::Settings;
use crate::solve::Solve;
use crate::tiles::Tiling;
use crate::work::Work;

/// The worker's first argument. Raise it with every change to the messages or to the tiles, because an upgrade may
/// replace the worker's file while a program runs.
pub const VERSION: &str = "3";

#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    /// The first message. The answer is an [`Opened`], and all later ones are [`ToProgram`]s.
    Open(Settings),
    Run(Job),
    /// The answer is `Finished` or `NoRoom`.
    Solve(Solve, Hall),
    /// The answer is `Finished`.
    Prepare(Preparation),
    /// The answer to `Load` and `Store`.
    Copied,
    /// The answer to `Store` if the host BLAS is to compute that tile, and the rest of its share.
    Declined,
    /// The program is ending. The answer is `Finished`.
    Leave,
}

/// The segment that holds all operands of a solve, and the index of the device that takes them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Hall {
    pub segment: c_int,
    pub device: usize,
}

/// What takes too long to be done within a call.
#[derive(Serialize, Deserialize)]
pub struct Preparation {
    /// To be done on no data, which builds its kernels.
    pub rehearsal: Option<Work>,
    /// To be pinned.
    pub hall: Option<Hall>,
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
    /// The device lacks the memory for this solve.
    NoRoom,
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
    /// For all operands of a solve together.
    pub solve_bytes: usize,
}

impl Device {
    pub fn computes_in(&self, precision: Precision) -> bool {
        if precision.is_double() { self.has_doubles } else { self.has_floats }
    }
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
    /// Shares the call among the devices that have its precision, if any has.
    pub fn new<'a>(call: &Call, devices: impl Iterator<Item = &'a Device> + Clone) -> Option<Self> {
        let able = devices.filter(|device| device.computes_in(call.routine.precision));
        let block_bytes = able.clone().map(|device| device.block_bytes).min()?;
        Some(Self { call: *call, block_bytes, devices: able.map(|device| device.index).collect() })
    }

    pub fn tiling(&self) -> Tiling {
        Tiling::new(&self.call, self.block_bytes)
    }
}
