//! The promise of accuracy, to which every engine that the device can run is held.
//! `docs/reference/accuracy.md` states it.

mod errors;
mod guard;
#[cfg(test)]
mod model;
mod products;
mod reference;
mod special;

use std::time::Instant;

use anyhow::{Error, Result, ensure};
use clBLAS::engines::ENGINES;
use clBLAS::model::Precision;
use clBLAS::settings::{self, Settings};

use self::products::{FOR_A_CPU, FOR_A_GPU, FOR_A_SIMULATOR};
use super::Failure;
use crate::array::Array;
use crate::call::{Call, Conditions, restart_with};
use crate::check::Inputs;
use crate::device::Device;
use crate::kernels::can_run;
use crate::library::{Library, Staged};

/// How many times the worst error of a plain loop an engine's may be.
const ERROR_RATIO: f64 = 2.0;
const ON_TENSOR_CORES: [&str; 3] = ["tensor", "scaled", "mma"];

/// A way to have products formed.
#[derive(Clone, Copy)]
struct Way {
    /// `None` leaves the choice to the library.
    engine: Option<&'static str>,
    /// The host can check only small products. This has them summed as those with many tiles are.
    is_as_if_large: bool,
    /// The GPU's engine is slow on a CPU.
    most_depth: usize,
}

impl Way {
    fn on(engine: &'static str) -> Self {
        Self { engine: Some(engine), is_as_if_large: false, most_depth: usize::MAX }
    }

    fn name(&self) -> &'static str {
        self.engine.unwrap_or("default")
    }

    fn takes(&self, call: &Call) -> bool {
        call.sizes[2] <= self.most_depth
    }

    fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        let usual = Settings::clone(&settings::current());
        let engine = self.engine.map(String::from).or(usual.engine.clone());
        restart_with(Settings { engine, keeps_depth_whole: self.is_as_if_large, ..usual.clone() });
        let result = work();
        restart_with(usual);
        result
    }

    fn failure(&self, call: &Call, error: Error) -> Failure {
        let conditions = Conditions { engine: self.engine, ..Conditions::default() };
        let manner = if self.is_as_if_large { ", with k cut as in a large product" } else { "" };
        Failure {
            call: Call { conditions, ..call.clone() },
            error: error.context(format!("in `clblas verify accuracy`{manner}")),
        }
    }
}

fn ways(device: &Device, precision: Precision, is_quick: bool) -> Vec<Way> {
    let is_gpu = device.info.is_gpu;
    let mut ways = vec![Way { engine: None, ..Way::on("") }];
    let names =
        ENGINES.iter().map(|engine| engine.name()).filter(|name| can_run(&device.info, name, precision));
    for name in names.filter(|name| !is_quick || ON_TENSOR_CORES.contains(name)) {
        match name {
            // A GPU never takes it unasked.
            "vector" if is_gpu => {}
            "portable" if !is_gpu => ways.push(Way { most_depth: 1024, ..Way::on(name) }),
            _ => ways.extend([false, true].map(|is_as_if_large| Way { is_as_if_large, ..Way::on(name) })),
        }
    }
    ways
}

/// Runs the suite for these gemms, and prints the errors that it measures.
pub fn run(device: &Device, libraries: &[Library], gemms: &[Call], is_quick: bool) -> Vec<Failure> {
    let (started, is_gpu) = (Instant::now(), device.info.is_gpu);
    let extent = match is_quick {
        true => &FOR_A_SIMULATOR,
        false if is_gpu && !device.info.emulates_gpu => &FOR_A_GPU,
        false => &FOR_A_CPU,
    };
    let mut failures = Vec::new();
    for gemm in gemms.iter().filter(|gemm| device.admit(gemm).is_ok()) {
        let (precision, plain) = (gemm.precision(), Way::on(if is_gpu { "portable" } else { "vector" }));
        let ways = ways(device, precision, is_quick);
        failures.extend(errors::run(libraries, gemm, &ways, extent));

        // What an infinity does to a complex product depends on the order of the real operations. The engines of
        // tensor cores have that of the portable one.
        let is_on_cores = |way: &Way| way.engine.is_some_and(|name| ON_TENSOR_CORES.contains(&name));
        let mut others: Vec<_> = ways.iter().copied().filter(is_on_cores).collect();
        others.extend((others.is_empty() && !precision.is_complex()).then_some(ways[0]));
        if precision != Precision::Half && !others.is_empty() {
            failures.extend(special::run(libraries, gemm, &others, plain, extent));
        }
        if !is_quick && can_run(&device.info, "scaled", precision) {
            failures.extend(guard::run(libraries, gemm));
        }
    }
    println!("The accuracy suite took {:.1} s", started.elapsed().as_secs_f64());
    failures
}

/// Returns C, having made sure that it repeats.
fn multiply(library: &Library, call: &Call, inputs: &Inputs) -> Result<Array> {
    let staged = Staged::new(library, call, inputs)?;
    let run = || staged.run().and_then(|()| staged.read(inputs.index_of('c')));
    let product = run()?;
    staged.restore()?;
    ensure!(run()? == product, "a second run gives other bits");
    Ok(product)
}
