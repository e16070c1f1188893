//! The launches of one call, kept in order without ever waiting on the host.

mod aside;

use std::ffi::CStr;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use self::aside::Aside;
use super::binding::{Bind, Binder};
use super::build::Compiled;
use super::device::DeviceState;
use super::fallback::Refusals;
use super::form::Form;
use super::grid::{Grid, MOST_IN_A_GRID};
use super::launch::Launch;
use super::request::{Queues, Routine};
use super::workspace::Sequence;
use crate::cl::{Buffer, Context, Event, EventRef, KernelObject, Mem, Trouble};
use crate::device::Capabilities;
use crate::diag::log;
use crate::error::{Cause, Error, Result};
use crate::kernel::{Kernel, Shape, Target};
use crate::model::{Precision, Style};
use crate::settings::{MEGABYTE, Settings};

/// Device memory that is a call's own until [`Call::with_workspace`] returns.
#[derive(Clone, Copy, Debug)]
pub struct Workspace<'a> {
    pub buffer: Mem<'a>,
    pub bytes: usize,
    /// [`Call::counters`] zeros, which a kernel has to leave as it found them.
    pub counters: Mem<'a>,
}

pub struct Call<'a> {
    device: &'a DeviceState,
    routine: Routine,
    has_float_output: bool,
    spares_builds: bool,
    queues: Queues<'a>,
    sequence: Sequence,
    /// Whether each launch waits for the event of the last. An in-order queue has no need, but for
    /// passing on the failure of an event in the caller's wait list.
    is_chained: bool,
    launches: usize,
    /// Those that may have written what is the caller's, and so cannot be made again.
    final_launches: usize,
    last_event: Option<Event>,
    aside: Option<Aside>,
    /// How often launches have gone aside.
    forks: usize,
    /// The length of the launches since the queue was last flushed, as [`Grid::length`] gives it.
    unflushed: f64,
    workspace_needs_event: bool,
    workspace_room: usize,
    pub(super) refusals: Refusals<'a>,
    /// In a proof, the form that stands for its kernel.
    examined: Option<&'a Form>,
    /// Every launch, if the profiler has asked for them.
    pub(super) noted: Option<Vec<Launch>>,
}

impl<'a> Call<'a> {
    pub(super) fn new(device: &'a DeviceState, routine: Routine, queues: Queues<'a>) -> Result<Self> {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let in_order = queues.main.is_in_order()?;
        Ok(Self {
            device,
            routine,
            has_float_output: false,
            spares_builds: false,
            queues,
            sequence: if in_order {
                Sequence::InOrder(queues.main.raw() as usize)
            } else {
                Sequence::Chained(CALLS.fetch_add(1, Relaxed))
            },
            is_chained: !in_order || !queues.wait_list.is_empty(),
            launches: 0,
            final_launches: 0,
            last_event: None,
            aside: None,
            forks: 0,
            unflushed: 0.0,
            workspace_needs_event: false,
            workspace_room: device.pool.largest_chunk(),
            refusals: Refusals::default(),
            examined: None,
            noted: None,
        })
    }

    /// A proof brings its own workspace, whatever the limit.
    pub(super) fn bound_to(self, form: &'a Form) -> Self {
        Self {
            examined: Some(form),
            has_float_output: form.has_float_output,
            workspace_room: 64 * MEGABYTE,
            ..self
        }
    }

