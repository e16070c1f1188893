//! The kernels that a solver's products keep to. They have so many shapes that they would otherwise have every kernel
//! built, at a second or two each.

use super::shared::nvidia::is_hopper;
use crate::model::Precision;
use crate::runtime::{Call, Staples};

/// The names of those that the call may use, or none if it may use any. The first suits products of every size.
pub fn of(call: &Call) -> &'static [&'static str] {
    // They multiply in doubles, which a card's measured rates may show to be slow.
    let [floats, doubles] = call.device().architecture.costs.fma_rates;
    let staples = call.staples().filter(|_| is_hopper(call.target()) && floats < 4.0 * doubles);
    staples.map_or(&[], |staples| names(staples, call.precision()))
}

fn names(staples: Staples, precision: Precision) -> &'static [&'static str] {
    match (staples, precision) {
        // Residues are most of its speed, and one stand-in is enough. Floats need only the scaled engine as it is.
        (Staples::ForCholesky, Precision::Double) => &["mma_large", "residues"],
        (Staples::ForCholesky, _) => &[],
        (Staples::ForSmall, _) | (_, Precision::Single | Precision::Half) => &["mma_medium"],
        (_, Precision::Double) => &["mma_large"],
        (_, Precision::ComplexSingle) => &["mma_medium", "tensor"],
        (_, Precision::ComplexDouble) => &["mma_medium", "mma_large"],
    }
}

#[test]
fn every_staple_is_a_kernel() {
    let kernels = || super::ENGINES.iter().flat_map(|engine| engine.kernels());
    for precision in Precision::ALL {
        for name in [Staples::ForSmall, Staples::ForLarge, Staples::ForCholesky]
            .into_iter()
            .flat_map(|it| names(it, precision))
        {
            assert!(kernels().any(|kernel| kernel.name == *name), "{name}");
        }
    }
}
