//! From a kernel's source, or its binary in the disk cache, to something that can be launched.

use std::ffi::CStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Instant;

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use super::binding::Launcher;
use super::disk_cache::{DiskCache, Key};
use crate::cl::{ContextHold, KernelObject, Program};
use crate::device::Capabilities;
use crate::diag::log;
use crate::error::{Error, Result};
use crate::kernel::{Description, Entry, Kernel, Shape, Source, Target};
use crate::model::{Precision, Style};
use crate::settings::Settings;

/// Held for a build on a driver that needs them apart, whatever its context.
static BUILDING: Mutex<()> = Mutex::new(());

/// How a program has fared in its proof. In the disk cache it is the byte before the binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Open,
    Right,
    Wrong,
}

/// All that decides what a kernel's programs are.
pub struct Recipe {
    pub kernel: &'static Kernel,
    pub precision: Precision,
    /// Whether it makes floats of halves.
    pub has_float_output: bool,
    pub description: Description,
    /// The one in force. Choices rest on it, though a build may yet have to shrink it.
    pub shape: Shape,
    /// Whether it does without the PTX that the device is said to take.
    pub is_plain: bool,
}

/// What several entries may share.
struct Loaded {
    program: Program,
    key: Option<Key>,
    verdict: AtomicU8,
}

/// A built program.
pub struct Compiled {
    /// Such as `portable.s` or `portable_pack.s`.
    pub name: String,
    /// The one in force, unless the kernel's own limit on groups forced a smaller one.
    pub shape: Shape,
    pub group_size: usize,
    /// Whether it does without the PTX that the device is said to take, so that its groups cannot cooperate.
    pub is_plain: bool,
    pub(super) kernel: &'static Kernel,
    precision: Precision,
    pub(super) entry: &'static CStr,
    /// Parameters are not thread-safe, so each launch takes an object out for itself.
    idle: Mutex<Vec<Launcher>>,
    loaded: Arc<Loaded>,
}

impl Compiled {
    /// The elements in the strip that a group's rows of work-items hold.
    pub fn strip(&self) -> usize {
        self.shape.tile_rows() / self.precision.parts()
    }

    pub(super) fn with_launcher<T>(&self, launch: impl FnOnce(&mut Launcher) -> Result<T>) -> Result<T> {
        let idle = self.idle.lock().pop();
        let mut launcher =
            idle.map_or_else(|| self.loaded.program.kernel(self.entry).map(Launcher::new), Ok)?;
        let outcome = launch(&mut launcher);
        self.idle.lock().push(launcher);
        outcome
    }

    pub(super) fn verdict(&self) -> Verdict {
        let byte = self.loaded.verdict.load(Relaxed);
        [Verdict::Right, Verdict::Wrong]
            .into_iter()
            .find(|verdict| *verdict as u8 == byte)
            .unwrap_or(Verdict::Open)
    }

    pub(super) fn keep_verdict(&self, builder: &Builder, verdict: Verdict) {
        if self.loaded.verdict.swap(verdict as u8, Relaxed) != verdict as u8
            && let Some((cache, key)) = builder.disk_cache().zip(self.loaded.key)
            && let Some([_, binary @ ..]) = cache.load(&key).as_deref()
        {
            cache.store(&key, &[&[verdict as u8], binary].concat());
        }
    }
}

/// Builds programs for one device in one context.
pub struct Builder {
    pub capabilities: Capabilities,
    without_ptx: Capabilities,
    pub settings: Arc<Settings>,
    style: Style,
    disk_cache: OnceCell<Option<DiskCache>>,
    pub hold: ContextHold,
}

impl Builder {
    pub fn new(hold: ContextHold, capabilities: Capabilities, settings: Arc<Settings>, style: Style) -> Self {
        let without_ptx = capabilities.without_ptx();
        Self { capabilities, without_ptx, settings, style, disk_cache: OnceCell::new(), hold }
    }

