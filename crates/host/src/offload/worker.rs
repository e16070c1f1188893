//! The program's side of the conversation with its worker.

use std::io::{Error, Result};
use std::time::Duration;

use clblas_host_common::call::{Block, Call, Shape};
use clblas_host_common::channel::{Channel, Side};
use clblas_host_common::log::warn;
use clblas_host_common::protocol::{self, Device, Failure, Job, Opened, ToProgram, ToWorker};
use clblas_host_common::segment::Segment;
use clblas_host_common::settings::Settings;
use clblas_host_common::tally::Outcome;

use super::copy::{Copier, Task};
use super::run::Run;
use super::spawn::{GoBetween, spawn};

/// A worker that is silent for this long has hung. A build or a tile takes seconds.
const PATIENCE: Duration = Duration::from_secs(120);
const PATIENCE_AT_EXIT: Duration = Duration::from_secs(5);

/// Dropping it ends the process.
pub struct Worker {
    channel: Channel,
    staging: Segment,
    devices: Vec<Device>,
    pub copier: Copier,
    _go_between: Option<GoBetween>,
}

impl Worker {
    /// `None` if it finds no device to use.
    pub fn start(settings: &Settings) -> Result<Option<Self>> {
        let mailbox = Segment::create(Channel::BYTES)?;
        mailbox.keep_private();
        let go_between =
            spawn([protocol::VERSION.into(), mailbox.id.to_string(), std::process::id().to_string()])?;
        let mut channel = Channel::new(mailbox, Side::Program)?;
        channel.send(&ToWorker::Open(settings.clone()))?;
        let Opened { devices, staging, cores, warnings } = channel.receive(PATIENCE)?;
        warnings.iter().for_each(warn);
        let Some(staging) = staging.map(Segment::attach).transpose()? else { return Ok(None) };
        staging.keep_private();
        Ok(Some(Self { channel, staging, devices, copier: Copier::new(cores), _go_between: go_between }))
    }

    pub fn has_devices(&self) -> bool {
        !self.devices.is_empty()
    }

    pub fn dismiss(mut self) {
        if self.channel.send(&ToWorker::Leave).is_ok() {
            _ = self.channel.receive::<ToProgram>(PATIENCE_AT_EXIT);
        }
    }

    /// Shares the call among the devices that have its precision.
    pub fn plan(&self, call: &Call) -> std::result::Result<Run, Outcome> {
        let is_double = call.routine.precision.is_double();
        let able = self
            .devices
            .iter()
            .filter(|device| if is_double { device.has_doubles } else { device.has_floats });
        let block_bytes = able.clone().map(|device| device.block_bytes).min().ok_or(Outcome::NoDevice)?;
        Ok(Run::new(Job { call: *call, block_bytes, devices: able.map(|device| device.index).collect() }))
    }

    /// A device that fails is not used again.
    pub fn work(&mut self, run: &mut Run) -> std::result::Result<(), Outcome> {
        match self.serve(run) {
            Ok(failures) if failures.is_empty() => {
                return run.is_complete().then_some(()).ok_or(Outcome::NotFinite);
            }
            Ok(failures) => failures.iter().for_each(|failure| self.retire(failure)),
            Err(cause) => {
                warn(format_args!("the worker failed, and the host BLAS takes over: {cause}"));
                self.devices.clear();
            }
        }
        Err(Outcome::DeviceFailed)
    }

    fn retire(&mut self, Failure { device: index, cause }: &Failure) {
        for device in self.devices.extract_if(.., |device| device.index == *index) {
            warn(format_args!("{} failed, and the host BLAS takes over: {cause}", device.name));
        }
    }

    fn serve(&mut self, run: &mut Run) -> Result<Vec<Failure>> {
        let mut message = ToWorker::Run(run.job.clone());
        loop {
            self.channel.send(&message)?;
            message = match self.channel.receive(PATIENCE)? {
                ToProgram::Load { block, offset } => self.load(&block, offset)?,
                ToProgram::Store { share, offset } => self.store(run, share, offset)?,
                ToProgram::Finished(failures) => return Ok(failures),
            };
        }
    }

    fn load(&self, block: &Block, offset: usize) -> Result<ToWorker> {
        let to = Some(self.staged(block, offset)?);
        // SAFETY: the block is a part of the call's operands, and the worker has left this room to us.
        unsafe { self.copier.run(Task { from: *block, to, shape: Shape::Full, must_be_finite: None }) };
        Ok(ToWorker::Copied)
    }

    /// A device raises no floating-point flags. So a tile that is not finite is left to the host BLAS, which does.
    fn store(&self, run: &mut Run, share: usize, offset: usize) -> Result<ToWorker> {
        let step = run.next_due(share).ok_or_else(|| Error::other("it offered a tile too many"))?;
        let (from, shape) = (self.staged(&step.c, offset)?, step.output_shape());
        let checked_copy =
            Task { from, to: Some(step.c), shape, must_be_finite: Some(step.routine.precision) };
        // SAFETY: these elements are the call's output, and the worker is done with the staged ones.
        let is_stored = unsafe {
            if run.job.call.reads_output() {
                // The host BLAS would need the old values, so nothing is written until all is checked.
                self.copier.run(Task { to: None, ..checked_copy })
                    && self.copier.run(Task { must_be_finite: None, ..checked_copy })
            } else {
                self.copier.run(checked_copy)
            }
        };
        run.shares[share].finished += usize::from(is_stored);
        Ok(if is_stored { ToWorker::Copied } else { ToWorker::Declined })
    }

    fn staged(&self, block: &Block, offset: usize) -> Result<Block> {
        let fits = offset.checked_add(block.staged_bytes()).is_some_and(|end| end <= self.staging.bytes);
        let staged = fits.then(|| block.staged_at(self.staging.address + offset));
        staged.ok_or_else(|| Error::other("it named a place outside the shared memory"))
    }
}
