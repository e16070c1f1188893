//! The promise that makes tensor cores safe as the default: they are as accurate as plain fused
//! multiply-adds, and treat special values alike. Without them, the device's own choice of engine is
//! held to the part of this that any engine must meet.

use anyhow::{Context, Result, ensure};
use clBLAS::kernel::engines;
use clBLAS::model::{Engine, Precision};
use num_complex::Complex64;

use super::Failure;
use crate::array::{Array, Limits};
use crate::call::{Call, Conditions, Data};
use crate::check::{Coverage, Inputs, View, show};
use crate::device::Device;
use crate::library::{Library, Staged};
use crate::parallel::on_libraries;

const MEASURED: [Data; 4] = [Data::Uniform, Data::Positive, Data::Wide, Data::Cancelling];
const SPECIAL: [Data; 6] =
    [Data::Infinite, Data::NaN, Data::Largest, Data::Huge, Data::Tiny, Data::Subnormal];
/// How many times the FMA engine's worst error a tensor engine's may be.
const ERROR_RATIO: f64 = 2.0;
/// Roundings by which two engines may differ, relative to |A||B|.
const ROUNDINGS_APART: f64 = 32.0;

/// The products to try for one gemm. The deeper they are, the fewer entries the host can afford.
fn products(gemm: &Call, has_tensor: bool, is_quick: bool) -> Vec<Call> {
    let product =
        |data, sizes: [usize; 3]| Call { data, beta: Complex64::ZERO, ..gemm.clone().with_sizes(&sizes) };
    let (depths, order): (&[(usize, usize)], _) = match (is_quick, has_tensor) {
        (true, _) => (&[(8, 32)], 12),
        (false, true) => (&[(128, 32), (64, 1024), (24, 32_768), (8, 1_000_000)], 200),
        (false, false) => (&[(64, 32), (32, 1024), (8, 32_768), (2, 1_000_000)], 100),
    };
    let measured =
        MEASURED.iter().flat_map(|&data| depths.iter().map(move |&(n, k)| product(data, [n, n, k])));
    let mut calls: Vec<_> = measured.collect();
    calls.push(product(Data::Identity, [order + 3, order, order]));
    calls.push(product(Data::Integers, [order, order + 3, 40 * order]));
    // What an infinity does to a complex product depends on the order of the real operations.
    if has_tensor || !gemm.precision().is_complex() {
        calls.extend(SPECIAL.map(|data| product(data, [order + 3, order, order - 1])));
    }
    calls
}

/// Runs the suite for these gemms, and prints the errors that it measures.
pub fn run(device: &Device, threads: usize, gemms: &[Call], is_quick: bool) -> Result<Vec<Failure>> {
    let has_tensor = engines(&device.info, Precision::Single).contains(&Engine::Tensor);
    let tested = Conditions { engine: has_tensor.then_some(Engine::Tensor), ..Conditions::default() };
    let plain = Conditions { engine: Some(Engine::Portable), ..Conditions::default() };
    let mut calls: Vec<_> = gemms.iter().flat_map(|gemm| products(gemm, has_tensor, is_quick)).collect();
    calls.retain(|call| device.admit(call).is_ok());

    let baselines = plain.during(|| {
        on_libraries(
            threads,
            || Library::ours(device),
            &calls,
            |library, call| multiply(library, call, &Inputs::poisoned(call), false),
        )
    })?;
    let jobs: Vec<_> = calls.iter().zip(&baselines).collect();
    let verdicts = tested.during(|| {
        on_libraries(
            threads,
            || Library::ours(device),
            &jobs,
            |library, &(call, baseline)| {
                let baseline = baseline
                    .as_ref()
                    .map_err(|error| anyhow::anyhow!("on the portable engine: {error:#}"))?;
                compare(library, call, baseline)
            },
        )
    })?;

    let name = if has_tensor { "tensor" } else { "default" };
    println!(
        "\nWorst error relative to |A||B|\n{:<7}{:<12}{:>9}{name:>10}{:>10}{:>7}",
        "", "data", "k", "portable", "ratio"
    );
    let mut failures = Vec::new();
    for (call, verdict) in calls.iter().zip(verdicts) {
        let verdict = verdict.and_then(|[error, baseline]| {
            if MEASURED.contains(&call.data) {
                let (routine, data, k) = (call.function.name(), call.data.word(), call.sizes[2]);
                println!(
                    "{routine:<7}{data:<12}{k:>9}{error:>10.1e}{baseline:>10.1e}{:>7.2}",
                    error / baseline
                );
                let is_as_good = !has_tensor || error <= ERROR_RATIO * baseline;
                ensure!(
                    is_as_good,
                    "the error is {error:.1e}, over twice the portable engine's {baseline:.1e}"
                );
            }
            Ok(())
        });
        failures.extend(
            verdict.err().map(|error| Failure { call: Call { conditions: tested, ..call.clone() }, error }),
        );
    }
    Ok(failures)
}

