//! `clblas info`: the devices, what the library does on each, and the settings in force.

use std::fmt::Display;

use anyhow::Result;
use clBLAS::cl::Report;
use clBLAS::device::Capabilities;
use clBLAS::engines::{self, ENGINES, Engine};
use clBLAS::kernel::Target;
use clBLAS::model::{Precision, Style};
use clBLAS::runtime::disk_cache::DiskCache;
use clBLAS::settings::{self, MEGABYTE, Settings};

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
    #[cfg(target_os = "linux")]
    for (name, value) in clblas_host_common::settings::Settings::read().variables() {
        println!("  {name}={value}");
    }
    println!("\nDisk cache\n  {}", cache::describe(&settings).unwrap_or_else(|error| format!("{error:#}")));

    let chosen = Device::open(wanted)?.id;
    for (index, (id, info)) in device::list()?.iter().enumerate() {
        if wanted.is_none() || *id == chosen {
            let mark = if wanted.is_none() && *id == chosen { " (this tool's default)" } else { "" };
            println!("\nDevice {index}: {}{mark}", info.name);
            print_hardware(info);
            print_pinning(info);
            print_choices(info, &settings, options);
        }
    }
    Ok(())
}

fn row(label: &str, value: impl Display) {
    println!("  {label:<14}{value}");
}

fn print_hardware(device: &Capabilities) {
    let Report { vendor, version, driver_version, compute_units, max_group_size, .. } = &**device;
    let [global, buffer] = [device.global_bytes, device.max_buffer_bytes].map(|bytes| bytes / MEGABYTE);
    row("driver", format!("{vendor} {driver_version}, {version}"));
    row("architecture", device.architecture.name);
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

fn print_pinning(device: &Capabilities) {
    let Some(variable) = device.pinning_variable else { return };
    if std::env::var(variable).is_ok_and(|value| value.starts_with('1')) {
        row("threads", format!("one on each core, because {variable} says so"));
    } else {
        row("threads", "not pinned, so short calls may share a core and take twice as long");
        row("", format!("set {variable}=1 if one process has the machine to itself"));
    }
}

fn print_choices(device: &Capabilities, settings: &Settings, options: &Options) {
    let in_force = kernels::shapes_in_force(device, settings);
    let why = match (settings.style, device.is_gpu) {
        (Some(_), _) => "CLBLAS_KERNEL_STYLE says so",
        (None, true) => "the device is a GPU",
        (None, false) => "the device is not a GPU",
    };
    row("kernel style", format!("{}, because {why}", in_force.style.name()));
    row("gemm engines", engine_choice(device, settings, in_force.style));
    row(
        "workspace",
        format!(
            "up to {} MB for each context",
            settings.workspace_within(device.global_bytes, device.is_gpu) / MEGABYTE
        ),
    );

    if !DiskCache::is_worth_filling(device, settings) {
        row("disk cache", "filled only by `clblas warm`, because the driver has a cache of its own");
    }

    let shapes: Vec<_> = kernels::used_on(device, in_force.style)
        .map(|variant| {
            let shape = variant.shape_among(&in_force, device);
            (variant, shape, shape != variant.shipped_shape(device, in_force.style))
        })
        .collect();
    let tuned = shapes.iter().filter(|(.., is_tuned)| *is_tuned).count();
    row("shapes", format!("{} as shipped, {tuned} from the tuning file", shapes.len() - tuned));
    for (variant, shape, is_tuned) in shapes.iter().filter(|(.., is_tuned)| options.shapes || *is_tuned) {
        println!("    {variant:<27}{shape}{}", if *is_tuned { " (tuned)" } else { "" });
    }
}

fn engine_choice(device: &Capabilities, settings: &Settings, style: Style) -> String {
    let on = Target { style, precision: Precision::Single, device };
    let obstacle = |engine: &dyn Engine| engine.obstacle(on, settings);
    let works = |engine: &&dyn Engine| {
        let is_used = |on| engine.kernels().iter().any(|kernel| kernel.on(on).is_used);
        obstacle(*engine).is_none() && (is_used(on) || is_used(Target { precision: Precision::Double, ..on }))
    };
    let working: Vec<_> = ENGINES.iter().copied().filter(works).collect();
    let names = working.iter().map(|engine| engine.name());
    let names: Vec<_> =
        names.filter(|name| working.iter().all(|other| other.supersedes() != Some(name))).collect();
    let absent = ENGINES
        .iter()
        .filter(|_| style == Style::Gpu)
        .filter_map(|engine| obstacle(*engine).map(|why| format!("; not {}, because {why}", engine.name())));
    let usual = format!(
        "{} for {} products; else {}{}",
        names[0],
        if style == Style::Cpu { "all but large" } else { "small and skinny" },
        names[1..].join(" or "),
        absent.collect::<String>()
    );
    match settings.engine.and_then(engines::named).map(|forced| (forced.name(), obstacle(forced))) {
        None => usual,
        Some((_, Some(why))) => format!("{usual} (CLBLAS_ENGINE has no effect: {why})"),
        Some((name, None)) => format!("{name} wherever it can run, because CLBLAS_ENGINE says so"),
    }
}
