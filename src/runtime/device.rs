use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use once_cell::sync::OnceCell;

use super::build::{self, Compiled};
use super::disk_cache::DiskCache;
use super::held_events::HeldEvents;
use super::workspace::Pool;
use crate::cl::{Context, ContextHold, Device, DeviceInfo};
use crate::diag::profile;
use crate::diag::settings::{self, Settings};
use crate::error::Result;
use crate::kernel::{self, Catalogue, Kernel, Shape, Stage};
use crate::model::{Engine, Precision, Style};

/// Everything kept for one device in one context.
pub struct DeviceState {
    pub info: DeviceInfo,
    pub settings: Arc<Settings>,
    pub catalogue: Catalogue,
    pub pool: Pool,
    pub is_profiled: bool,
    pub held_events: Option<HeldEvents>,
    /// A cell for each kernel, precision and stage: racing threads build a program once, and wait for no other.
    programs: Vec<[[OnceCell<Box<Compiled>>; 2]; Precision::ALL.len()]>,
    disk_cache: OnceCell<Option<DiskCache>>,
    /// For each precision, until its tensor engine fails.
    tensor_cores: [AtomicBool; Precision::ALL.len()],
    /// Last, so that the context outlives what was made in it.
    pub hold: ContextHold,
}

impl DeviceState {
    pub fn new(context: Context, device: Device) -> Result<Self> {
        let hold = ContextHold::new(context, device)?;
        let info = DeviceInfo::query(device)?;
        let settings = settings::current();
        let limit = settings.workspace_on(&info);
        let has_tensor_engine = |precision| kernel::engines(&info, precision).contains(&Engine::Tensor);
        let catalogue = Catalogue::new(&info, &settings);
        let has_counters = catalogue.style == Style::Gpu && kernel::last_group_can_finish(&info);
        Ok(Self {
            catalogue,
            pool: Pool::new(context, limit, info.max_buffer_bytes, has_counters),
            held_events: info.is_pocl().then(HeldEvents::default),
            is_profiled: profile::start(&settings.profile),
            programs: Kernel::ALL.iter().map(|_| Default::default()).collect(),
            disk_cache: OnceCell::new(),
            tensor_cores: Precision::ALL
                .map(|precision| AtomicBool::new(settings.tensor_cores && has_tensor_engine(precision))),
            info,
            settings,
            hold,
        })
    }

    /// A failed build is not remembered, so the next call tries again. A pack stage has the shape of
    /// its main one, which is built first in case it shrinks.
    pub fn program(&self, kernel: Kernel, stage: Stage, precision: Precision) -> Result<&Compiled> {
        let cell = &self.programs[kernel as usize][precision as usize][stage as usize];
        let compiled = cell.get_or_try_init(|| {
            let is_shared = stage == Stage::Pack && kernel.shares_program_with_pack();
            let built = is_shared.then(|| self.program(kernel, Stage::Main, precision)).transpose()?;
            build::compile(self, kernel, stage, precision, self.shape(kernel, precision), built).map(Box::new)
        })?;
        Ok(compiled)
    }

    pub fn shape(&self, kernel: Kernel, precision: Precision) -> Shape {
        let built = self.programs[kernel as usize][precision as usize][Stage::Main as usize].get();
        built.map_or(self.catalogue.shape(kernel, precision), |compiled| compiled.shape)
    }

    pub fn disk_cache(&self) -> Option<&DiskCache> {
        self.disk_cache.get_or_init(|| DiskCache::open(&self.settings)).as_ref()
    }

    pub fn uses_tensor_cores(&self, precision: Precision) -> bool {
        self.tensor_cores[precision as usize].load(Relaxed)
    }

    pub fn give_up_tensor_cores(&self, precision: Precision) {
        self.tensor_cores[precision as usize].store(false, Relaxed);
    }
}
