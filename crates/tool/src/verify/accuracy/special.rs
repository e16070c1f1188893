//! Infinities, NaNs and the ends of the range have to give what they give with the device's own fused multiply-adds.

use anyhow::{Result, anyhow, ensure};
use num_complex::Complex64;

use super::products::{Extent, in_both_orders, product};
use super::reference;
use super::way::{Way, multiply};
use crate::array::{Array, Limits};
use crate::call::{Call, Data};
use crate::check::{Inputs, View, show};
use crate::library::Library;
use crate::parallel::on_each;
use crate::verify::failure::Failure;

const SPECIAL: [Data; 6] =
    [Data::Infinite, Data::NaN, Data::Largest, Data::Huge, Data::Tiny, Data::Subnormal];
/// Roundings by which two engines may differ, relative to |A||B|.
const ROUNDINGS_APART: f64 = 32.0;

fn products(gemm: &Call, order: usize) -> Vec<Call> {
    let plain = SPECIAL.map(|data| product(gemm, data, [order + 3, order, order - 1]));
    // A product that changes its method on the way must still scale C once, also if k is split.
    let updates = [[order + 3, order, order - 1], [order / 4, order / 4, 40 * order]]
        .map(|sizes| Call { beta: gemm.beta, ..product(gemm, Data::Infinite, sizes) });
    plain.into_iter().chain(updates).flat_map(in_both_orders).collect()
}

pub fn run(libraries: &[Library], gemm: &Call, ways: &[Way], plain: Way, extent: &Extent) -> Vec<Failure> {
    let calls = products(gemm, extent.order);
    let form = |library: &Library, call: &Call| multiply(library, call, &Inputs::poisoned(call));
    let baselines = plain.during(|| on_each(libraries, &calls, form));
    let jobs: Vec<_> = calls.iter().zip(&baselines).collect();
    let try_all = |way: &Way| {
        let judge = |library: &Library, &(call, baseline): &(&Call, &Result<Array>)| {
            let baseline =
                baseline.as_ref().map_err(|error| anyhow!("on the {} engine: {error:#}", plain.name()))?;
            compare(call, [&form(library, call)?, baseline], way.engine == Some("mma"))
        };
        let verdicts = way.during(|| on_each(libraries, &jobs, judge));
        calls
            .iter()
            .zip(verdicts)
            .filter_map(|(call, verdict)| Some(way.failure(call, verdict.err()?)))
            .collect::<Vec<_>>()
    };
    ways.iter().flat_map(try_all).collect()
}

/// An engine that `widens` floats to doubles may overflow only when the whole sum does.
fn compare(call: &Call, results: [&Array; 2], widens: bool) -> Result<()> {
    let (inputs, limits) = (Inputs::poisoned(call), Limits::of(call.precision()));
    let [a, b, c] = ['a', 'b', 'c'].map(|name| inputs.view(name, 0));
    let [product, baseline] = results.map(|array| View::new(c.operand, array, 0));
    for (index, sum) in reference::product(a, b).into_iter().enumerate() {
        let (row, column) = (index % a.rows(), index / a.rows());
        let (got, other) = (product.at(row, column), baseline.at(row, column));
        let allowed = ROUNDINGS_APART * limits.roundoff * sum.size + limits.least_normal;
        let is_like = |part: fn(Complex64) -> f64| {
            let is_float = widens && !call.precision().is_double();
            let rounded_once =
                is_float.then(|| f64::from(part(sum.exact()) as f32)).filter(|sum| !sum.is_nan());
            [Some(part(other)), rounded_once]
                .into_iter()
                .flatten()
                .any(|wanted| are_alike(part(got), wanted, allowed))
        };
        let is_alike = is_like(|value| value.re) && is_like(|value| value.im);
        ensure!(is_alike, "C({row}, {column}) is {}, but the FMA engine gives {}", show(got), show(other));
    }
    Ok(())
}

/// The same infinity, both NaN, or finite and close.
fn are_alike(a: f64, b: f64, allowed: f64) -> bool {
    a == b || (a.is_nan() && b.is_nan()) || ((a - b).is_finite() && (a - b).abs() <= allowed)
}
