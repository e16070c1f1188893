//! One device's solves. The program has put all operands in a hall, which is memory that we share. They go to the same
//! places in one buffer, and the results come back there.

use std::ffi::c_int;

use anyhow::Result;
use clBLAS::cl::{Buffer, Pinned, Queue, Trouble};
use clblas_host_common::segment::Segment;
use clblas_host_common::solve::Solve;

use crate::launch::{Refusal, launch_solve};

/// Whether the device had the memory for a solve.
#[must_use]
#[derive(PartialEq)]
pub enum Room {
    Enough,
    TooLittle,
}

/// The hall of the last solve, and the buffer that matches it.
#[derive(Default)]
pub struct Solver(Option<Stage>);

struct Stage {
    buffer: Buffer,
    pinned: Pinned,
    hall: Segment,
}

impl Solver {
    /// Pins the hall if it is new, and makes the solve in it, if there is one.
    pub fn enter(&mut self, queue: Queue, hall: c_int, solve: Option<&Solve>) -> Result<Room> {
        let result =
            self.stage(queue, hall).and_then(|stage| solve.map_or(Ok(()), |solve| stage.solve(queue, solve)));
        let room = lacks_room(result)?;
        if room == Room::TooLittle {
            self.clear(queue)?;
        }
        Ok(room)
    }

    fn stage(&mut self, queue: Queue, id: c_int) -> Result<&Stage> {
        if let Some(stage) = self.0.take_if(|stage| stage.hall.id == id) {
            return Ok(self.0.insert(stage));
        }
        self.clear(queue)?;
        let hall = Segment::attach(id)?;
        hall.keep_private();
        let buffer = Buffer::new(queue.context()?, hall.bytes)?;
        // SAFETY: the hall is dropped only after this has been released.
        let pinned = unsafe { Pinned::new(queue, hall.address, hall.bytes) }?;
        Ok(self.0.insert(Stage { buffer, pinned, hall }))
    }

    fn clear(&mut self, queue: Queue) -> Result<()> {
        let Some(Stage { pinned, hall, .. }) = self.0.take() else { return Ok(()) };
        Ok(pinned.release(queue).inspect_err(|_| std::mem::forget(hall))?)
    }
}

impl Stage {
    fn solve(&self, queue: Queue, solve: &Solve) -> Result<()> {
        let (areas, buffer) = (solve.areas(), self.buffer.handle());
        let mut events = Vec::new();
        for area in areas.iter().filter(|area| area.load.is_some()) {
            events.push(self.pinned.upload(queue, buffer, area.bytes(), &[])?);
        }
        events.push(launch_solve(queue, solve, &self.buffer)?);
        for area in areas.iter().filter(|area| area.store.is_some()) {
            events.push(self.pinned.download(queue, buffer, area.bytes(), &[])?);
        }
        // Drivers need not pass a failure on to what follows.
        Ok(events.iter().try_for_each(|event| event.wait())?)
    }
}

/// Builds the kernels of a solve by making it in a buffer of zeros.
pub fn rehearse(queue: Queue, solve: &Solve) -> Result<()> {
    let attempt =
        || Ok(launch_solve(queue, solve, &Buffer::zeroed(queue.context()?, solve.staged_bytes())?)?.wait()?);
    lacks_room(attempt()).map(drop)
}

/// Tells a lack of memory, which a smaller solve would not meet, from a failure of the device.
fn lacks_room(result: Result<()>) -> Result<Room> {
    let Err(error) = result else { return Ok(Room::Enough) };
    let trouble = error.downcast_ref().and_then(Trouble::of);
    let is_of_memory = matches!(trouble, Some(Trouble::NoDeviceMemory | Trouble::NoHostMemory))
        || error.downcast_ref().is_some_and(Refusal::is_of_memory);
    if is_of_memory { Ok(Room::TooLittle) } else { Err(error) }
}
