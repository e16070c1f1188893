//! The program's side of the conversation with its worker.

use std::io::{Error, Result};
use std::time::{Duration, Instant};

use clblas_host_common::channel::{Channel, Side};
use clblas_host_common::log::warn;
use clblas_host_common::protocol::{self, Device, Failure, Hall, Opened, Preparation, ToProgram, ToWorker};
use clblas_host_common::segment::Segment;
use clblas_host_common::settings::Settings;
use clblas_host_common::solve::Solve;
use clblas_host_common::tally::Outcome;

use super::copy::Copier;
use super::spare_memory;
use super::spawn::{GoBetween, spawn};

/// A worker that is silent for this long has hung. A build or a tile takes seconds.
const PATIENCE: Duration = Duration::from_secs(120);
const PATIENCE_AT_EXIT: Duration = Duration::from_secs(5);
/// A solve also gets the time that it would take at this many operations a second.
const SLOWEST_RATE: f64 = 5e9;

type Verdict<T = ()> = std::result::Result<T, Outcome>;

/// What the worker is doing while the program goes on.
#[derive(Clone, Copy, PartialEq)]
enum Errand {
    Opening,
    Preparing,
}

/// Dropping it ends the process.
pub struct Worker {
    channel: Channel,
    errand: Option<Errand>,
    devices: Vec<Device>,
    /// The memory through which tiles pass.
    pub staging: Option<Segment>,
    /// The memory that holds all operands of a solve.
    hall: Option<Segment>,
    pub copier: Copier,
    _go_between: Option<GoBetween>,
}

impl Worker {
    /// It has no devices until it has [settled](Self::settle).
    pub fn start(settings: &Settings) -> Result<Self> {
        let mailbox = Segment::create(Channel::BYTES)?;
        mailbox.keep_private();
        let _go_between =
            spawn([protocol::VERSION.into(), mailbox.id.to_string(), std::process::id().to_string()])?;
        let mut channel = Channel::new(mailbox, Side::Program)?;
        channel.send(&ToWorker::Open(settings.clone()))?;
        let (errand, copier) = (Some(Errand::Opening), Copier::new());
        Ok(Self { channel, errand, devices: Vec::new(), staging: None, hall: None, copier, _go_between })
    }

    pub fn may_have_devices(&self) -> bool {
        self.errand == Some(Errand::Opening) || !self.devices.is_empty()
    }

    /// Takes the answer to an errand. Without a deadline it waits for as long as any answer may take.
    pub fn settle(&mut self, deadline: Option<Instant>) -> Verdict {
        let is_late = || deadline.is_some_and(|deadline| !self.channel.answers_by(deadline));
        match self.errand {
            None => Ok(()),
            Some(errand) if is_late() => {
                Err(if errand == Errand::Opening { Outcome::Opening } else { Outcome::Building })
            }
            Some(Errand::Opening) => {
                self.errand = None;
                self.take_devices().map_err(|cause| {
                    warn(format_args!("only the host BLAS is used, because the worker failed: {cause}"));
                    Outcome::NoDevice
                })
            }
            Some(Errand::Preparing) => {
                self.errand = None;
                let answer = self.channel.receive(PATIENCE);
                self.conclude(answer)
            }
        }
    }

    fn take_devices(&mut self) -> Result<()> {
        let Opened { devices, staging, cores, warnings } = self.channel.receive(PATIENCE)?;
        warnings.iter().for_each(warn);
        self.staging = staging.map(Segment::attach).transpose()?.inspect(Segment::keep_private);
        self.devices = devices;
        self.copier.use_cores(cores);
        Ok(())
    }

    /// Does not wait.
    pub fn prepare(&mut self, preparation: Preparation) -> Verdict {
        if preparation.rehearsal.is_none() && preparation.hall.is_none() {
            return Ok(());
        }
        self.errand = Some(Errand::Preparing);
        self.channel.send(&ToWorker::Prepare(preparation)).or_else(|cause| self.conclude(Err(cause)))
    }

