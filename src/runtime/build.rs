//! From a kernel's source, or its binary in the disk cache, to something that can be launched.

use std::ffi::CStr;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::argument::Launcher;
use super::device::DeviceState;
use super::disk_cache::{DiskCache, Key};
use crate::cl::{KernelObject, Program};
use crate::diag::log;
use crate::error::{Error, Result};
use crate::kernel::{Catalogue, Kernel, Shape, Source, Stage, enable_wgmma};
use crate::model::{Engine, Precision};

/// A built program.
pub struct Compiled {
    /// Such as `portable.s` or `portable_pack.s`.
    pub name: String,
    /// The catalogue's, unless the kernel's own limit on groups forced a smaller one.
    pub shape: Shape,
    pub group_size: usize,
    entry: &'static CStr,
    /// Arguments are not thread-safe, so each launch takes an object out for itself.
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

/// `built` is a program that already holds the kernel, if there is one.
pub fn compile(
    device: &DeviceState,
    kernel: Kernel,
    stage: Stage,
    precision: Precision,
    mut shape: Shape,
    built: Option<&Compiled>,
) -> Result<Compiled> {
    let name = format!(
        "{}{}.{}",
        kernel.name(),
        if stage == Stage::Pack { "_pack" } else { "" },
        precision.letter()
    );
    let style = kernel.style_in(device.catalogue.style);
    let mut group_size = kernel.group_size(stage, shape, style, precision);
    loop {
        let source = Source::new(kernel, stage, precision, style, shape, group_size, &device.info);
        let loaded = match built {
            Some(Compiled { program, .. }) => {
                program.kernel(source.entry).map(|object| (program.clone(), object))
            }
            None => {
                load_or_build(device, &name, &source).map(|(program, object)| (Arc::new(program), object))
            }
        };
        let (program, object) = loaded.map_err(|error| {
            let (info, options) = (&device.info, &source.options);
            let what = format!(
                "kernel {name} did not build for {} (driver {}) with options `{options}`",
                info.name, info.driver_version
            );
            Error::new(error.status(), format!("{what}: {error}"))
        })?;

        // NVIDIA's driver reports 256 for every kernel. A tensor engine proves itself by launching.
        let limit = object.max_group_size(device.hold.device())?.max(1);
        if group_size <= limit || kernel.engine() == Some(Engine::Tensor) {
            return Ok(Compiled {
                name,
                shape,
                group_size,
                entry: source.entry,
                idle: Mutex::new(vec![Launcher::new(object)]),
                program,
            });
        }
        log::info(format_args!(
            "{name}: the driver allows groups of {limit}, not {group_size}; building a smaller shape"
        ));
        if stage == Stage::Main {
            // Only our own shapes are known to stay legal as they shrink.
            shape = Catalogue::fitted(kernel, style, precision, limit, &device.info);
        }
        group_size = kernel.group_size(stage, shape, style, precision).min(1 << limit.ilog2());
    }
}

fn load_or_build(device: &DeviceState, name: &str, source: &Source) -> Result<(Program, KernelObject)> {
    let (context, handle, started) = (device.hold.context(), device.hold.device(), Instant::now());
    let from_binary = |binary: &[u8]| Program::from_binary(context, handle, binary)?.build(&source.options);
    let with_object = |program: Program| program.kernel(source.entry).map(|object| (program, object));
    let cache =
        device.disk_cache().map(|cache| (cache, Key::new(&device.info, &source.text, &source.options)));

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
    if source.uses_wgmma {
        program = from_binary(edited.insert(enable_wgmma(&program.binary()?)?))?;
    }
    let (program, object) = with_object(program)?;
    if let Some((cache, key)) = cache
        && DiskCache::is_worth_filling(&device.info, &device.settings)
        && let Some(binary) = edited.or_else(|| program.binary().ok())
    {
        cache.store(&key, &binary);
    }
    log::info(format_args!("{name}: built from source in {:.0?}", started.elapsed()));
    Ok((program, object))
}
