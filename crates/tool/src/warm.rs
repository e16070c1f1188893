//! `clblas warm`: builds kernels now, so that no program has to wait for them later.

use anyhow::{Result, ensure};
use clBLAS::engines;
use clBLAS::settings::{self, Settings};

use crate::call::Call;
use crate::device::Device;
use crate::kernels::{SharedName, Variant, Wanted, shapes_in_force};
use crate::library::Library;
use crate::parallel::{host_threads, in_processes, on_libraries};
use crate::{cache, progress};

/// With fewer kernels each, processes take longer to start than they save.
const LEAST_KERNELS_PER_PROCESS: usize = 4;
const MANY_ROUTINES: usize = 10;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    wanted: Wanted,
    /// Build only one of so many shares of the kernels
    #[arg(long, hide = true, num_args = 2, value_names = ["INDEX", "COUNT"])]
    share: Option<Vec<usize>>,
}

/// Builds what many routines need. A few are quicker to build their own kernels as they go.
pub fn ahead_of(device: &Device, routines: &[Call]) {
    if routines.len() >= MANY_ROUTINES {
        ahead(device, &Wanted::by(routines));
    }
}

/// Where a process builds one program at a time, fills the caches from a process on each core.
fn ahead(device: &Device, wanted: &Wanted) {
    let style = shapes_in_force(&device.info, &settings::current()).style;
    let kernels =
        wanted.on(&device.info, style, SharedName::AllOfTheRoutine).map_or(0, |variants| variants.len());
    let count = host_threads().min(kernels / LEAST_KERNELS_PER_PROCESS);
    if !device.info.builds_side_by_side() && count > 1 {
        let share = |index: usize| ["warm".into(), "--share".into(), index.to_string(), count.to_string()];
        in_processes(
            device,
            (0..count).map(|index| share(index).into_iter().chain(wanted.command_line()).collect()),
        );
    }
}

pub fn run(Options { wanted, share }: &Options, device: Option<&str>) -> Result<()> {
    let (device, settings) = (Device::open(device)?, settings::current());
    let cache = cache::open(&settings)?;
    settings::replace(Settings { cache_is_requested: true, ..Settings::clone(&settings) });
    let shapes = shapes_in_force(&device.info, &settings);
    let mut variants = wanted.on(&device.info, shapes.style, SharedName::AllOfTheRoutine)?;
    variants.retain(|variant| {
        let on = variant.target(&device.info, shapes.style);
        engines::owner(variant.kernel).is_none_or(|engine| engine.obstacle(on, &settings).is_none())
    });

    match share.as_deref() {
        Some(&[index, count]) => variants = variants.into_iter().skip(index).step_by(count.max(1)).collect(),
        _ => ahead(&device, wanted),
    }

    let threads =
        if device.info.builds_side_by_side() && device.info.takes_threads { host_threads() } else { 1 };
    let bar = progress::bar(variants.len() as u64);
    let build = |library: &Library, variant: &Variant| {
        bar.set_message(variant.to_string());
        let built = variant.build(library.queue(), variant.shape_among(&shapes, &device.info));
        bar.inc(1);
        built.inspect_err(|error| bar.suspend(|| eprintln!("{error}"))).is_ok()
    };
    let built = on_libraries(threads, || Library::ours(&device), &variants, build)?;
    bar.finish_and_clear();

    let failures = built.iter().filter(|&&is_built| !is_built).count();
    println!("{} kernels are ready for {}", built.len() - failures, device.info.name);
    println!("{}", cache::describe(&settings)?);
    ensure!(failures == 0, "{failures} kernels did not build");
    ensure!(
        cache.usage()?.programs >= built.len(),
        "the disk cache did not take them all; CLBLAS_LOG=info says why"
    );
    Ok(())
}
