use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use once_cell::sync::OnceCell;

use super::build::{self, Compiled};
use super::disk_cache::DiskCache;
use super::held_events::HeldEvents;
use super::workspace::Pool;
use crate::cl::{Context, ContextHold, Device};
use crate::device::Capabilities;
use crate::diag::profile;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, Shapes, Target};
use crate::model::{Precision, Style};
use crate::settings::{self, Settings};

/// One kernel in one precision.
pub struct Slot {
    pub kernel: &'static Kernel,
    pub precision: Precision,
    pub description: Description,
    /// The one in force. Choices rest on it, though a build may yet have to shrink it.
    pub shape: Shape,
    /// Set by an engine that has found the kernel to be of no use here.
    pub is_retired: AtomicBool,
    /// The main entry's, then those of the preparations. Racing threads build each once, and wait for no other.
    programs: Vec<OnceCell<Compiled>>,
}

/// Everything kept for one device in one context.
pub struct DeviceState {
    pub capabilities: Capabilities,
    pub settings: Arc<Settings>,
    pub shapes: Shapes,
    pub pool: Pool,
    pub is_profiled: bool,
    pub held_events: Option<HeldEvents>,
    kernels: &'static [&'static Kernel],
    slots: Vec<[OnceCell<Box<Slot>>; Precision::ALL.len()]>,
    disk_cache: OnceCell<Option<DiskCache>>,
    /// Last, so that the context outlives what was made in it.
    pub hold: ContextHold,
}

impl DeviceState {
    pub fn new(context: Context, device: Device, kernels: &'static [&'static Kernel]) -> Result<Self> {
        let hold = ContextHold::new(context, device)?;
        let (capabilities, settings) = (Capabilities::of(device)?, settings::current());
        let shapes = Shapes::new(kernels, &capabilities, &settings);
        let has_counters = shapes.style == Style::Gpu && capabilities.last_group_can_finish;
        let limit = settings.workspace_within(capabilities.global_bytes);
        Ok(Self {
            shapes,
            pool: Pool::new(limit, capabilities.max_buffer_bytes, has_counters),
            held_events: capabilities.needs_events_held.then(HeldEvents::default),
            is_profiled: profile::start(&settings.profile),
            kernels,
            slots: kernels.iter().map(|_| Default::default()).collect(),
            disk_cache: OnceCell::new(),
            capabilities,
            settings,
            hold,
        })
    }

    pub fn target(&self, precision: Precision) -> Target<'_> {
        Target { style: self.shapes.style, precision, device: &self.capabilities }
    }

    pub fn slot(&self, kernel: &'static Kernel, precision: Precision) -> &Slot {
        let index = self.kernels.iter().position(|listed| *listed == kernel).expect("every kernel is listed");
        self.slots[index][precision as usize]
            .get_or_init(|| self.new_slot(kernel, precision, self.shapes.of(kernel, self.target(precision))))
    }

    pub fn new_slot(&self, kernel: &'static Kernel, precision: Precision, shape: Shape) -> Box<Slot> {
        let description = kernel.on(self.target(precision));
        let programs = (0..=description.preparations.len()).map(|_| OnceCell::new()).collect();
        Box::new(Slot { kernel, precision, description, shape, is_retired: false.into(), programs })
    }

    /// The main entry, or a preparation. A failed build is not remembered, so the next call tries again.
    pub fn program<'a>(&self, slot: &'a Slot, preparation: Option<usize>) -> Result<&'a Compiled> {
        let Some(index) = preparation else {
            return slot.programs[0]
                .get_or_try_init(|| build::compile(self, slot, &slot.description.main, None));
        };
        let (main, entry) = (slot.programs[0].get(), &slot.description.preparations[index]);
        slot.programs[1 + index].get_or_try_init(|| build::compile(self, slot, entry, main))
    }

    /// Builds the main entry, which may shrink, and then its preparations to match.
    pub fn build_all<'a>(&self, slot: &'a Slot) -> Result<&'a Compiled> {
        let main = self.program(slot, None)?;
        (0..slot.description.preparations.len())
            .try_for_each(|index| self.program(slot, Some(index)).map(drop))?;
        Ok(main)
    }

    pub fn disk_cache(&self) -> Option<&DiskCache> {
        self.disk_cache.get_or_init(|| DiskCache::open(&self.settings)).as_ref()
    }
}
