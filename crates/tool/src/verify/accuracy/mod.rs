//! The promise of accuracy, to which every engine that the device can run is held.
//! `docs/reference/accuracy.md` states it.

mod errors;
mod guard;
mod products;
mod reference;
mod residues;
mod special;
mod way;

use std::time::Instant;

use clBLAS::model::Precision;

use self::products::{FOR_A_CPU, FOR_A_GPU, FOR_A_SIMULATOR};
use self::way::{ON_TENSOR_CORES, Way, ways};
use super::failure::Failure;
use crate::call::Call;
use crate::device::Device;
use crate::library::Library;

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
        let (precision, plain) = (
            gemm.precision(),
            Way::on(if is_gpu || gemm.precision().is_complex() { "portable" } else { "vector" }),
        );
        let ways = ways(device, precision, is_quick);
        failures.extend(errors::run(libraries, gemm, &ways, extent));

        // What an infinity does to a complex product depends on the order of the real operations. The engines of
        // tensor cores have that of the portable one.
        let is_on_cores = |way: &Way| way.engine.is_some_and(|name| ON_TENSOR_CORES.contains(&name));
        let mut others: Vec<_> = ways.iter().copied().filter(is_on_cores).collect();
        let has_cores = others.iter().any(|way| !way.has_plain_tile);
        others.extend((!has_cores && !precision.is_complex()).then_some(ways[0]));
        // Its stand-in has that order only on a GPU.
        others.extend(
            ways.iter().filter(|way| way.engine == Some("residues") && (is_gpu || !precision.is_complex())),
        );
        if precision != Precision::Half && !others.is_empty() {
            failures.extend(special::run(libraries, gemm, &others, plain, extent));
        }
        if let Some(scaled) = ways.iter().rfind(|way| way.engine == Some("scaled") && !is_quick) {
            failures.extend(guard::run(libraries, gemm, *scaled, extent));
        }
        if let Some(&way) = ways.iter().find(|way| way.engine == Some("residues")) {
            failures.extend(guard::run(libraries, gemm, way, extent));
            failures.extend(residues::compare_tiles(device, libraries, gemm, way, extent));
        }
    }
    println!("The accuracy suite took {:.1} s", started.elapsed().as_secs_f64());
    failures
}
