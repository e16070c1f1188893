//! `clblas warm`: builds kernels now, so that no program has to wait for them later.

use anyhow::{Result, ensure};
use clBLAS::diag::settings::{self, Settings};
use clBLAS::kernel::Catalogue;
use clBLAS::model::Engine;
use clBLAS::runtime;

use crate::device::Device;
use crate::kernels::{Variant, Wanted};
use crate::library::Library;
use crate::parallel::{host_threads, on_libraries};
use crate::{cache, progress};

pub fn run(wanted: &Wanted, device: Option<&str>) -> Result<()> {
    let (device, settings) = (Device::open(device)?, settings::current());
    let cache = cache::open(&settings)?;
    settings::replace(Settings { cache_is_requested: true, ..Settings::clone(&settings) });
    let catalogue = Catalogue::new(&device.info, &settings);
    let mut variants = wanted.on(&device.info, catalogue.style)?;
    variants.retain(|variant| settings.tensor_cores || variant.kernel.engine() != Some(Engine::Tensor));

    let bar = progress::bar(variants.len() as u64);
    let build = |library: &Library, variant: &Variant| {
        let Variant { kernel, precision } = *variant;
        bar.set_message(variant.to_string());
        let built = runtime::warm(library.queue(), kernel, precision, catalogue.shape(kernel, precision));
        bar.inc(1);
        built.inspect_err(|error| bar.suspend(|| eprintln!("{error}"))).is_ok()
    };
    let built = on_libraries(host_threads(), || Library::ours(&device), &variants, build)?;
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