    pub fn dismiss(mut self) {
        if self.settle(Some(Instant::now())).is_ok()
            && self.may_have_devices()
            && self.channel.send(&ToWorker::Leave).is_ok()
        {
            _ = self.channel.receive::<ToProgram>(PATIENCE_AT_EXIT);
        }
    }

    pub fn devices(&self) -> &[Device] {
        &self.devices
    }

    pub fn ask(&mut self, message: &ToWorker) -> Result<ToProgram> {
        self.channel.send(message)?;
        self.channel.receive(PATIENCE)
    }

    /// Takes the last answer of an exchange. A device that has failed is not used again.
    pub fn conclude(&mut self, answer: Result<ToProgram>) -> Verdict {
        let cause = match answer {
            Ok(ToProgram::Finished(failures)) => {
                failures.iter().for_each(|failure| self.retire(failure));
                return failures.is_empty().then_some(()).ok_or(Outcome::DeviceFailed);
            }
            Ok(ToProgram::NoRoom) => return Err(Outcome::TooLarge),
            Ok(_) => Error::other("its answer was out of place"),
            Err(cause) => cause,
        };
        warn(format_args!("the worker failed, and the host BLAS takes over: {cause}"));
        self.devices.clear();
        Err(Outcome::DeviceFailed)
    }

    fn retire(&mut self, Failure { device: index, cause }: &Failure) {
        for device in self.devices.extract_if(.., |device| device.index == *index) {
            warn(format_args!("{} failed, and the host BLAS takes over: {cause}", device.name));
        }
    }

    /// The device that would do the solve, if it has the memory.
    pub fn device_for(&self, solve: &Solve) -> Verdict<&Device> {
        let first = self
            .devices
            .iter()
            .find(|device| device.computes_in(solve.solver.precision))
            .ok_or(Outcome::NoDevice)?;
        (solve.staged_bytes() <= first.solve_bytes).then_some(first).ok_or(Outcome::TooLarge)
    }

    pub fn has_room_for(&self, solve: &Solve) -> bool {
        self.hall.as_ref().is_some_and(|hall| hall.bytes >= solve.staged_bytes())
    }

    /// A hall that is large enough, and its address.
    pub fn room_for(&mut self, solve: &Solve) -> Verdict<(Hall, usize)> {
        const LEAST_BYTES: usize = 1 << 20;
        let (needed, &Device { index, solve_bytes, .. }) = (solve.staged_bytes(), self.device_for(solve)?);
        let hall = match self.hall.take().filter(|hall| hall.bytes >= needed) {
            Some(hall) => hall,
            None => {
                // A little more, so that a program whose matrices grow does not need a new one for each.
                let bytes = (needed + needed / 8).next_multiple_of(LEAST_BYTES).min(solve_bytes);
                let made = (bytes <= spare_memory::bytes() / 2).then(|| Segment::create(bytes).ok());
                made.flatten().inspect(Segment::keep_private).ok_or(Outcome::TooLarge)?
            }
        };
        Ok((Hall { segment: hall.id, device: index }, self.hall.insert(hall).address))
    }

    /// Returns when the results are in the hall.
    pub fn solve(&mut self, solve: &Solve, hall: Hall) -> Verdict {
        let patience = PATIENCE + Duration::from_secs_f64(solve.operations() as f64 / SLOWEST_RATE);
        let sent = self.channel.send(&ToWorker::Solve(*solve, hall));
        let answer = sent.and_then(|()| self.channel.receive(patience));
        // Finding that out took a copy of the operands, so nothing as large is tried again.
        if let (Ok(ToProgram::NoRoom), Some(own)) =
            (&answer, self.devices.iter_mut().find(|own| own.index == hall.device))
        {
            own.solve_bytes = solve.staged_bytes() - 1;
            self.hall = None;
        }
        self.conclude(answer)
    }
}
