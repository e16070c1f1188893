//! The promise that makes tensor cores safe as the default: they are as accurate as plain fused
//! multiply-adds, and treat special values alike. Without them, the device's own choice of engine is
//! held to the part of this that any engine must meet.

mod exact;
mod guard;
#[cfg(test)]
mod model;

use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use clBLAS::model::Precision;
use clBLAS::settings::{self, Settings};
use num_complex::Complex64;

use self::exact::exact_product;
use super::Failure;
use crate::array::{Array, Limits};
use crate::call::{Call, Conditions, Data, Order, restart_with};
use crate::check::{Inputs, View, show};
use crate::device::Device;
use crate::kernels::can_run;
use crate::library::{Library, Staged};
use crate::parallel::on_each;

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
    let mut others = vec![
        product(Data::Identity, [order + 3, order, order]),
        product(Data::LargeIntegers, [order + 3, order, 8]),
        product(Data::LargeIntegers, [order / 4, order / 4, 40 * order]),
    ];
    // What an infinity does to a complex product depends on the order of the real operations.
    if has_tensor || !gemm.precision().is_complex() {
        others.extend(SPECIAL.map(|data| product(data, [order + 3, order, order - 1])));
        // A product that changes engines on the way must still scale C once, also if k is split.
        let updates = [[order + 3, order, order - 1], [order / 4, order / 4, 40 * order]];
        others.extend(updates.map(|sizes| Call { beta: gemm.beta, ..product(Data::Infinite, sizes) }));
    }
    // In the other order, an engine meets the special values in its other operand.
    calls.extend(
        others.iter().flat_map(|call| Order::ALL.iter().map(|&order| Call { order, ..call.clone() })),
    );
    calls
}

fn is_measured(data: Data) -> bool {
    MEASURED.contains(&data) || (Data::PATTERNS.contains(&data) && data != Data::SparseIntegers)
}

/// Runs the suite for these gemms, and prints the errors that it measures.
pub fn run(device: &Device, libraries: &[Library], gemms: &[Call], is_quick: bool) -> Vec<Failure> {
    let on = |engine| Conditions { engine: Some(engine), ..Conditions::default() };
    let whole = |engine| Conditions { workspace_mb: Some(0), ..on(engine) };
    let fma = on(if device.info.is_gpu { "portable" } else { "vector" });
    let fitting = |engine, is_wanted: fn(Precision) -> bool| {
        let fits =
            |gemm: &&Call| is_wanted(gemm.precision()) && can_run(&device.info, engine, gemm.precision());
        gemms.iter().filter(fits).cloned().collect::<Vec<_>>()
    };
    let mut trials = vec![
        ([on("tensor"), fma], fitting("tensor", |_| true)),
        ([on("mma"), fma], fitting("mma", |precision| !precision.is_double())),
        // Its doubles are FMAs. Only the cuts of k could set it apart, so neither side makes any.
        ([whole("mma"), whole("direct")], fitting("mma", Precision::is_double)),
    ];
    let is_tried =
        |gemm: &&Call| trials.iter().flat_map(|(_, own)| own).any(|own| own.precision() == gemm.precision());
    trials
        .push(([Conditions::default(), fma], gemms.iter().filter(|gemm| !is_tried(gemm)).cloned().collect()));
    let trials = trials.into_iter().filter(|(_, gemms)| !gemms.is_empty());
    let mut failures: Vec<_> =
        trials.flat_map(|(sides, gemms)| run_on(sides, device, libraries, &gemms, is_quick)).collect();
    let scaled = fitting("scaled", |_| true);
    if !scaled.is_empty() {
        with_depth_whole(|| {
            failures.extend(run_on([on("scaled"), fma], device, libraries, &scaled, is_quick));
            failures.extend(scaled.iter().filter(|_| !is_quick).flat_map(|gemm| guard::run(libraries, gemm)));
        });
    }
    failures
}

/// No engine splits k among groups, as none would at the sizes that the scaled one is chosen for.
fn with_depth_whole(work: impl FnOnce()) {
    let usual = Settings::clone(&settings::current());
    restart_with(Settings { keeps_depth_whole: true, ..usual.clone() });
    work();
    restart_with(usual);
}

