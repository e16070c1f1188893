//! The devices in use, and a job's way across them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow};
use clblas_host_common::protocol::{self, Failure, Hall, Job, Opened, Preparation, ToProgram};
use clblas_host_common::segment::Segment;
use clblas_host_common::settings::Settings;
use clblas_host_common::solve::Solve;
use clblas_host_common::work::Work;

use crate::pipeline::{Pipeline, Room};
use crate::process;
use crate::program::Program;
use crate::selection::{self, Description};
use crate::solver::{self, Solver};

/// A compiler's log may be of any length, and the mailbox is not.
const LONGEST_CAUSE: usize = 1000;

struct Open {
    device: protocol::Device,
    has_failed: bool,
    pipeline: Pipeline,
    solver: Solver,
}

#[derive(Default)]
pub struct Devices {
    /// One that has failed stays, since releasing it could hang.
    open: Vec<Open>,
    /// The pipelines' pinned buffers lie in it.
    staging: Option<Segment>,
}

impl Devices {
    pub fn open(settings: &Settings) -> (Self, Opened) {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (mut devices, mut opened) = (Self::default(), Opened { cores, ..Opened::default() });
        let chosen = selection::choose(settings, &mut opened.warnings);
        if !chosen.is_empty()
            && let Err(cause) = devices.add(&chosen, settings, &mut opened)
        {
            opened.warnings.push(format!("only the host BLAS is used: {cause:#}"));
        }
        (devices, opened)
    }

    fn add(&mut self, chosen: &[Description], settings: &Settings, opened: &mut Opened) -> Result<()> {
        clBLAS::capi::clblasSetup();
        let room = |device: &Description| Room::new(device.report.global_bytes, settings.memory_bytes);
        let bytes = chosen.iter().map(|device| room(device).staging_bytes()).sum();
        let staging = self.staging.insert(Segment::create(bytes).context("there is no shared memory")?);
        staging.keep_private();
        let mut offset = 0;
        for device in chosen {
            let (index, room) = (device.index, room(device));
            let has_floats = device.id.has_ieee_numbers(false);
            let has_doubles = device.report.has_doubles && device.id.has_ieee_numbers(true);
            let (name, block_bytes) = (device.report.name.clone(), room.block_bytes);
            // SAFETY: no other pipeline has this part of the segment, which is dropped after them all.
            match unsafe { Pipeline::new(device.id, room, staging.address, offset) } {
                Ok(pipeline) => {
                    let solve_bytes = room.bytes().min(device.report.max_buffer_bytes);
                    let device =
                        protocol::Device { index, name, has_floats, has_doubles, block_bytes, solve_bytes };
                    opened.devices.push(device.clone());
                    self.open.push(Open { device, has_failed: false, pipeline, solver: Solver::default() });
                    opened.staging = Some(staging.id);
                }
                Err(cause) => opened.warnings.push(format!("cannot open {name}: {cause:#}")),
            }
            offset += room.staging_bytes();
        }
        Ok(())
    }

    /// Each device works through its share on a thread of its own.
    pub fn run(&mut self, job: &Job, program: Option<&Program>) -> ToProgram {
        let tiling = &job.tiling();
        let shares = &tiling.shares(job.devices.len());
        let mut tasks = self.open.iter_mut().filter_map(|Open { device, pipeline, .. }| {
            let share = job.devices.iter().position(|&index| index == device.index)?;
            let work = move || guarded(|| pipeline.work(program, share, tiling, &shares[share]));
            (!shares[share].is_empty()).then_some((device.index, work))
        });
        let results: Vec<_> = std::thread::scope(|scope| {
            let own = tasks.next();
            let others: Vec<_> =
                tasks.map(|(device, work)| (device, process::thread().spawn_scoped(scope, work))).collect();
            let own = own.map(|(device, mut work)| (device, work()));
            let others = others.into_iter().map(|(device, thread)| {
                (device, guarded(|| thread?.join().map_err(|_| anyhow!("an internal error"))?))
            });
            own.into_iter().chain(others).collect()
        });
        self.finished(results)
    }

    pub fn solve(&mut self, solve: &Solve, hall: Hall) -> ToProgram {
        self.in_hall(hall, Some(solve))
    }

    pub fn prepare(&mut self, Preparation { rehearsal, hall }: &Preparation) -> ToProgram {
        // The rehearsal comes first, because its buffer may not fit beside the hall's.
        let rehearsed = rehearsal.map_or(ToProgram::Finished(Vec::new()), |work| self.rehearse(&work));
        let is_sound = matches!(&rehearsed, ToProgram::Finished(failures) if failures.is_empty());
        match hall.filter(|_| is_sound).map(|hall| self.in_hall(hall, None)) {
            // A lack of room is left for the solve itself to meet.
            None | Some(ToProgram::NoRoom) => rehearsed,
            Some(answer) => answer,
        }
    }

    fn in_hall(&mut self, Hall { segment, device }: Hall, solve: Option<&Solve>) -> ToProgram {
        let open =
            self.open.iter_mut().find(|open| open.device.index == device).context("there is no such device");
        match open.and_then(|open| guarded(|| open.solver.enter(open.pipeline.queue(), segment, solve))) {
            Ok(solver::Room::TooLittle) => ToProgram::NoRoom,
            result => self.finished(vec![(device, result.map(drop))]),
        }
    }

    /// On the devices that the program would choose.
    fn rehearse(&mut self, work: &Work) -> ToProgram {
        let mut able =
            self.open.iter().filter(|open| !open.has_failed && open.device.computes_in(work.precision()));
        match work {
            Work::Product(call) => match Job::new(call, able.map(|open| &open.device)) {
                Some(job) => self.run(&job, None),
                None => self.finished(Vec::new()),
            },
            Work::Solve(solve) => {
                let rehearse = |open: &Open| {
                    (open.device.index, guarded(|| solver::rehearse(open.pipeline.queue(), solve)))
                };
                let results = able.next().map(rehearse).into_iter().collect();
                self.finished(results)
            }
        }
    }

    /// Each result comes with its device's index.
    fn finished(&mut self, results: Vec<(usize, Result<()>)>) -> ToProgram {
        let failure = |(device, result): (usize, Result<()>)| {
            Some(Failure {
                device,
                cause: format!("{:#}", result.err()?).chars().take(LONGEST_CAUSE).collect(),
            })
        };
        let failures: Vec<_> = results.into_iter().filter_map(failure).collect();
        for open in &mut self.open {
            open.has_failed |= failures.iter().any(|failure| failure.device == open.device.index);
        }
        ToProgram::Finished(failures)
    }
}

fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("an internal error")))
}
