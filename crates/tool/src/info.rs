//! `clblas info`: the devices, what the library does on each, and the settings in force.

use std::fmt::Display;

use anyhow::Result;
use clBLAS::cl::DeviceInfo;
use clBLAS::diag::settings::{self, MEGABYTE, Settings};
use clBLAS::kernel::{Catalogue, engines};
use clBLAS::model::{Engine, Precision, Style};
use clBLAS::runtime::disk_cache::DiskCache;

use crate::device::{self, Device};
use crate::{cache, kernels};

#[derive(clap::Args)]
pub struct Options {
    /// List each kernel with the shape that it is built in
    #[arg(long)]
    shapes: bool,
}

pub fn run(options: &Options, wanted: Option<&str>) -> Result<()> {
    let settings = settings::current();
    println!("clblas-rs {}\n\nSettings", env!("CARGO_PKG_VERSION"));
    for (name, value) in settings.variables() {
        println!("  {name}={value}");
    }
    println!("\nDisk cache\n  {}", cache::describe(&settings).unwrap_or_else(|error| format!("{error:#}")));

    let chosen = Device::open(wanted)?.id;
    for (index, (id, info)) in device::list()?.iter().enumerate() {
        if wanted.is_none() || *id == chosen {
            let mark = if wanted.is_none() && *id == chosen { " (this tool's default)" } else { "" };
            println!("\nDevice {index}: {}{mark}", info.name);
            print_hardware(info);
            print_choices(info, &settings, options);
        }
    }
    Ok(())
}

fn row(label: &str, value: impl Display) {
    println!("  {label:<14}{value}");
}

fn print_hardware(device: &DeviceInfo) {
    let DeviceInfo { vendor, version, driver_version, compute_units, max_group_size, .. } = device;
    let [global, buffer] = [device.global_bytes, device.max_buffer_bytes].map(|bytes| bytes / MEGABYTE);
    row("driver", format!("{vendor} {driver_version}, {version}"));
    row("compute", format!("{compute_units} units, groups of up to {max_group_size} work-items"));
    row(
        "memory",
        format!("{global} MB, buffers of up to {buffer} MB, {} KB local", device.local_bytes >> 10),
    );
    row(
        "doubles",
        if device.has_doubles { "yes" } else { "no: D and Z routines return clblasInvalidDevice" },
    );
}

fn print_choices(device: &DeviceInfo, settings: &Settings, options: &Options) {
    let catalogue = Catalogue::new(device, settings);
    let why = match (settings.style, device.is_gpu) {
        (Some(_), _) => "CLBLAS_KERNEL_STYLE says so",
        (None, true) => "the device is a GPU",
        (None, false) => "the device is not a GPU",
    };
    row("kernel style", format!("{}, because {why}", catalogue.style.name()));
    row("gemm engines", engine_choice(device, settings, catalogue.style));
    row("workspace", format!("up to {} MB for each context", settings.workspace_on(device) / MEGABYTE));

    if !DiskCache::is_worth_filling(device, settings) {
        row("disk cache", "filled only by `clblas warm`, because the driver has a cache of its own");
    }

    let shipped = Catalogue::shipped(device, catalogue.style);
    let shapes: Vec<_> = kernels::used_on(device, catalogue.style)
        .map(|variant| {
            let shape = catalogue.shape(variant.kernel, variant.precision);
            (variant, shape, shape != shipped.shape(variant.kernel, variant.precision))
        })
        .collect();
    let tuned = shapes.iter().filter(|(.., is_tuned)| *is_tuned).count();
    row("shapes", format!("{} as shipped, {tuned} from the tuning file", shapes.len() - tuned));
    for (variant, shape, is_tuned) in shapes.iter().filter(|(.., is_tuned)| options.shapes || *is_tuned) {
        println!("    {variant:<27}{shape}{}", if *is_tuned { " (tuned)" } else { "" });
    }
}

fn engine_choice(device: &DeviceInfo, settings: &Settings, style: Style) -> String {
    let has_tensor_engine = engines(device, Precision::Single).contains(&Engine::Tensor);
    let no_tensor_engine = match (has_tensor_engine, settings.tensor_cores) {
        (true, true) => None,
        (true, false) => Some("CLBLAS_TENSOR_CORES is 0"),
        (false, _) => Some("the tensor engine needs an NVIDIA GPU of compute capability 9.0"),
    };
    let (large, why) = match (style, no_tensor_engine) {
        (Style::Cpu, _) => (Engine::Vector, "the style is cpu"),
        (Style::Gpu, Some(why)) => (Engine::Portable, why),
        (Style::Gpu, None) => (Engine::Tensor, "the GPU has compute capability 9.0"),
    };
    let usual = format!("direct for small and skinny products; else {}, because {why}", large.name());
    match (settings.engine, no_tensor_engine) {
        (None, _) => usual,
        (Some(Engine::Tensor), Some(why)) => format!("{usual} (CLBLAS_ENGINE has no effect: {why})"),
        (Some(forced), _) => format!("{} wherever it can run, because CLBLAS_ENGINE says so", forced.name()),
    }
}
