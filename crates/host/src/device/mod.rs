//! The process's devices. They are opened by the first call that wants them, and serve one call at a time.

pub mod copy;
mod floating_point;
mod launch;
mod opencl;
mod pipeline;
mod selection;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use self::copy::Copier;
use self::floating_point::FloatingPoint;
use self::opencl::{Api, Description, Result};
use self::pipeline::Pipeline;
use crate::call::Call;
use crate::settings::{self, warn};
use crate::tiles::{Tile, Tiling};

/// For all devices together. More would only wait for memory.
const MOST_COPYING_THREADS: usize = 16;

/// A driver's compiler expects the stack of a main thread.
const STACK_BYTES: usize = 8 << 20;

static DEVICES: LazyLock<Mutex<Vec<Device>>> = LazyLock::new(|| Mutex::new(open_all()));

struct Device {
    description: Description,
    pipeline: Pipeline,
}

/// A device's tiles, and how many of them, from the first on, are in the program's memory.
pub struct Share {
    pub device: usize,
    pub tiles: Vec<Tile>,
    pub finished: usize,
}

pub struct Run {
    pub tiling: Tiling,
    pub shares: Vec<Share>,
    /// Without the wait for other threads' calls.
    pub time: Duration,
}

impl Share {
    fn is_complete(&self) -> bool {
        self.finished == self.tiles.len()
    }
}

impl Run {
    pub fn is_complete(&self) -> bool {
        self.shares.iter().all(Share::is_complete)
    }
}

/// `None` if no device can take the call. One that fails is not used again.
pub fn run(call: &Call) -> Option<Run> {
    let _saved = FloatingPoint::reset();
    let mut devices = DEVICES.lock();
    let start = Instant::now();
    let is_able =
        |device: &&mut Device| device.description.has_doubles || !call.routine.precision.is_double();
    let able: Vec<_> = devices.iter_mut().filter(is_able).collect();
    let tiling = Tiling::new(call, able.iter().map(|device| device.pipeline.block_bytes).min()?);
    let share =
        |(tiles, device): (_, &&mut Device)| Share { device: device.description.index, tiles, finished: 0 };
    let mut shares: Vec<_> = tiling.shares(able.len()).into_iter().zip(&able).map(share).collect();
    std::thread::scope(|scope| {
        let mut busy = able.into_iter().zip(&mut shares).filter(|(_, share)| !share.tiles.is_empty());
        let (own, tiling) = (busy.next(), &tiling);
        for (device, share) in busy {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            if let Err(error) = thread.spawn_scoped(scope, || device.work(tiling, share)) {
                warn(format_args!("no thread for a device, so the host BLAS takes over: {error}"));
            }
        }
        own.map(|(device, share)| device.work(tiling, share))
    });
    let has_failed = |index| shares.iter().any(|share| share.device == index && !share.is_complete());
    devices.retain(|device| !has_failed(device.description.index));
    Some(Run { tiling, shares, time: start.elapsed() })
}

impl Device {
    fn work(&mut self, tiling: &Tiling, share: &mut Share) {
        if let Err(cause) = guarded(|| self.pipeline.work(tiling, &share.tiles, &mut share.finished)) {
            warn(format_args!("{} failed, and the host BLAS takes over: {cause}", self.description.name));
        }
    }
}

fn open_all() -> Vec<Device> {
    let opened = guarded(|| {
        let api = Api::load()?;
        let chosen = selection::choose(api.devices());
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_COPYING_THREADS);
        let threads = cores.div_ceil(chosen.len().max(1));
        let open = |description: Description| {
            let pipeline =
                Pipeline::new(api, &description, settings::current().memory_bytes, Copier::new(threads));
            let pipeline =
                pipeline.map_err(|cause| warn(format_args!("cannot open {}: {cause}", description.name)));
            Some(Device { description, pipeline: pipeline.ok()? })
        };
        Ok(chosen.into_iter().filter_map(open).collect())
    });
    opened.map_err(|cause| warn(format_args!("only the host BLAS is used: {cause}"))).unwrap_or_default()
}

fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("an internal error".into()))
}
