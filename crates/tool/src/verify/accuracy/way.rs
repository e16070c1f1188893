//! The ways in which a device can be made to form products.

use anyhow::{Error, Result, ensure};
use clBLAS::engines::ENGINES;
use clBLAS::model::Precision;
use clBLAS::settings::{self, Settings};

use crate::array::Array;
use crate::call::{Call, Conditions, Data, restart_with};
use crate::check::Inputs;
use crate::device::Device;
use crate::kernels::{can_run, runs_plain_tile};
use crate::library::{Library, Staged};
use crate::verify::failure::Failure;

pub const ON_TENSOR_CORES: [&str; 4] = ["tensor", "scaled", "streamed", "mma"];

/// A way to have products formed.
#[derive(Clone, Copy)]
pub struct Way {
    /// `None` leaves the choice to the library.
    pub engine: Option<&'static str>,
    pub kernel: Option<&'static str>,
    pub has_plain_tile: bool,
    /// The host can check only small products. This has them summed as those with many tiles are.
    pub is_as_if_large: bool,
    /// The GPU's engine is slow on a CPU.
    pub most_depth: usize,
}

impl Way {
    pub fn on(engine: &'static str) -> Self {
        Self {
            engine: Some(engine),
            kernel: None,
            has_plain_tile: false,
            is_as_if_large: false,
            most_depth: usize::MAX,
        }
    }

    pub fn name(&self) -> &'static str {
        match self.engine {
            Some("tensor") if self.has_plain_tile => "thirds",
            Some("scaled") if self.has_plain_tile => "halves",
            engine => engine.unwrap_or("default"),
        }
    }

    pub fn takes(&self, call: &Call) -> bool {
        // A part of k that starts from zero, as on tensor cores, cannot know of the term that its first one cancels.
        let follows_the_loop =
            self.is_as_if_large && self.engine.is_some_and(|name| !ON_TENSOR_CORES.contains(&name));
        let is_meant = !Data::ATTACKS.contains(&call.data) || self.engine == Some("residues");
        is_meant
            && call.sizes[2] <= self.most_depth
            && (call.data != Data::CancellingPeaks || follows_the_loop)
    }

    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        let usual = Settings::clone(&settings::current());
        restart_with(Settings {
            engine: self.engine.or(usual.engine),
            gemm_kernel: self.kernel,
            emulates_tensor_cores: self.has_plain_tile,
            keeps_depth_whole: self.is_as_if_large,
            ..usual.clone()
        });
        let result = work();
        restart_with(usual);
        result
    }

    pub fn failure(&self, call: &Call, error: Error) -> Failure {
        let conditions = Conditions {
            engine: self.engine,
            kernel: self.kernel,
            has_plain_tile: self.has_plain_tile,
            ..Conditions::default()
        };
        let manner = if self.is_as_if_large { ", with k cut as in a large product" } else { "" };
        Failure {
            call: Call { conditions, ..call.clone() },
            error: error.context(format!("in `clblas verify accuracy`{manner}")),
        }
    }
}

pub fn ways(device: &Device, precision: Precision, is_quick: bool) -> Vec<Way> {
    let is_gpu = device.info.is_gpu;
    let mut ways = vec![Way { engine: None, ..Way::on("") }];
    let names =
        ENGINES.iter().map(|engine| engine.name()).filter(|name| can_run(&device.info, name, precision));
    for name in names.filter(|name| !is_quick || ON_TENSOR_CORES.contains(name)) {
        match name {
            // A GPU never takes it unasked.
            "vector" if is_gpu => {}
            // It is slow on a CPU, where D and C between them run all its code.
            "residues" if !is_gpu && precision.is_double() == precision.is_complex() => {}
            // It never divides k for want of tiles.
            "residues" => {
                ways.push(Way { most_depth: if is_gpu { usize::MAX } else { 1024 }, ..Way::on(name) })
            }
            "portable" if !is_gpu => ways.push(Way { most_depth: 1024, ..Way::on(name) }),
            _ => ways.extend([false, true].map(|is_as_if_large| Way { is_as_if_large, ..Way::on(name) })),
        }
    }
    if !is_gpu && !is_quick && runs_plain_tile(&device.info, precision) {
        let plain =
            |name| Way { has_plain_tile: true, is_as_if_large: true, most_depth: 1024, ..Way::on(name) };
        ways.extend([Way { is_as_if_large: false, ..plain("tensor") }, plain("tensor"), plain("scaled")]);
    }
    ways
}

/// Returns C, having made sure that it repeats.
pub fn multiply(library: &Library, call: &Call, inputs: &Inputs) -> Result<Array> {
    let staged = Staged::new(library, call, inputs)?;
    let run = || staged.run().and_then(|()| staged.read(inputs.index_of('c')));
    let product = run()?;
    staged.restore()?;
    ensure!(run()? == product, "a second run gives other bits");
    Ok(product)
}
