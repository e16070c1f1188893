//! What the residues engine admits has to meet its proved bound in each part of each element, with the same bits from
//! every tile.

use anyhow::{Result, ensure};
use clBLAS::engines::tiles_of_residues;
use clBLAS::kernel::Target;
use clBLAS::model::Style;

use super::guard::{AMPLE, Formed, formed, results};
use super::products::{Extent, probes};
use super::reference;
use super::way::Way;
use crate::array::Limits;
use crate::call::{Call, Data};
use crate::check::{Inputs, View, show};
use crate::device::Device;
use crate::library::Library;
use crate::verify::failure::Failure;

pub fn check_bound(call: &Call, result: &Formed) -> Result<()> {
    let (inputs, limits) = (Inputs::poisoned(call), Limits::of(call.precision()));
    let c = View::new(inputs.view('c', 0).operand, &formed(result)?.0, 0);
    let terms = (call.sizes[2] * call.precision().parts()) as f64;
    for (index, sum) in reference::product(inputs.view('a', 0), inputs.view('b', 0)).iter().enumerate() {
        let (row, column) = (index % c.rows(), index / c.rows());
        for (error, size) in sum.errors_of_parts(c.at(row, column)).into_iter().zip(sum.sizes_of_parts) {
            // The last term is for what underflow takes from the result, and from the reference.
            let bound = limits.roundoff * ((3.0 * terms.sqrt() + 2.0) * size + terms * limits.least_normal);
            let [got, exact] = [c.at(row, column), sum.exact()].map(show);
            ensure!(
                error <= bound,
                "C({row}, {column}) is {got}, which is further from {exact} than is proved"
            );
        }
    }
    Ok(())
}

/// Sets each of the device's tiles, and the plain one, against the first.
pub fn compare_tiles(
    device: &Device,
    libraries: &[Library],
    gemm: &Call,
    usual: Way,
    extent: &Extent,
) -> Vec<Failure> {
    let tiles =
        tiles_of_residues(Target { style: Style::Gpu, precision: gemm.precision(), device: &device.info });
    let others = tiles[1..].iter().map(|tile| Way { kernel: Some(tile.name), ..usual });
    let others: Vec<_> =
        others.chain(device.info.byte_dots.map(|_| Way { has_plain_tile: true, ..usual })).collect();
    if others.is_empty() {
        return Vec::new();
    }
    let calls =
        [Data::ScaledLines, Data::HeavyTails].map(|data| probes(gemm, data, extent.pattern_sizes)).concat();
    let wanted = results(libraries, &calls, usual, AMPLE);
    let compare = |way: Way| {
        let check = |(got, wanted)| {
            ensure!(formed(got)? == formed(wanted)?, "kernel {} gives other bits", tiles[0].name);
            Ok(())
        };
        let got = results(libraries, &calls, way, AMPLE);
        let outcomes = calls.iter().zip(got.iter().zip(&wanted).map(check));
        outcomes.filter_map(|(call, outcome)| Some(way.failure(call, outcome.err()?))).collect::<Vec<_>>()
    };
    others.into_iter().flat_map(compare).collect()
}
