//! Choosing kernels by name, routine and precision, for the subcommands that build them.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use clBLAS::cl::Queue;
use clBLAS::device::Capabilities;
use clBLAS::kernel::{Description, Kernel, Shape, Shapes, Target};
use clBLAS::model::{Precision, Style};
use clBLAS::ops::kernels;
use clBLAS::settings::Settings;
use clBLAS::{engines, runtime};

use crate::call::Call;
use crate::routine_kernels::may_launch;
use crate::selection::{functions, parse_precision};
use crate::typed;

#[derive(clap::Args)]
pub struct Wanted {
    /// Routines (sgemm, gemm, level2, solvers), or kernels (matvec, or matvec.s for one precision) as `clblas info
    /// --shapes` lists them [default: all kernels that the device uses]
    #[arg(value_name = "WHAT", value_parser = parse_names)]
    names: Vec<NameList>,
    /// Only these precisions, of s, d, c, z and h
    #[arg(short, long, value_delimiter = ',', value_parser = parse_precision)]
    precision: Vec<Precision>,
}

#[derive(Clone)]
struct NameList(Vec<Name>);

/// A word that stands for a kernel, for routines, or like `trsm` for both.
#[derive(Clone)]
struct Name {
    text: String,
    /// In one precision or in all.
    kernel: Option<(&'static Kernel, Option<Precision>)>,
    routines: Vec<Call>,
}

/// What a name means if a kernel and a routine both have it.
#[derive(Clone, Copy, PartialEq)]
pub enum SharedName {
    TheKernel,
    AllOfTheRoutine,
}

impl Name {
    fn parse(text: &str) -> Result<Self> {
        let (stem, letter) = text.split_once('.').map_or((text, None), |(stem, letter)| (stem, Some(letter)));
        let precision = letter.map(parse_precision).transpose()?;
        let (kernel, mut routines) =
            match (typed::choose(stem, kernels(), |kernel| kernel.name), functions(stem)) {
                (Err(error), routines) if routines.is_empty() => {
                    bail!("{error}; nor is it a routine, such as sgemm, gemm or level3")
                }
                (kernel, routines) => (kernel.ok(), routines),
            };
        // `trsm.s` is how the log and the profile name the kernel.
        routines.retain(|call| {
            precision.is_none_or(|precision| kernel.is_none() && call.precision() == precision)
        });
        Ok(Self { text: text.into(), kernel: kernel.map(|kernel| (kernel, precision)), routines })
    }

    fn includes(&self, variant: Variant, shared: SharedName, allows: impl Fn(Precision) -> bool) -> bool {
        let is_it = |(kernel, precision): (_, Option<_>)| {
            kernel == variant.kernel && precision.is_none_or(|precision| precision == variant.precision)
        };
        let launches_it = |call: &Call| allows(call.precision()) && may_launch(call, variant);
        let means_routines = self.kernel.is_none() || shared == SharedName::AllOfTheRoutine;
        (self.kernel.is_some_and(is_it) && allows(variant.precision))
            || (means_routines && self.routines.iter().any(launches_it))
    }
}

fn parse_names(list: &str) -> Result<NameList> {
    let names = typed::items(list, ',').into_iter().map(Name::parse).collect::<Result<Vec<_>>>()?;
    ensure!(!names.is_empty(), "the name is empty");
    Ok(NameList(names))
}

/// A kernel in one precision. It prints as the log and the profile name it.
#[derive(Clone, Copy)]
pub struct Variant {
    pub kernel: &'static Kernel,
    pub precision: Precision,
}

impl Variant {
    pub fn target(self, device: &Capabilities, style: Style) -> Target<'_> {
        Target { style, precision: self.precision, device }
    }

    pub fn describe(self, device: &Capabilities, style: Style) -> Description {
        self.kernel.on(self.target(device, style))
    }

    pub fn shipped_shape(self, device: &Capabilities, style: Style) -> Shape {
        self.describe(device, style).fitted(self.target(device, style), device.max_group_size)
    }

    pub fn shape_among(self, shapes: &Shapes, device: &Capabilities) -> Shape {
        shapes.of(self.kernel, self.target(device, shapes.style))
    }

    /// Builds it without running it, which fills the disk cache.
    pub fn build(self, queue: Queue, shape: Shape) -> clBLAS::error::Result<()> {
        runtime::warm(kernels(), queue, (self.kernel, self.precision), shape)
    }
}

pub fn shapes_in_force(device: &Capabilities, settings: &Settings) -> Shapes {
    Shapes::new(kernels(), device, settings)
}

/// Whether the device has what the engine of this name needs, whatever the settings say.
pub fn can_run(device: &Capabilities, engine: &str, precision: Precision) -> bool {
    let on = Target { style: device.own_style(), precision, device };
    device.computes_in(precision)
        && engines::named(engine).is_some_and(|engine| engine.obstacle(on, &Settings::default()).is_none())
}

/// Whether both splits of floats can run on the plain tile. The guard needs doubles and large work-groups.
pub fn runs_plain_tile(device: &Capabilities, precision: Precision) -> bool {
    matches!(precision, Precision::Single | Precision::ComplexSingle)
        && device.computes_in(Precision::Double)
        && device.max_group_size >= 512
}

impl std::fmt::Display for Variant {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{}.{}", self.kernel.name, self.precision.letter()))
    }
}

/// Everything that calls on this device can come to build.
pub fn used_on(device: &Capabilities, style: Style) -> impl Iterator<Item = Variant> {
    let of_precision = |precision| kernels().iter().map(move |kernel| Variant { kernel, precision });
    let all = Precision::ALL.into_iter().flat_map(of_precision);
    all.filter(move |variant| variant.describe(device, style).is_used)
}

impl Wanted {
    /// The kernels that the routines of these calls may launch.
    pub fn by(calls: &[Call]) -> Self {
        let functions: BTreeMap<_, _> =
            calls.iter().map(|call| (call.function.name(), call.clone())).collect();
        let names =
            functions.into_iter().map(|(text, call)| Name { text, kernel: None, routines: vec![call] });
        Self { names: vec![NameList(names.collect())], precision: Vec::new() }
    }

    fn named(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().flat_map(|list| &list.0)
    }

    /// The command line that asks for the same.
    pub fn command_line(&self) -> impl Iterator<Item = String> {
        let precisions = self.precision.iter().map(|precision| format!("--precision={}", precision.letter()));
        self.named().map(|name| name.text.clone()).chain(precisions)
    }

    pub fn on(&self, device: &Capabilities, style: Style, shared: SharedName) -> Result<Vec<Variant>> {
        let allows = |precision| self.precision.is_empty() || self.precision.contains(&precision);
        let is_wanted = |&variant: &Variant| match shared {
            _ if !self.names.is_empty() => self.named().any(|name| name.includes(variant, shared, allows)),
            _ if allows(variant.precision) => true,
            SharedName::TheKernel => false,
            SharedName::AllOfTheRoutine => {
                Call::of_every_function().any(|call| allows(call.precision()) && may_launch(&call, variant))
            }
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
