//! How far the devices have got with a call.

use clblas_host_common::call::Call;
use clblas_host_common::protocol::Job;
use clblas_host_common::tiles::{Tile, Tiling};

pub struct Run {
    pub job: Job,
    pub shares: Vec<Share>,
    tiling: Tiling,
}

/// A device's tiles, and how many of them, from the first on, are in the program's memory.
pub struct Share {
    pub device: usize,
    pub finished: usize,
    tiles: Vec<Tile>,
}

impl Run {
    pub fn new(job: Job) -> Self {
        let tiling = job.tiling();
        let share = |(tiles, &device)| Share { device, finished: 0, tiles };
        let shares = tiling.shares(job.devices.len()).into_iter().zip(&job.devices).map(share).collect();
        Self { job, shares, tiling }
    }

    /// The step that completes the next tile of a share.
    pub fn next_due(&self, share: usize) -> Option<Call> {
        let share = self.shares.get(share)?;
        Some(self.tiling.last_step(share.tiles.get(share.finished)?))
    }

    pub fn has_written(&self) -> bool {
        self.shares.iter().any(|share| share.finished > 0)
    }

    pub fn is_complete(&self) -> bool {
        self.shares.iter().all(|share| share.finished == share.tiles.len())
    }

    /// What the host BLAS must do to complete the call.
    pub fn steps_left(&self) -> impl Iterator<Item = Call> {
        let tiles = self.shares.iter().flat_map(|share| &share.tiles[share.finished..]);
        tiles.flat_map(|tile| self.tiling.steps(tile))
    }
}