/// Returns C, having made sure that it repeats and, if asked, that it passes the usual check.
fn multiply(library: &Library, call: &Call, inputs: &Inputs, is_checked: bool) -> Result<Array> {
    let staged = Staged::new(library, call, inputs)?;
    staged.run()?;
    let product = staged.read(inputs.index_of('c'))?;
    if is_checked {
        // Only outputs are looked at, so C can stand for all three operands.
        staged.outcome(&[product.clone(), product.clone(), product.clone()]).check(Coverage::Whole)?;
    }
    staged.run()?;
    ensure!(staged.read(inputs.index_of('c'))? == product, "a second run gives other bits");
    Ok(product)
}

/// The worst errors of the engine under test and of the baseline.
fn compare(library: &Library, call: &Call, baseline: &Array) -> Result<[f64; 2]> {
    let inputs = Inputs::poisoned(call);
    let product = multiply(library, call, &inputs, call.data == Data::Integers)?;
    if call.data == Data::Integers {
        return Ok([0.0; 2]);
    }
    let (a, b) = (inputs.view('a', 0), inputs.view('b', 0));
    let [product, baseline] =
        [&product, baseline].map(|array| View::new(inputs.view('c', 0).operand, array, 0));
    let limits = Limits::of(call.precision());
    let mut worst = [0.0f64; 2];
    for (index, exact) in exact_product(a, b).into_iter().enumerate() {
        let (row, column) = (index % a.rows(), index / a.rows());
        let (got, other) = (product.at(row, column), baseline.at(row, column));
        let errors = [got, other].map(|value| exact.distance_from(value) / exact.size);
        let (is_right, expected, source) = if call.data == Data::Identity {
            (got == a.at(row, column), a.at(row, column), "A has")
        } else if SPECIAL.contains(&call.data) {
            let allowed = ROUNDINGS_APART * limits.roundoff * exact.size + limits.least_normal;
            let alike = |a: f64, b: f64| {
                a == b || (a.is_nan() && b.is_nan()) || ((a - b).is_finite() && (a - b).abs() <= allowed)
            };
            (alike(got.re, other.re) && alike(got.im, other.im), other, "the portable engine gives")
        } else {
            // The bound for any order of summation, with rounding errors that do not conspire.
            let allowed = (ROUNDINGS_APART + 2.0 * (a.columns() as f64).sqrt()) * limits.roundoff;
            (errors[0] <= allowed, exact.value(), "the exact product has")
        };
        is_right.then_some(()).with_context(|| {
            format!("C({row}, {column}) is {}, but {source} {}", show(got), show(expected))
        })?;
        worst = [0, 1].map(|engine| worst[engine].max(errors[engine]));
    }
    Ok(worst)
}

/// A complex sum carried in twice double precision.
#[derive(Clone, Copy, Default)]
struct Exact {
    high: [f64; 2],
    low: [f64; 2],
    size: f64,
}

impl Exact {
    fn add_product(&mut self, part: usize, a: f64, b: f64) {
        let (old, product) = (self.high[part], a * b);
        let sum = old + product;
        let added = sum - old;
        self.low[part] += a.mul_add(b, -product) + ((old - (sum - added)) + (product - added));
        self.high[part] = sum;
    }

    fn value(&self) -> Complex64 {
        Complex64::new(self.high[0] + self.low[0], self.high[1] + self.low[1])
    }

    fn distance_from(&self, value: Complex64) -> f64 {
        (value.re - self.high[0] - self.low[0]).hypot(value.im - self.high[1] - self.low[1])
    }
}

/// By columns.
fn exact_product(a: View, b: View) -> Vec<Exact> {
    let is_complex = a.operand.precision.is_complex();
    let with_modulus = |value: Complex64| (value, if is_complex { value.norm() } else { value.re.abs() });
    let mut sums = vec![Exact::default(); a.rows() * b.columns()];
    let mut from_a = Vec::new();
    for p in 0..a.columns() {
        from_a.clear();
        from_a.extend((0..a.rows()).map(|row| with_modulus(a.at(row, p))));
        for (column, sums) in sums.chunks_mut(a.rows()).enumerate() {
            let (y, y_size) = with_modulus(b.at(p, column));
            for (sum, &(x, x_size)) in sums.iter_mut().zip(&from_a) {
                sum.size += x_size * y_size;
                sum.add_product(0, x.re, y.re);
                if is_complex {
                    sum.add_product(0, -x.im, y.im);
                    sum.add_product(1, x.re, y.im);
                    sum.add_product(1, x.im, y.re);
                }
            }
        }
    }
    sums
}
