//! A product's way through the devices, and how far they have got with it.

use std::io::Error;

use clblas_host_common::call::{Block, Call, Shape};
use clblas_host_common::protocol::{Job, ToProgram, ToWorker};
use clblas_host_common::tally::Outcome;
use clblas_host_common::tiles::{Tile, Tiling};

use crate::offload::{Task, Worker};

pub struct Run {
    job: Job,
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
    pub fn plan(worker: &Worker, call: &Call) -> Result<Self, Outcome> {
        let job = Job::new(call, worker.devices().iter()).ok_or(Outcome::NoDevice)?;
        let tiling = job.tiling();
        let share = |(tiles, &device)| Share { device, finished: 0, tiles };
        let shares = tiling.shares(job.devices.len()).into_iter().zip(&job.devices).map(share).collect();
        Ok(Self { job, shares, tiling })
    }

    pub fn go(&mut self, worker: &mut Worker) -> Result<(), Outcome> {
        let last_answer = self.serve(worker);
        worker.conclude(last_answer)?;
        self.is_complete().then_some(()).ok_or(Outcome::NotFinite)
    }

    fn serve(&mut self, worker: &mut Worker) -> std::io::Result<ToProgram> {
        let mut message = ToWorker::Run(self.job.clone());
        loop {
            message = match worker.ask(&message)? {
                ToProgram::Load { block, offset } => load(worker, &block, offset)?,
                ToProgram::Store { share, offset } => self.store(worker, share, offset)?,
                last => return Ok(last),
            };
        }
    }

    /// A device raises no floating-point flags. So a tile that is not finite is left to the host BLAS, which does.
    fn store(&mut self, worker: &Worker, share: usize, offset: usize) -> std::io::Result<ToWorker> {
        let step = self.next_due(share).ok_or_else(|| Error::other("it offered a tile too many"))?;
        let (from, shape) = (staged(worker, &step.c, offset)?, step.output_shape());
        let checked_copy =
            Task { from, to: Some(step.c), shape, must_be_finite: Some(step.routine.precision) };
        // SAFETY: these elements are the call's output, and the worker is done with the staged ones.
        let is_stored = unsafe {
            if self.job.call.reads_output() {
                // The host BLAS would need the old values, so nothing is written until all is checked.
                worker.copier.run(Task { to: None, ..checked_copy })
                    && worker.copier.run(Task { must_be_finite: None, ..checked_copy })
            } else {
                worker.copier.run(checked_copy)
            }
        };
        self.shares[share].finished += usize::from(is_stored);
        Ok(if is_stored { ToWorker::Copied } else { ToWorker::Declined })
    }

    /// The step that completes the next tile of a share.
    fn next_due(&self, share: usize) -> Option<Call> {
        let share = self.shares.get(share)?;
        Some(self.tiling.last_step(share.tiles.get(share.finished)?))
    }

    pub fn has_written(&self) -> bool {
        self.shares.iter().any(|share| share.finished > 0)
    }

    fn is_complete(&self) -> bool {
        self.shares.iter().all(|share| share.finished == share.tiles.len())
    }

    /// What the host BLAS must do to complete the call.
    pub fn steps_left(&self) -> impl Iterator<Item = Call> {
        let tiles = self.shares.iter().flat_map(|share| &share.tiles[share.finished..]);
        tiles.flat_map(|tile| self.tiling.steps(tile))
    }
}

fn load(worker: &Worker, block: &Block, offset: usize) -> std::io::Result<ToWorker> {
    let to = Some(staged(worker, block, offset)?);
    // SAFETY: the block is a part of the call's operands, and the worker has left this room to us.
    unsafe { worker.copier.run(Task { from: *block, to, shape: Shape::Full, must_be_finite: None }) };
    Ok(ToWorker::Copied)
}

fn staged(worker: &Worker, block: &Block, offset: usize) -> std::io::Result<Block> {
    let end = offset.checked_add(block.staged_bytes());
    let staging = worker.staging.as_ref().filter(|staging| end.is_some_and(|end| end <= staging.bytes));
    let staged = staging.map(|staging| block.staged_at(staging.address + offset));
    staged.ok_or_else(|| Error::other("it named a place outside the shared memory"))
}
