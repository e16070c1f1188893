//! `clblas cache`: shows and clears the disk cache.

use anyhow::{Context, Result};
use clBLAS::runtime::disk_cache::DiskCache;
use clBLAS::settings::{self, MEGABYTE, Settings};

#[derive(clap::Args)]
pub struct Options {
    /// Remove every program. Other files in the folder stay
    #[arg(long)]
    clear: bool,
}

const OFF: &str = "off, for lack of a CLBLAS_CACHE_PATH or a CLBLAS_CACHE_MB";

pub fn run(options: &Options) -> Result<()> {
    let settings = settings::current();
    if options.clear {
        open(&settings)?.clear().context("cannot clear the disk cache")?;
    }
    println!("{}", describe(&settings)?);
    Ok(())
}

pub fn open(settings: &Settings) -> Result<DiskCache> {
    try_open(settings)?.with_context(|| format!("the disk cache is {OFF}"))
}

fn try_open(settings: &Settings) -> Result<Option<DiskCache>> {
    DiskCache::try_open(settings).context("the disk cache cannot be used")
}

pub fn describe(settings: &Settings) -> Result<String> {
    let (Some(cache), Some(path)) = (try_open(settings)?, &settings.cache_path) else {
        return Ok(OFF.into());
    };
    let usage = cache.usage().with_context(|| format!("cannot list {}", path.display()))?;
    let (used, limit) = (usage.bytes as f64 / MEGABYTE as f64, settings.cache_limit / MEGABYTE);
    Ok(format!("{}: {} programs, {used:.1} of {limit} MB", path.display(), usage.programs))
}
