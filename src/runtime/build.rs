//! From a kernel's source, or its binary in the disk cache, to something that can be launched.

use std::ffi::CStr;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::binding::Launcher;
use super::device::{DeviceState, Slot};
use super::disk_cache::{DiskCache, Key};
use crate::cl::{KernelObject, Program};
use crate::diag::log;
use crate::error::{Error, Result};
use crate::kernel::{Entry, Shape, Source};

/// A built program.
pub struct Compiled {
    /// Such as `portable.s` or `portable_pack.s`.
    pub name: String,
    /// The one in force, unless the kernel's own limit on groups forced a smaller one.
    pub shape: Shape,
    pub group_size: usize,
    entry: &'static CStr,
    /// Parameters are not thread-safe, so each launch takes an object out for itself.
    idle: Mutex<Vec<Launcher>>,
    program: Arc<Program>,
}

impl Compiled {
    pub(super) fn with_launcher<T>(&self, launch: impl FnOnce(&mut Launcher) -> Result<T>) -> Result<T> {
        let idle = self.idle.lock().pop();
        let mut launcher = idle.map_or_else(|| self.program.kernel(self.entry).map(Launcher::new), Ok)?;
        let outcome = launch(&mut launcher);
        self.idle.lock().push(launcher);
        outcome
    }
}

/// A preparation takes the shape of the built `main` entry.
pub fn compile(
    device: &DeviceState,
    slot: &Slot,
    entry: &Entry,
    main: Option<&Compiled>,
) -> Result<Compiled> {
    let (kernel, on) = (&slot.description, device.target(slot.precision));
    let is_main = std::ptr::eq(entry, &kernel.main);
    let suffix = if is_main { String::new() } else { format!("_{}", entry.name.to_string_lossy()) };
    let name = format!("{}{suffix}.{}", slot.kernel.name, slot.precision.letter());
    let mut shape = main.map_or(slot.shape, |main| main.shape);
    let mut group_size = kernel.group_size(entry, shape);
    loop {
        let source = Source::new(kernel, entry, shape, group_size, on);
        let loaded = match main.filter(|_| entry.sources == kernel.main.sources) {
            Some(main) => main.program.kernel(entry.name).map(|object| (main.program.clone(), object)),
            None => load_or_build(device, &name, &source, entry),
        };
        let (program, object) = loaded.map_err(|error| {
            let (device, driver, options) = (&on.device.name, &on.device.driver_version, &source.options);
            let what = format!(
                "kernel {name} did not build for {device} (driver {driver}) with options `{options}`"
            );
            Error::new(error.cause(), format!("{what}: {error}"))
        })?;

        // NVIDIA's driver reports 256 for every kernel, so one that cannot shrink gets its chance to launch.
        let limit = object.max_group_size(device.hold.device())?.max(1);
        if group_size <= limit || kernel.is_rigid() {
            let idle = Mutex::new(vec![Launcher::new(object)]);
            return Ok(Compiled { name, shape, group_size, entry: entry.name, idle, program });
        }
        log::info(format_args!(
            "{name}: the driver allows groups of {limit}, not {group_size}; building a smaller shape"
        ));
        if is_main {
            // Only our own shapes are known to stay legal as they shrink.
            shape = kernel.fitted(on, limit);
        }
        group_size = kernel.group_size(entry, shape).min(1 << limit.ilog2());
    }
}

fn load_or_build(
    device: &DeviceState,
    name: &str,
    source: &Source,
    entry: &Entry,
) -> Result<(Arc<Program>, KernelObject)> {
    let (context, handle, started) = (device.hold.context(), device.hold.device(), Instant::now());
    let from_binary = |binary: &[u8]| Program::from_binary(context, handle, binary)?.build(&source.options);
    let with_object = |program: Program| program.kernel(entry.name).map(|object| (Arc::new(program), object));
    let cache = device
        .disk_cache()
        .map(|cache| (cache, Key::new(&device.capabilities, &source.text, &source.options)));

    if let Some(binary) = cache.as_ref().and_then(|(cache, key)| cache.load(key)) {
        match from_binary(&binary).and_then(with_object) {
            Ok(loaded) => {
                log::info(format_args!("{name}: loaded from the disk cache in {:.0?}", started.elapsed()));
                return Ok(loaded);
            }
            Err(error) => log::info(format_args!("{name}: the cached binary is of no use: {error}")),
        }
    }

    let mut program = Program::from_source(context, handle, &source.text)?.build(&source.options)?;
    let mut edited = None;
    if let Some(edit) = entry.edit {
        program = from_binary(edited.insert(edit(&program.binary()?)?))?;
    }
    let (program, object) = with_object(program)?;
    if let Some((cache, key)) = cache
        && DiskCache::is_worth_filling(&device.capabilities, &device.settings)
        && let Some(binary) = edited.or_else(|| program.binary().ok())
    {
        cache.store(&key, &binary);
    }
    log::info(format_args!("{name}: built from source in {:.0?}", started.elapsed()));
    Ok((program, object))
}
