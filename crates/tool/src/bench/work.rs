//! How much a call has to do.

use crate::call::Call;

/// For level 3. A complex one counts once.
pub fn multiply_adds(call: &Call) -> Option<f64> {
    Some(call.operations()? / if call.precision().is_complex() { 8.0 } else { 2.0 })
}

/// What a rate counts, and the rate's unit: the operations of level 3 and the solvers, or else the traffic.
pub fn amount(call: &Call) -> (f64, &'static str) {
    match call.operations() {
        Some(operations) => (operations / 1e9, "GFLOP/s"),
        None => (call.traffic() as f64 / 1e9, "GB/s"),
    }
}