fn run_on(
    [tested, plain]: [Conditions; 2],
    device: &Device,
    libraries: &[Library],
    gemms: &[Call],
    is_quick: bool,
) -> Vec<Failure> {
    let (started, engine, has_tensor) = (Instant::now(), tested.engine, tested.engine.is_some());
    let mut calls: Vec<_> = gemms.iter().flat_map(|gemm| products(gemm, has_tensor, is_quick)).collect();
    calls.retain(|call| device.admit(call).is_ok());

    let baseline = |library: &Library, call: &Call| multiply(library, call, &Inputs::poisoned(call));
    let baselines = plain.during(|| on_each(libraries, &calls, baseline));
    let jobs: Vec<_> = calls.iter().zip(&baselines).collect();
    let judge = |library: &Library, &(call, baseline): &(&Call, &Result<Array>)| match baseline {
        Ok(baseline) => {
            let inputs = Inputs::poisoned(call);
            compare(call, &inputs, [&multiply(library, call, &inputs)?, baseline], engine == Some("mma"))
        }
        Err(error) => Err(anyhow!("on the FMA engine: {error:#}")),
    };
    let verdicts = tested.during(|| on_each(libraries, &jobs, judge));

    println!("\nWorst error relative to |A||B|");
    print_row(
        ["routine", "data", "k", engine.unwrap_or("default"), plain.engine.unwrap_or_default(), "ratio"]
            .map(String::from),
    );
    let mut failures = Vec::new();
    for (call, verdict) in calls.iter().zip(verdicts) {
        if let Err(error) = verdict.and_then(|errors| report_errors(call, errors, has_tensor)) {
            let call = Call { conditions: tested, ..call.clone() };
            failures.push(Failure { call, error: error.context("in `clblas verify accuracy`") });
        }
    }
    println!("{} products in {:.1} s", calls.len(), started.elapsed().as_secs_f64());
    failures
}

fn print_row([routine, data, k, error, baseline, ratio]: [String; 6]) {
    println!("{routine:<9}{data:<12}{k:>9}{error:>10}{baseline:>10}{ratio:>7}");
}

fn report_errors(call: &Call, [error, baseline]: [f64; 2], is_tensor: bool) -> Result<()> {
    if MEASURED.contains(&call.data) {
        let (ratio, [error, baseline]) =
            (error / baseline, [error, baseline].map(|error| format!("{error:.1e}")));
        let (data, k) = (call.data.word().into(), call.sizes[2].to_string());
        print_row([call.function.name(), data, k, error, baseline, format!("{ratio:.2}")]);
        ensure!(!(is_tensor && ratio > ERROR_RATIO), "the error is {ratio:.2} times the FMA engine's");
    }
    Ok(())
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

/// The worst errors of the engine under test and of the baseline. One that `widens` floats to doubles may
/// overflow only when the whole sum does.
fn compare(call: &Call, inputs: &Inputs, results: [&Array; 2], widens: bool) -> Result<[f64; 2]> {
    let [a, b, c] = ['a', 'b', 'c'].map(|name| inputs.view(name, 0));
    let [product, baseline] = results.map(|array| View::new(c.operand, array, 0));
    let limits = Limits::of(call.precision());
    let mut worst = [0.0f64; 2];
    for (index, exact) in exact_product(a, b).into_iter().enumerate() {
        let (row, column) = (index % a.rows(), index / a.rows());
        let (got, other) = (product.at(row, column), baseline.at(row, column));
        let errors = [got, other].map(|value| exact.distance_from(value) / exact.size);
        let (is_right, expected, source) = if SPECIAL.contains(&call.data) {
            let allowed = ROUNDINGS_APART * limits.roundoff * exact.size + limits.least_normal;
            let is_like = |part: fn(Complex64) -> f64| {
                let is_float = widens && !call.precision().is_double();
                let rounded_once =
                    is_float.then(|| f64::from(part(exact.value()) as f32)).filter(|sum| !sum.is_nan());
                [Some(part(other)), rounded_once]
                    .into_iter()
                    .flatten()
                    .any(|wanted| are_alike(part(got), wanted, allowed))
            };
            let is_alike = is_like(|value| value.re) && is_like(|value| value.im);
            (is_alike, other, "the FMA engine gives")
        } else {
            // Any order of summation meets this bound, unless its rounding errors conspire.
            let roundings = ROUNDINGS_APART + 2.0 * (a.columns() as f64).sqrt();
            let is_close = is_measured(call.data) && errors[0] <= roundings * limits.roundoff;
            (is_close || got == exact.value(), exact.value(), "the exact product has")
        };
        ensure!(is_right, "C({row}, {column}) is {}, but {source} {}", show(got), show(expected));
        worst = [0, 1].map(|engine| worst[engine].max(errors[engine]));
    }
    Ok(worst)
}

/// The same infinity, both NaN, or finite and close.
fn are_alike(a: f64, b: f64, allowed: f64) -> bool {
    a == b || (a.is_nan() && b.is_nan()) || ((a - b).is_finite() && (a - b).abs() <= allowed)
}