    pub(super) fn state(&self) -> &'a DeviceState {
        self.device
    }

    pub fn context(&self) -> Context<'a> {
        self.device.builder.hold.context()
    }

    pub fn precision(&self) -> Precision {
        self.routine.precision
    }

    /// Runs `launches` in the precision of this call's real numbers.
    pub fn in_reals<T>(&mut self, launches: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.routine.precision;
        self.routine.precision = own.real();
        let outcome = launches(self);
        self.routine.precision = own;
        outcome
    }

    /// Runs `launches` without the kernels that take long to build and gain little. That suits products of many sizes.
    pub fn sparing_builds<T>(&mut self, launches: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.spares_builds, true);
        let outcome = launches(self);
        self.spares_builds = before;
        outcome
    }

    pub fn spares_builds(&self) -> bool {
        self.spares_builds
    }

    /// From here on, the products of this call of half precision write floats. Only gemm's kernels can.
    pub fn give_floats(&mut self) {
        assert_eq!(self.precision(), Precision::Half);
        self.has_float_output = true;
    }

    pub fn output_precision(&self) -> Precision {
        if self.has_float_output { Precision::Single } else { self.precision() }
    }

    pub fn device(&self) -> &'a Capabilities {
        &self.device.builder.capabilities
    }

    /// Calls with the same serial have the same device, settings and shapes.
    pub fn serial(&self) -> u64 {
        self.device.serial
    }

    pub fn style(&self) -> Style {
        self.target().style
    }

    pub fn target(&self) -> Target<'a> {
        self.device.builder.target(self.precision(), false)
    }

    pub fn settings(&self) -> &'a Settings {
        &self.device.builder.settings
    }

    pub fn routine_name(&self) -> &'static str {
        self.routine.name
    }

    pub fn form(&self, kernel: &'static Kernel) -> &'a Form {
        self.device.form(kernel, self.precision(), self.has_float_output)
    }

    /// For choosing among kernels without building them. Building one may yet shrink it.
    pub fn expected_shape(&self, kernel: &'static Kernel) -> Shape {
        self.form(kernel).shape
    }

    pub fn program(&self, kernel: &'static Kernel) -> Result<&'a Compiled> {
        Ok(self.usable(kernel)?.1)
    }

    /// One of the entries that the kernel's description has beside its main one.
    pub fn preparation(&self, kernel: &'static Kernel, name: &CStr) -> Result<&'a Compiled> {
        let found = self.usable(kernel)?.0.built().find(|program| program.entry == name);
        found.ok_or_else(|| Error::new(Cause::Bug, format!("kernel {} has no entry {name:?}", kernel.name)))
    }

    #[inline]
    pub(super) fn usable(&self, kernel: &'static Kernel) -> Result<(&'a Form, &'a Compiled)> {
        let builder = &self.device.builder;
        match self.examined.filter(|form| form.kernel == kernel) {
            Some(form) => Ok((form, form.build_all(builder)?)),
            None => self.refusals.usable(builder, self.form(kernel)),
        }
    }

    /// The one loop of all fallbacks. It makes the `attempt` again after each setback, unless that came too late. A
    /// whole call is run in this way. So must any part of one be that may follow other launches.
    #[inline]
    pub fn retrying<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.final_launches;
        loop {
            match attempt(self) {
                Err(error) if error.is_setback() && self.final_launches == before => {}
                outcome => return outcome,
            }
        }
    }

    /// Has `launches` use one entry of a kernel, or that of a simpler form if the driver refuses it.
    pub fn with_entry(
        &mut self,
        kernel: &'static Kernel,
        entry: &CStr,
        launches: impl Fn(&mut Self, &'a Compiled) -> Result<()>,
    ) -> Result<()> {
        self.retrying(|call| launches(call, call.preparation(kernel, entry)?))
    }

    pub fn upload(&self, contents: &[u8]) -> Result<Buffer> {
        Buffer::with_contents(self.device.builder.hold.context(), contents)
    }

    /// Memory beside the workspace. OpenCL keeps it until the launches that use it have ended.
    pub fn new_buffer(&self, bytes: usize) -> Result<Buffer> {
        self.device.pool.new_buffer(self.context(), bytes)
    }

    /// Waits for the queue, so it is only for tests and `clblas verify`.
    pub fn read(&self, buffer: Mem, bytes: usize) -> Result<Vec<u8>> {
        self.queues.main.read(buffer, bytes)
    }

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

    /// The most workspace that a plan may count on. It does not depend on what other calls are doing,
    /// so neither does the order of a sum. After a refusal it is zero.
    pub fn workspace_room(&self) -> usize {
        self.workspace_room
    }

    /// How many come with each workspace: none, unless the last group of a launch can finish the others' work.
    pub fn counters(&self) -> usize {
        self.device.pool.counters()
    }

    /// Runs `launches` with as many of `bytes` as can be had. Returns false, with nothing enqueued, if
    /// not even the least can. The launches may ask for workspace of their own.
    pub fn with_workspace(
        &mut self,
        bytes: RangeInclusive<usize>,
        launches: impl FnOnce(&mut Self, Workspace) -> Result<()>,
    ) -> Result<bool> {
        let (least, mut most) = (*bytes.start(), self.workspace_room.min(*bytes.end()));
        let chunk = loop {
            if most < least {
                return Ok(self.note_refusal(least));
            }
            match self.take_chunk(most, most == least)? {
                Some(chunk) => break chunk,
                None if most == least => return Ok(self.note_refusal(least)),
                None => most = (most / 2).max(least),
            }
        };

        let counters = chunk.counters.as_ref().map_or(Mem::NULL, Buffer::handle);
        let (before, workspace) =
            (self.launches, Workspace { buffer: chunk.buffer.handle(), bytes: chunk.bytes, counters });
        let outer = self.workspace_needs_event;
        self.workspace_needs_event |= chunk.needs_event;
        let forks = self.forks;
        let outcome = launches(self, workspace);
        let joined = if self.forks > forks { self.rejoin() } else { Ok(()) };
        // A launch that was refused halfway has not put the counters back.
        self.workspace_needs_event = outer;
        self.give_back(chunk, self.launches > before && joined.is_ok() && outcome.is_ok());
        match outcome.and(joined) {
            // Some drivers find out only at a buffer's first use that there is no memory for it.
            Err(error) if Trouble::of(&error) == Some(Trouble::NoDeviceMemory) && self.launches == before => {
                Ok(self.note_refusal(least))
            }
            outcome => outcome.map(|()| true),
        }
    }

    /// The same, for memory that can be found elsewhere. A refusal leaves the room for later plans as it was, and
    /// so the order of their sums.
    pub fn with_workspace_if_free(
        &mut self,
        bytes: usize,
        launches: impl FnOnce(&mut Self, Workspace) -> Result<()>,
    ) -> Result<bool> {
        let room = self.workspace_room;
        let has_run = self.with_workspace(bytes..=bytes, launches)?;
        if !has_run {
            self.workspace_room = room;
        }
        Ok(has_run)
    }

    fn note_refusal(&mut self, bytes: usize) -> bool {
        log::info(format_args!(
            "{}: {bytes} bytes of workspace are not to be had; going on without",
            self.routine.name
        ));
        self.workspace_room = 0;
        false
    }

    fn needs_final_event(&self) -> bool {
        self.queues.wants_event || !self.queues.others.is_empty()
    }

    /// Where every launch has an event, the one that completes after all of them.
    pub(super) fn end(&self) -> Result<Option<Event>> {
        self.last_event.as_ref().map(Event::share).transpose()
    }

    pub(super) fn finish(mut self) -> Result<Option<Event>> {
        /// A call that is at least so long does not share a job with those after it.
        const LONG: f64 = 1.0 / 64.0;
        let Queues { main, wait_list, .. } = self.queues;
        if self.unflushed >= LONG {
            main.flush()?;
        }
        if self.launches == 0 && (self.needs_final_event() || !wait_list.is_empty()) {
            self.last_event = main.placeholder(wait_list).or_else(|_| main.marker(wait_list, true))?;
            self.queues.hold(self.device.held_events.as_ref(), self.last_event.as_ref())?;
        }
        self.queues.end_with(self.device.held_events.as_ref(), self.last_event)
    }
}
