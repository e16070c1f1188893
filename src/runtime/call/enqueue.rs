//! Enqueuing one launch after those before it, whole or in parts.

use std::ops::Range;

use super::Call;
use crate::cl::{Buffer, Event, EventRef, KernelObject, Mem, Trouble};
use crate::diag::log;
use crate::error::{Cause, Error, Result};
use crate::runtime::binding::{Bind, Binder};
use crate::runtime::build::Compiled;
use crate::runtime::grid::{Grid, MOST_IN_A_GRID};
use crate::runtime::launch::Launch;

impl Call<'_> {
    pub fn launch(&mut self, program: &Compiled, grid: Grid, values: &[&dyn Bind]) -> Result<()> {
        let before = self.launches;
        let outcome =
            self.enqueue(program, grid, values, self.workspace_needs_event || self.needs_final_event());
        self.final_launches += self.launches - before;
        outcome
    }

    /// For a launch that writes only working memory, and that another is sure to follow. It can do without an event, which costs a third as much again.
    pub fn launch_before_more(&mut self, program: &Compiled, grid: Grid, values: &[&dyn Bind]) -> Result<()> {
        let before = self.launches;
        // It may work in place, so once a part of it has gone it cannot be made again.
        self.enqueue(program, grid, values, false)
            .inspect_err(|_| self.final_launches += self.launches - before)
    }

    fn enqueue(
        &mut self,
        program: &Compiled,
        grid: Grid,
        values: &[&dyn Bind],
        may_be_last: bool,
    ) -> Result<()> {
        let groups = grid.groups;
        log::trace(format_args!(
            "{}: launching {} on {groups} groups of {}",
            self.routine.name, program.name, program.group_size
        ));
        if groups > MOST_IN_A_GRID {
            let what = format!("kernel {} would need {groups} groups, and can count only 2^32", program.name);
            return Err(Error::new(Cause::BeyondDriver, what));
        }
        let (device, precision) = (self.device, self.precision());
        let launched = program.with_launcher(|launcher| {
            let blank = device.blank.as_ref().map_or(Mem::NULL, Buffer::handle);
            let mut binder = Binder::new(launcher, precision, blank);
            let outcome = values
                .iter()
                .try_for_each(|value| value.bind(&mut binder))
                .and_then(|()| self.enqueue_grid(program, binder.object(), grid, may_be_last));
            if device.builder.capabilities.kernels_hold_buffers {
                binder.unbind_buffers();
            }
            outcome
        });
        launched.map_err(|error| self.explain(error, program, groups))
    }

    /// In parts, if it would run for too long, or the driver may refuse so large a grid or has done so.
    fn enqueue_grid(
        &mut self,
        program: &Compiled,
        object: &KernelObject,
        grid: Grid,
        may_be_last: bool,
    ) -> Result<()> {
        let groups = grid.groups;
        if self.device().is_tested {
            return self.enqueue_part(program, object, (0..groups, groups), may_be_last);
        }
        let (mut done, mut most) = (0, grid.largest_part(self.target(), program.group_size));
        while done < groups {
            let end = groups.min(done + most);
            self.make_time_for(grid.length(self.target()) * (end - done) as f64 / groups as f64)?;
            match self.enqueue_part(program, object, (done..end, groups), may_be_last && end == groups) {
                Ok(()) => done = end,
                Err(error) if Trouble::of(&error) == Some(Trouble::GridTooLarge) && end - done > 1 => {
                    most = (end - done).div_ceil(2);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// A driver may send all launches between two flushes to the device as one job, which is what a watchdog times.
    fn make_time_for(&mut self, length: f64) -> Result<()> {
        if self.unflushed > 0.0 && self.unflushed + length > 1.0 {
            self.queue().flush()?;
            self.unflushed = 0.0;
        }
        self.unflushed += length;
        Ok(())
    }

    fn enqueue_part(
        &mut self,
        program: &Compiled,
        object: &KernelObject,
        part: (Range<usize>, usize),
        may_be_last: bool,
    ) -> Result<()> {
        let wants_event = may_be_last || self.is_chained || self.noted.is_some();
        let last = self.last_event.as_ref().map(Event::handle).filter(|_| self.is_chained);
        let after: &[EventRef] = if self.launches == 0 { self.queues.wait_list } else { last.as_slice() };
        self.last_event = self.queue().launch(object, part, program.group_size, after, wants_event)?;
        self.launches += 1;
        if let (Some(noted), Some(event)) = (&mut self.noted, &self.last_event) {
            noted.push(Launch::new(&program.name, event.share()?));
        }
        self.queues.hold(self.device.held_events.as_ref(), self.last_event.as_ref())
    }

    #[cold]
    fn explain(&self, error: Error, program: &Compiled, groups: usize) -> Error {
        let (device, local) = (self.device(), program.group_size);
        let limit = match Trouble::of(&error) {
            Some(Trouble::GroupTooLarge) => {
                format!(
                    "; the device's limit is {} work-items in a group, and a kernel's own may be lower",
                    device.max_group_size
                )
            }
            Some(Trouble::NoResources) => format!(
                "; the device's limits are its registers and {} bytes of local memory",
                device.local_bytes
            ),
            Some(Trouble::NoDeviceMemory) => {
                format!("; the device's limit is {} bytes of memory", device.global_bytes)
            }
            _ => String::new(),
        };
        let sizes = format!("global size {}x1x1, local size {local}x1x1", groups * local);
        let what = format!(
            "kernel {} ({}) did not launch on {} with {sizes}",
            program.name, program.shape, device.name
        );
        let error = Error::new(error.cause(), format!("{what}: {error}{limit}"));
        match self.form(program.kernel).holder_of(program) {
            Some(form) => self.refusals.blame(form, error),
            None => error,
        }
    }
}
