//! Choosing kernels by name and precision, for the subcommands that build them.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use clBLAS::cl::DeviceInfo;
use clBLAS::kernel::Kernel;
use clBLAS::model::{Precision, Style};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::selection::parse_precision;

#[derive(clap::Args)]
pub struct Wanted {
    /// [default: all that the device uses]
    #[arg(value_name = "KERNEL", value_parser = kernel_parser())]
    kernels: Vec<Kernel>,
    /// Only these precisions, of s, d, c, z and h
    #[arg(short, long, value_delimiter = ',', value_parser = parse_precision)]
    precision: Vec<Precision>,
}

fn kernel_parser() -> impl TypedValueParser<Value = Kernel> {
    PossibleValuesParser::new(Kernel::ALL.map(Kernel::name))
        .try_map(|name| Kernel::ALL.into_iter().find(|kernel| kernel.name() == name).ok_or("no such kernel"))
}

/// A kernel in one precision. It prints as the log and the profile name it.
#[derive(Clone, Copy)]
pub struct Variant {
    pub kernel: Kernel,
    pub precision: Precision,
}

impl std::fmt::Display for Variant {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{}.{}", self.kernel.name(), self.precision.letter()))
    }
}

/// Everything that calls on this device can come to build.
pub fn used_on(device: &DeviceInfo, style: Style) -> impl Iterator<Item = Variant> {
    let of_precision = |precision| Kernel::ALL.map(|kernel| Variant { kernel, precision });
    let all = Precision::ALL.into_iter().flat_map(of_precision);
    all.filter(move |variant| variant.kernel.is_used(style, variant.precision, device))
}

impl Wanted {
    pub fn in_precisions(precisions: impl Iterator<Item = Precision>) -> Self {
        Self { kernels: Vec::new(), precision: BTreeSet::from_iter(precisions).into_iter().collect() }
    }

    /// The command line that asks for the same.
    pub fn arguments(&self) -> impl Iterator<Item = String> {
        let precisions = self.precision.iter().map(|precision| format!("--precision={}", precision.letter()));
        self.kernels.iter().map(|kernel| kernel.name().into()).chain(precisions)
    }

    pub fn on(&self, device: &DeviceInfo, style: Style) -> Result<Vec<Variant>> {
        let is_wanted = |variant: &Variant| {
            (self.kernels.is_empty() || self.kernels.contains(&variant.kernel))
                && (self.precision.is_empty() || self.precision.contains(&variant.precision))
        };
        let variants: Vec<_> = used_on(device, style).filter(is_wanted).collect();
        ensure!(
            !variants.is_empty(),
            "{} uses no such kernel; `clblas info --shapes` lists those it does",
            device.name
        );
        Ok(variants)
    }
}