    pub fn target(&self, precision: Precision, is_plain: bool) -> Target<'_> {
        Target {
            style: self.style,
            precision,
            device: if is_plain { &self.without_ptx } else { &self.capabilities },
        }
    }

    fn disk_cache(&self) -> Option<&DiskCache> {
        self.disk_cache.get_or_init(|| DiskCache::open(&self.settings)).as_ref()
    }

    /// A preparation takes the shape of the built `main` entry.
    pub fn compile(&self, recipe: &Recipe, entry: &Entry, main: Option<&Compiled>) -> Result<Compiled> {
        let (kernel, on) = (&recipe.description, self.target(recipe.precision, recipe.is_plain));
        let is_main = std::ptr::eq(entry, &kernel.main);
        let suffix = if is_main { String::new() } else { format!("_{}", entry.name.to_string_lossy()) };
        let output = if recipe.has_float_output { "s" } else { "" };
        let name = format!("{}{suffix}.{}{output}", recipe.kernel.name, recipe.precision.letter());
        let mut shape = main.map_or(recipe.shape, |main| main.shape);
        let mut group_size = kernel.group_size(entry, shape);
        loop {
            let source = Source::new(kernel, entry, shape, group_size, on);
            let loaded = match main.filter(|_| entry.sources == kernel.main.sources) {
                Some(main) => {
                    main.loaded.program.kernel(entry.name).map(|object| (main.loaded.clone(), object))
                }
                None => self.load_or_build(&name, &source, entry),
            };
            let (loaded, object) = loaded.map_err(|error| {
                let (device, driver, options) = (&on.device.name, &on.device.driver_version, &source.options);
                let what = format!(
                    "kernel {name} did not build for {device} (driver {driver}) with options `{options}`"
                );
                Error::new(error.cause(), format!("{what}: {error}"))
            })?;

            // NVIDIA's driver reports 256 for every kernel, so one that cannot shrink gets its chance to launch.
            let limit = object.max_group_size(self.hold.device())?.max(1);
            if group_size <= limit || kernel.is_rigid() {
                let idle = Mutex::new(vec![Launcher::new(object)]);
                let Recipe { kernel, precision, is_plain, .. } = *recipe;
                return Ok(Compiled {
                    name,
                    shape,
                    group_size,
                    is_plain,
                    kernel,
                    precision,
                    entry: entry.name,
                    idle,
                    loaded,
                });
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
        &self,
        name: &str,
        source: &Source,
        entry: &Entry,
    ) -> Result<(Arc<Loaded>, KernelObject)> {
        let (context, handle, started) = (self.hold.context(), self.hold.device(), Instant::now());
        let build = |program: Program| {
            let _turn = self.capabilities.needs_builds_apart.then(|| BUILDING.lock());
            program.build(&source.options)
        };
        let from_binary = |binary: &[u8]| build(Program::from_binary(context, handle, binary)?);
        let cache = self
            .disk_cache()
            .map(|cache| (cache, Key::new(&self.capabilities, &source.text, &source.options)));
        let with_object = |program: Program, verdict: u8| {
            let (object, key) = (program.kernel(entry.name)?, cache.map(|(_, key)| key));
            Ok((Arc::new(Loaded { program, key, verdict: verdict.into() }), object))
        };

        if let Some([verdict, binary @ ..]) = cache.and_then(|(cache, key)| cache.load(&key)).as_deref() {
            match from_binary(binary).and_then(|program| with_object(program, *verdict)) {
                Ok(loaded) => {
                    log::info(format_args!(
                        "{name}: loaded from the disk cache in {:.2?}",
                        started.elapsed()
                    ));
                    return Ok(loaded);
                }
                Err(error) => log::info(format_args!("{name}: the cached binary is of no use: {error}")),
            }
        }

        let mut program = build(Program::from_source(context, handle, &source.text)?)?;
        let mut edited = None;
        if let Some(edit) = entry.edit {
            program = from_binary(edited.insert(edit(&program.binary()?)?))?;
        }
        let (loaded, object) = with_object(program, Verdict::Open as u8)?;
        if let Some((cache, key)) = cache
            && DiskCache::is_worth_filling(&self.capabilities, &self.settings)
        {
            match edited.map_or_else(|| loaded.program.binary(), Ok) {
                Ok(binary) => cache.store(&key, &[&[Verdict::Open as u8], &binary[..]].concat()),
                Err(error) if loaded.program.is_lost() => {
                    // Releasing a kernel takes its program's lock.
                    std::mem::forget(object);
                    return Err(error);
                }
                Err(_) => {}
            }
        }
        log::info(format_args!("{name}: built from source in {:.2?}", started.elapsed()));
        Ok((loaded, object))
    }
}
