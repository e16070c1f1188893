//! The few kernels that a solver's products keep to. They have so many shapes that they would otherwise have every
//! kernel built, at up to a second each, for a gain of a few percent.

use crate::model::Precision;
use crate::runtime::Call;

use super::shared::nvidia::is_hopper;

/// The names of those that the call may use, or none if it may use any. The first suits products of every size.
pub fn of(call: &Call) -> &'static [&'static str] {
    // The first multiplies in doubles, which some Hopper cards have been measured to do slowly.
    let [floats, doubles] = call.device().architecture.costs.fma_rates;
    let Some(count) = call.most_gemm_kernels().filter(|_| is_hopper(call.target()) && floats < 4.0 * doubles)
    else {
        return &[];
    };
    &for_precision(call.precision())[..count]
}

fn for_precision(precision: Precision) -> &'static [&'static str; 2] {
    if precision.is_double() { &["mma_medium", "mma_large"] } else { &["mma_medium", "tensor"] }
}

#[test]
fn every_staple_is_a_kernel() {
    let kernels = || super::ENGINES.iter().flat_map(|engine| engine.kernels());
    for name in [Precision::Single, Precision::Double].into_iter().flat_map(for_precision) {
        assert!(kernels().any(|kernel| kernel.name == *name), "{name}");
    }
}
