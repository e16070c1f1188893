//! Everything kept for one device in one context.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use once_cell::sync::OnceCell;

use super::build::Builder;
use super::examiner::Examiner;
use super::form::Form;
use super::held_events::HeldEvents;
use super::workspace::Pool;
use crate::cl::{Buffer, Context, ContextHold, Device};
use crate::device::Capabilities;
use crate::diag::profile;
use crate::error::Result;
use crate::kernel::{Kernel, Shapes};
use crate::model::{Precision, Style};
use crate::settings;

/// More than any one load takes.
const BLANK_BYTES: usize = 256;

pub struct DeviceState {
    /// No other state in this process has had it.
    pub serial: u64,
    pub pool: Pool,
    pub is_profiled: bool,
    pub held_events: Option<HeldEvents>,
    pub examiner: Examiner,
    /// See [`super::OrBlank`].
    pub blank: Option<Buffer>,
    shapes: Shapes,
    kernels: &'static [&'static Kernel],
    /// The first form of each kernel: in each precision, and then from halves to floats.
    forms: Vec<[OnceCell<Box<Form>>; Precision::ALL.len() + 1]>,
    /// Last, so that its context outlives what was made in it.
    pub builder: Builder,
}

impl DeviceState {
    pub fn new(context: Context, device: Device, kernels: &'static [&'static Kernel]) -> Result<Self> {
        static STATES: AtomicU64 = AtomicU64::new(0);
        let hold = ContextHold::new(context, device)?;
        let (mut capabilities, settings) = (Capabilities::of(device)?, settings::current());
        let shapes = Shapes::new(kernels, &capabilities, &settings);
        if let Some(rates) = shapes.rates {
            capabilities.architecture.costs = capabilities.architecture.costs.with_measured(rates);
        }
        let has_counters =
            capabilities.groups_can_cooperate && (shapes.style == Style::Gpu || capabilities.is_cpu);
        Ok(Self {
            serial: STATES.fetch_add(1, Relaxed),
            pool: Pool::new(
                settings.workspace_within(capabilities.global_bytes, capabilities.is_gpu),
                &capabilities,
                has_counters,
            ),
            held_events: capabilities.needs_events_held.then(HeldEvents::default),
            is_profiled: profile::start(&settings.profile),
            examiner: Examiner::default(),
            blank: (!capabilities.is_tested).then(|| Buffer::zeroed(context, BLANK_BYTES)).transpose()?,
            kernels,
            forms: kernels.iter().map(|_| Default::default()).collect(),
            builder: Builder::new(hold, capabilities, settings, shapes.style),
            shapes,
        })
    }

    pub fn form(&self, kernel: &'static Kernel, precision: Precision, has_float_output: bool) -> &Form {
        let index = self.kernels.iter().position(|listed| *listed == kernel).expect("every kernel is listed");
        let types = if has_float_output { Precision::ALL.len() } else { precision as usize };
        self.forms[index][types].get_or_init(|| {
            let shape = self.shapes.of(kernel, self.builder.target(precision, false));
            Form::new(&self.builder, (kernel, precision, has_float_output), shape, false)
        })
    }
}
