//! The launches of one call, kept in order without ever waiting on the host.

mod aside;
mod enqueue;
mod memory;
mod programs;
mod rota;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use memory::Workspace;

use self::aside::Aside;
use super::device::DeviceState;
use super::fallback::Refusals;
use super::form::Form;
use super::launch::Launch;
use super::request::{Queues, Routine};
use super::workspace::Sequence;
use crate::cl::{Context, Event};
use crate::device::Capabilities;
use crate::error::Result;
use crate::kernel::Target;
use crate::model::{Precision, Style};
use crate::settings::{MEGABYTE, Settings};

/// One or two of gemm's kernels, which suit a solver's small or large matrix.
#[derive(Clone, Copy, PartialEq)]
pub enum Staples {
    ForSmall,
    ForLarge,
    /// Its products are few, and all deep.
    ForCholesky,
}

pub struct Call<'a> {
    device: &'a DeviceState,
    routine: Routine,
    has_float_output: bool,
    staples: Option<Staples>,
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
    /// The length of the launches since the queue was last flushed, as [`super::Grid::length`] gives it.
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
            staples: None,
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

    /// From here on, the products of this call keep to these, on a device where so few can serve.
    pub fn keep_to(&mut self, staples: Staples) {
        self.staples = Some(staples);
    }

    pub fn staples(&self) -> Option<Staples> {
        self.staples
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
