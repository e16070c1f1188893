use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use once_cell::sync::OnceCell;

use super::build::{self, Compiled, Verdict};
use super::disk_cache::DiskCache;
use super::held_events::HeldEvents;
use super::proof::Examiner;
use super::workspace::Pool;
use crate::cl::{Buffer, Context, ContextHold, Device};
use crate::device::Capabilities;
use crate::diag::profile;
use crate::error::{Error, Result};
use crate::kernel::{Description, Kernel, Shape, Shapes, Source, Target};
use crate::model::{Precision, Style};
use crate::settings::{self, Settings};

/// More than any one load takes.
const BLANK_BYTES: usize = 256;

/// One form of a kernel in one precision.
pub struct Slot {
    pub kernel: &'static Kernel,
    pub precision: Precision,
    pub description: Description,
    /// The one in force. Choices rest on it, though a build may yet have to shrink it.
    pub shape: Shape,
    /// Whether it does without the PTX that the device is said to take.
    pub is_plain: bool,
    /// Why it is of no use here, once that is known.
    pub(super) retirement: OnceCell<Error>,
    /// The form to take if this one fails.
    simpler: OnceCell<Option<Box<Slot>>>,
    /// The main entry's, then those of the preparations. Racing threads build each once.
    programs: Vec<OnceCell<Compiled>>,
}

impl Slot {
    /// The main entry, if all are built and the form is in use.
    #[inline]
    pub(super) fn ready(&self) -> Option<&Compiled> {
        self.programs.last()?.get().and(self.programs[0].get()).filter(|_| self.retirement.get().is_none())
    }

    fn built(&self) -> impl Iterator<Item = &Compiled> {
        self.programs.iter().filter_map(OnceCell::get)
    }

    /// The form that holds `program`: this one, or a simpler one.
    pub(super) fn holder_of(&self, program: &Compiled) -> Option<&Self> {
        std::iter::successors(Some(self), |slot| slot.simpler.get()?.as_deref())
            .find(|slot| slot.built().any(|own| std::ptr::eq(own, program)))
    }

    /// It stands only if each of the programs has it.
    pub(super) fn verdict(&self) -> Verdict {
        let common = |one, other| if one == other { one } else { Verdict::Open };
        self.built().map(Compiled::verdict).reduce(common).unwrap_or(Verdict::Open)
    }

    pub(super) fn pass_verdict(&self, device: &DeviceState, verdict: Verdict) {
        self.built().for_each(|program| program.keep_verdict(device, verdict));
    }
}

/// Everything kept for one device in one context.
pub struct DeviceState {
    /// No other state in this process has had it.
    pub serial: u64,
    pub capabilities: Capabilities,
    without_ptx: Capabilities,
    pub settings: Arc<Settings>,
    pub shapes: Shapes,
    pub pool: Pool,
    pub is_profiled: bool,
    pub held_events: Option<HeldEvents>,
    pub examiner: Examiner,
    /// See [`super::OrBlank`].
    pub blank: Option<Buffer>,
    kernels: &'static [&'static Kernel],
    slots: Vec<[OnceCell<Box<Slot>>; Precision::ALL.len()]>,
    disk_cache: OnceCell<Option<DiskCache>>,
    /// Last, so that the context outlives what was made in it.
    pub hold: ContextHold,
}

impl DeviceState {
    pub fn new(context: Context, device: Device, kernels: &'static [&'static Kernel]) -> Result<Self> {
        static STATES: AtomicU64 = AtomicU64::new(0);
        let hold = ContextHold::new(context, device)?;
        let (capabilities, settings) = (Capabilities::of(device)?, settings::current());
        let shapes = Shapes::new(kernels, &capabilities, &settings);
        let has_counters = shapes.style == Style::Gpu && capabilities.groups_can_cooperate;
        let limit = settings.workspace_within(capabilities.global_bytes);
        Ok(Self {
            serial: STATES.fetch_add(1, Relaxed),
            shapes,
            pool: Pool::new(limit, &capabilities, has_counters),
            held_events: capabilities.needs_events_held.then(HeldEvents::default),
            is_profiled: profile::start(&settings.profile),
            examiner: Examiner::default(),
            blank: (!capabilities.is_tested).then(|| Buffer::zeroed(context, BLANK_BYTES)).transpose()?,
            without_ptx: capabilities.without_ptx(),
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
        self.slots[index][precision as usize].get_or_init(|| {
            self.new_slot(kernel, precision, self.shapes.of(kernel, self.target(precision)), false)
        })
    }

    pub fn target_of_form(&self, precision: Precision, is_plain: bool) -> Target<'_> {
        Target {
            device: if is_plain { &self.without_ptx } else { &self.capabilities },
            ..self.target(precision)
        }
    }

    pub fn new_slot(
        &self,
        kernel: &'static Kernel,
        precision: Precision,
        shape: Shape,
        is_plain: bool,
    ) -> Box<Slot> {
        let description = kernel.on(self.target_of_form(precision, is_plain));
        let programs = (0..=description.preparations.len()).map(|_| OnceCell::new()).collect();
        let (retirement, simpler) = Default::default();
        Box::new(Slot { kernel, precision, description, shape, is_plain, retirement, simpler, programs })
    }

    /// The same shape without PTX and NVIDIA's options, or else a smaller one.
    pub fn simpler<'a>(&self, slot: &'a Slot) -> Option<&'a Slot> {
        let Slot { kernel, precision, shape, .. } = *slot;
        let options = |form: &Slot| {
            let (own, on) = (&form.description, self.target_of_form(precision, form.is_plain));
            Source::new(own, &own.main, shape, own.group_size(&own.main, shape), on).options
        };
        let find = || {
            let plain = self.new_slot(kernel, precision, shape, true);
            if slot.description.is_used && !plain.description.is_used {
                return None;
            }
            if options(&plain) != options(slot) {
                return Some(plain);
            }
            let smaller = slot.description.fallback(shape, self.target_of_form(precision, slot.is_plain))?;
            Some(self.new_slot(kernel, precision, smaller, slot.is_plain))
        };
        slot.simpler.get_or_init(find).as_deref()
    }

    /// The main entry, or a preparation.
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
