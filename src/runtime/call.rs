//! The launches of one call, kept in order without ever waiting on the host.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::device::DeviceState;
use super::profiling::Launch;
use super::workspace::Line;
use super::{Argument, Arguments, Compiled, Queues, Routine};
use crate::cl::{Buffer, DeviceInfo, Event, EventRef, Mem};
use crate::diag::log;
use crate::error::{Error, Result};
use crate::kernel::{Kernel, Shape, Stage};
use crate::model::{Engine, Precision, Style};

/// Device memory that is a call's own until [`Call::with_workspace`] returns.
#[derive(Clone, Copy, Debug)]
pub struct Workspace {
    pub buffer: Mem,
    pub bytes: usize,
    /// [`Call::counters`] zeros, which a kernel has to leave as it found them.
    pub counters: Mem,
}

pub struct Call<'a> {
    device: &'a DeviceState,
    routine: Routine,
    queues: Queues<'a>,
    line: Line,
    /// Whether each launch waits for the event of the last. An in-order queue has no need, but for
    /// passing on the failure of an event in the caller's wait list.
    is_chained: bool,
    launches: usize,
    last_event: Option<Event>,
    uses_workspace: bool,
    workspace_room: usize,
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
            queues,
            line: if in_order {
                Line::InOrder(queues.main)
            } else {
                Line::Chained(CALLS.fetch_add(1, Relaxed))
            },
            is_chained: !in_order || !queues.wait_list.is_empty(),
            launches: 0,
            last_event: None,
            uses_workspace: false,
            workspace_room: device.pool.largest_block(),
            noted: None,
        })
    }

    pub fn precision(&self) -> Precision {
        self.routine.precision
    }

    pub fn device(&self) -> &'a DeviceInfo {
        &self.device.info
    }

    pub fn style(&self) -> Style {
        self.device.catalogue.style
    }

    pub fn forced_engine(&self) -> Option<Engine> {
        self.device.settings.engine
    }

    /// False if the tuner has narrowed the forced engine to another kernel.
    pub fn may_force(&self, kernel: Kernel) -> bool {
        self.device.settings.gemm_kernel.is_none_or(|name| name == kernel.name())
    }

    pub fn uses_tensor_cores(&self) -> bool {
        self.device.uses_tensor_cores(self.precision())
    }

    pub fn give_up_tensor_cores(&self, why: &Error) {
        log::info(format_args!(
            "{}: the tensor engine failed, falling back to the portable and direct engines: {why}",
            self.routine.name
        ));
        self.device.give_up_tensor_cores(self.precision());
    }

    /// For choosing among kernels without building them. Building one may yet shrink it.
    pub fn expected_shape(&self, kernel: Kernel) -> Shape {
        self.device.shape(kernel, self.precision())
    }

    pub fn program(&self, kernel: Kernel) -> Result<&'a Compiled> {
        self.device.program(kernel, Stage::Main, self.precision())
    }

    pub fn pack_program(&self, kernel: Kernel) -> Result<&'a Compiled> {
        self.device.program(kernel, Stage::Pack, self.precision())
    }

    pub fn upload(&self, contents: &[u8]) -> Result<Buffer> {
        Buffer::with_contents(self.device.hold.context(), contents)
    }

    pub fn launch(&mut self, program: &Compiled, groups: usize, arguments: &[&dyn Argument]) -> Result<()> {
        self.enqueue(program, groups, arguments, self.uses_workspace || self.needs_final_event())
    }

    /// For a launch that another is sure to follow. It can do without an event, which costs a third as much again.
    pub fn launch_before_more(
        &mut self,
        program: &Compiled,
        groups: usize,
        arguments: &[&dyn Argument],
    ) -> Result<()> {
        self.enqueue(program, groups, arguments, false)
    }

    fn enqueue(
        &mut self,
        program: &Compiled,
        groups: usize,
        arguments: &[&dyn Argument],
        may_be_last: bool,
    ) -> Result<()> {
        log::trace(format_args!(
            "{}: launching {} on {groups} groups of {}",
            self.routine.name, program.name, program.group_size
        ));
        let wants_event = may_be_last || self.is_chained || self.noted.is_some();
        let last = self.last_event.as_ref().map(Event::handle).filter(|_| self.is_chained);
        let after: &[EventRef] = if self.launches == 0 { self.queues.wait_list } else { last.as_slice() };
        let launched = program.with_launcher(|launcher| {
            let mut setter = Arguments::new(launcher, self.precision());
            arguments.iter().try_for_each(|argument| argument.set(&mut setter))?;
            self.queues.main.launch(&launcher.object, groups, program.group_size, after, wants_event)
        });
        self.last_event = launched.map_err(|error| self.explain(error, program, groups))?;
        self.launches += 1;
        if let (Some(noted), Some(event)) = (&mut self.noted, &self.last_event) {
            noted.push(Launch::new(&program.name, event.share()?));
        }
        self.queues.hold(self.device, self.last_event.as_ref())
    }

    #[cold]
    fn explain(&self, error: Error, program: &Compiled, groups: usize) -> Error {
        let (device, local) = (self.device(), program.group_size);
        let limit = match error.status() {
            cl_sys::CL_INVALID_WORK_GROUP_SIZE | cl_sys::CL_INVALID_WORK_ITEM_SIZE => {
                format!(
                    "; the device's limit is {} work-items in a group, and a kernel's own may be lower",
                    device.max_group_size
                )
            }
            cl_sys::CL_OUT_OF_RESOURCES => format!(
                "; the device's limits are its registers and {} bytes of local memory",
                device.local_bytes
            ),
            cl_sys::CL_MEM_OBJECT_ALLOCATION_FAILURE => {
                format!("; the device's limit is {} bytes of memory", device.global_bytes)
            }
            _ => String::new(),
        };
        let sizes = format!("global size {}x1x1, local size {local}x1x1", groups * local);
        Error::new(
            error.status(),
            format!(
                "kernel {} ({}) did not launch on {} with {sizes}: {error}{limit}",
                program.name, program.shape, device.name
            ),
        )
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
    /// not even the least can.
    pub fn with_workspace(
        &mut self,
        bytes: RangeInclusive<usize>,
        launches: impl FnOnce(&mut Self, Workspace) -> Result<()>,
    ) -> Result<bool> {
        let pool = &self.device.pool;
        let (least, mut most) = (*bytes.start(), self.workspace_room.min(*bytes.end()));
        let block = loop {
            if most < least {
                return Ok(self.note_refusal(least));
            }
            match pool.take(most, most == least, self.line) {
                Some(block) => break block,
                None if most == least => return Ok(self.note_refusal(least)),
                None => most = (most / 2).max(least),
            }
        };

        let counters = block.counters.as_ref().map_or(Mem::NULL, Buffer::handle);
        let (before, workspace) =
            (self.launches, Workspace { buffer: block.buffer.handle(), bytes: block.bytes, counters });
        self.uses_workspace = true;
        let outcome = launches(self, workspace);
        self.uses_workspace = false;
        match self.last_event.as_ref().filter(|_| self.launches > before).map(Event::share) {
            Some(Ok(last_use)) => pool.give_back(block, self.line, last_use),
            _ => pool.discard(block),
        }
        match outcome {
            // Some drivers find out only at a buffer's first use that there is no memory for it.
            Err(error)
                if error.status() == cl_sys::CL_MEM_OBJECT_ALLOCATION_FAILURE && self.launches == before =>
            {
                Ok(self.note_refusal(least))
            }
            outcome => outcome.map(|()| true),
        }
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

    pub(super) fn finish(mut self) -> Result<Option<Event>> {
        let Queues { main, wait_list, .. } = self.queues;
        if self.launches == 0 && (self.needs_final_event() || !wait_list.is_empty()) {
            self.last_event = main.placeholder(wait_list).or_else(|_| main.marker(wait_list, true))?;
            self.queues.hold(self.device, self.last_event.as_ref())?;
        }
        self.queues.end_with(self.device, self.last_event)
    }
}
