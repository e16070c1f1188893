//! `clblas tune`: finds faster shapes for this device's kernels, and writes them to the tuning file.

mod climb;
mod entry;
mod file;
mod rates;
mod search;
mod trial;
mod workload;

use std::fmt::Arguments;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clBLAS::device::Rates;
use clBLAS::diag::log::Level;
use clBLAS::diag::profile::Profile;
use clBLAS::model::Precision;
use clBLAS::settings::{self, Settings};

use crate::device::Device;
use crate::kernels::{SharedName, Variant, Wanted, can_run, shapes_in_force};
use crate::library::{Library, Staged};
use crate::progress;
use climb::{Climb, Finding};
use file::TuningFile;
use trial::Trial;

/// With less time a search gets nowhere, so a short budget goes to the kernels that matter most.
const LEAST_SHARE: Duration = Duration::from_secs(15);
/// The rest of a kernel's share is for verifying what was found.
const SEARCHING: f64 = 0.75;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    wanted: Wanted,
    /// About how long to take in all
    #[arg(short, long, default_value_t = 1200, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// The file to start from and to update [default: CLBLAS_TUNING_FILE]
    #[arg(short, long)]
    file: Option<PathBuf>,
    /// Start from the file's shapes alone, even where the shipped ones are faster
    #[arg(long)]
    skip_shipped: bool,
    /// Only measure what floats, doubles and bytes cost, which decides when the residues engine is chosen
    #[arg(long)]
    rates: bool,
    /// Print every shape that is tried, with its times
    #[arg(short, long)]
    verbose: bool,
}

pub fn run(options: &Options, device: Option<&str>) -> Result<()> {
    let (started, budget) = (Instant::now(), Duration::from_secs(options.seconds.into()));
    let (device, usual) = (Device::open(device)?, settings::current());
    let path = options.file.as_ref().or(usual.tuning_file.as_ref());
    let path = path.context("there is no tuning file to write; name one with --file")?;
    let file = TuningFile::open(path)?;
    // Shapes that lose would only crowd the user's cache.
    let cache = tempfile::tempdir()?;
    let mut settings = Settings {
        tuning_file: Some(path.clone()),
        tuning_text: Some(file.read()?),
        cache_path: Some(cache.path().join("programs")),
        cache_is_requested: false,
        cache_limit: Settings::default().cache_limit,
        profile: Profile::Off,
        ..Settings::clone(&usual)
    };
    entry::check_updatable(&file.read()?)
        .map_err(anyhow::Error::msg)
        .with_context(|| format!("mend or move {} first", path.display()))?;
    let in_force = shapes_in_force(&device.info, &settings);
    let style = in_force.style;
    // Some shapes are expected to fail, and `--verbose` says why.
    settings.log = if settings.log == Level::Error { Level::Off } else { settings.log };

    let mut variants = options.wanted.on(&device.info, style, SharedName::TheKernel)?;
    let library = Library::ours(&device)?;
    let has_rates = options.rates
        || variants
            .iter()
            .any(|variant| variant.precision.is_double() && variant.kernel.name.starts_with("residues"));
    if has_rates {
        ensure!(
            can_run(&device.info, "residues", Precision::Double),
            "the residues engine cannot multiply doubles on {}",
            device.info.name
        );
        let rates = rates::measure(&device, &library, &settings)?;
        let text = entry::update_rates(&file.read()?, (&device.info.name, style), rates)
            .map_err(anyhow::Error::msg)?;
        file.write(&text)?;
        settings.tuning_text = Some(text);
        let Rates { floats, doubles, bytes, memory } = rates;
        println!("Saved these rates in {}:", path.display());
        println!(
            "floats {floats:.1} GFLOP/s, doubles {doubles:.1} GFLOP/s, bytes {bytes:.1} GOP/s, memory {memory:.1} GB/s"
        );
    }
    variants.retain(|variant| !options.rates && workload::urgency(*variant, style).is_some());
    if variants.is_empty() {
        ensure!(has_rates, "these kernels have only one shape");
        return Ok(());
    }
    variants.sort_by_key(|variant| (workload::urgency(*variant, style), variant.precision));

    println!("Tuning {} for about {} s", device.info.name, options.seconds);
    println!("{:<27}{:>6}{:>12}{:>12}{:>8}  shape", "kernel", "tried", "before us", "after us", "gain");
    let bar = progress::bar(budget.as_millis() as u64);
    let (mut improved, mut failed) = (0, 0);
    for (index, &variant) in variants.iter().enumerate() {
        let left = budget.saturating_sub(started.elapsed());
        if index > 0 && left < LEAST_SHARE / 3 {
            let unreached: Vec<_> = variants[index..].iter().map(Variant::to_string).collect();
            bar.suspend(|| println!("No time was left for {}", unreached.join(" ")));
            break;
        }
        let share = (left / (variants.len() - index) as u32).max(LEAST_SHARE).min(left);
        let note = |message: Arguments| {
            bar.set_position(started.elapsed().as_millis() as u64);
            bar.set_message(format!("{variant}: {message}"));
            if options.verbose {
                bar.suspend(|| println!("  {variant}: {message}"));
            }
        };
        let [old, shipped] =
            [variant.shape_among(&in_force, &device.info), variant.shipped_shape(&device.info, style)];
        let starts = if old == shipped || options.skip_shipped { &[old][..] } else { &[old, shipped] };
        let trial = Trial { device: &device, library: &library, style, variant, settings: &settings };
        let deadline = Instant::now() + share.mul_f64(SEARCHING);
        let finding = trial.calls(shipped).or_else(|_| trial.calls(old)).and_then(|calls| {
            note(format_args!(
                "timing {}",
                calls.iter().map(|(call, _)| format!("{call} ")).collect::<String>()
            ));
            let staged = calls.iter().map(|(call, inputs)| Ok((call, Staged::new(&library, call, inputs)?)));
            Climb { trial: &trial, calls: &staged.collect::<Result<Vec<_>>>()?, note: &note }
                .run(starts, deadline)
        });
        bar.suspend(|| println!("{variant:<27}{}", describe(&finding)));
        failed += usize::from(finding.is_err());
        if let Ok(Finding { winner: Some(shape), .. }) = finding {
            // Saved at once, so that a run that is cut short keeps what it has. The file is read
            // again because another device may be being tuned into it.
            let text = trial.put(&file.read()?, shape)?;
            file.write(&text)?;
            settings.tuning_text = Some(text);
            improved += 1;
        }
    }
    bar.finish_and_clear();

    match improved {
        0 => println!("Nothing was faster beyond noise; the shapes in {} are unchanged", path.display()),
        _ => println!("Saved {improved} shapes in {}", path.display()),
    }
    ensure!(failed == 0, "{failed} kernels could not be tuned");
    Ok(())
}

fn describe(finding: &Result<Finding>) -> String {
    match finding {
        Ok(Finding { winner, before, after, tried }) => {
            let shape = winner.map_or("unchanged".into(), |shape| shape.to_string());
            format!("{tried:6}{:12.1}{:12.1}{:7.2}x  {shape}", before * 1e6, after * 1e6, before / after)
        }
        Err(error) => format!("{error:#}"),
    }
}
