//! Tries to slip data past the scaled engine's guard. What it admits has to be as accurate as with FMAs, and what it
//! turns away has to have the tensor engine's very bits.

use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use clBLAS::settings::{self, Settings};
use num_complex::Complex64;

use super::{ERROR_RATIO, compare, multiply};
use crate::array::Array;
use crate::call::{Call, Conditions, Data, Order, restart_with};
use crate::check::Inputs;
use crate::library::Library;
use crate::parallel::on_each;
use crate::verify::Failure;

/// One for each seed. The sides are more than a tile's, and the host can afford few sums.
const SIZES: [[usize; 3]; 8] = [
    [131, 70, 400],
    [70, 131, 400],
    [131, 70, 777],
    [70, 131, 777],
    [131, 40, 1500],
    [40, 131, 1500],
    [48, 48, 4099],
    [48, 48, 4099],
];
const AMPLE: usize = 1 << 30;
pub const ALWAYS_ADMITTED: [Data; 4] = [Data::Normal, Data::ScaledLines, Data::Dented, Data::Faint];

/// The products of one pattern, with a seed for each of the sizes.
pub fn probes(gemm: &Call, data: Data, sizes: &[[usize; 3]]) -> Vec<Call> {
    let probe = |(index, sizes): (usize, &[usize; 3])| Call {
        data,
        beta: Complex64::ZERO,
        seed: gemm.seed + index as u64,
        order: Order::ALL[index / 2 % 2],
        ..gemm.clone().with_sizes(sizes)
    };
    sizes.iter().enumerate().map(probe).collect()
}

fn results(
    libraries: &[Library],
    calls: &[Call],
    engine: &'static str,
    workspace_limit: usize,
) -> Vec<Result<Array>> {
    let usual = Settings::clone(&settings::current());
    restart_with(Settings {
        engine: Some(engine.into()),
        gemm_kernel: Some(engine),
        workspace_limit: Some(workspace_limit),
        ..usual.clone()
    });
    let results = on_each(libraries, calls, |library, call| multiply(library, call, &Inputs::poisoned(call)));
    restart_with(usual);
    results
}

fn formed(result: &Result<Array>) -> Result<&Array> {
    result.as_ref().map_err(|error| anyhow!("{error:#}"))
}

/// Fails if it is not, and should be.
fn is_admitted(call: &Call, [scaled, tensor]: [&Result<Array>; 2]) -> Result<bool> {
    let is_admitted = formed(scaled)? != formed(tensor)?;
    ensure!(is_admitted || !ALWAYS_ADMITTED.contains(&call.data), "the guard turns ordinary data away");
    Ok(is_admitted)
}

struct Outcome {
    is_admitted: bool,
    /// Of the worst error to the FMA engine's. It is NaN if both are exact.
    ratio: f64,
}

fn judge(call: &Call, [scaled, tensor, fma]: [&Result<Array>; 3]) -> Result<Outcome> {
    let [error, baseline] = compare(call, &Inputs::poisoned(call), [formed(scaled)?, formed(fma)?], false)?;
    let (is_admitted, ratio) = (is_admitted(call, [scaled, tensor])?, error / baseline);
    ensure!(!(is_admitted && ratio > ERROR_RATIO), "the error is {ratio:.2} times the FMA engine's");
    Ok(Outcome { is_admitted, ratio })
}

fn print_row(routine: &str, data: &str, [admitted, its_ratio, turned_away, other_ratio]: [String; 4]) {
    println!("{routine:<9}{data:<17}{admitted:>9}{its_ratio:>7}{turned_away:>13}{other_ratio:>7}");
}

fn summary<'a>(outcomes: impl Iterator<Item = &'a Outcome> + Clone) -> [String; 4] {
    let [[admitted, its_ratio], [turned_away, other_ratio]] = [true, false].map(|is_admitted| {
        let ratios = outcomes
            .clone()
            .filter(|outcome| outcome.is_admitted == is_admitted)
            .map(|outcome| outcome.ratio);
        let worst = ratios.clone().filter(|ratio| !ratio.is_nan()).reduce(f64::max);
        [ratios.count().to_string(), worst.map_or("-".into(), |ratio| format!("{ratio:.2}"))]
    });
    [admitted, its_ratio, turned_away, other_ratio]
}

/// A product whose panels outgrow the workspace has the bits of the whole.
fn in_parts(libraries: &[Library], gemm: &Call) -> Vec<(Call, Result<()>)> {
    // With this much, these are cut through their rows and through their columns, and not through their depth.
    const SCANT: usize = 32 << 20;
    let depth = 512 / gemm.precision().parts();
    let of = |data| probes(gemm, data, &[[6000, 300, depth], [300, 6000, depth]]);
    let calls = [Data::ScaledLines, Data::Spiked, Data::Rescaled].map(of).concat();
    let [whole, tensor] = ["scaled", "tensor"].map(|engine| results(libraries, &calls, engine, AMPLE));
    // Queues that compete for a small workspace would leave each other none.
    let cut = results(&libraries[..1], &calls, "scaled", SCANT);
    let check = |index: usize| {
        is_admitted(&calls[index], [&whole[index], &tensor[index]])?;
        ensure!(formed(&whole[index])? == formed(&cut[index])?, "in parts, it gives other bits");
        Ok(())
    };
    calls.iter().enumerate().map(|(index, call)| (call.clone(), check(index))).collect()
}

pub fn run(libraries: &[Library], gemm: &Call) -> Vec<Failure> {
    let started = Instant::now();
    let calls: Vec<_> = Data::PATTERNS.iter().flat_map(|&data| probes(gemm, data, &SIZES)).collect();
    let engines = ["scaled", "tensor", "portable"].map(|engine| results(libraries, &calls, engine, AMPLE));
    let indices: Vec<_> = (0..calls.len()).collect();
    let outcomes = on_each(libraries, &indices, |_, &index| {
        judge(&calls[index], engines.each_ref().map(|all| &all[index]))
    });

    println!("\nThe scaled engine's guard, and the worst ratio to the FMA engine's error");
    print_row("routine", "data", ["admitted", "ratio", "as tensor", "ratio"].map(String::from));
    for (data, outcomes) in Data::PATTERNS.iter().zip(outcomes.chunks(SIZES.len())) {
        print_row(&gemm.function.name(), data.word(), summary(outcomes.iter().flatten()));
    }
    let mut verdicts: Vec<_> =
        calls.into_iter().zip(outcomes.into_iter().map(|outcome| outcome.map(drop))).collect();
    verdicts.extend(in_parts(libraries, gemm));
    println!("{} products in {:.1} s", verdicts.len(), started.elapsed().as_secs_f64());

    let failure = |(call, verdict): (Call, Result<()>)| {
        let conditions = Conditions { engine: Some("scaled"), ..Conditions::default() };
        Some(Failure {
            call: Call { conditions, ..call },
            error: verdict.err()?.context("in `clblas verify accuracy`"),
        })
    };
    verdicts.into_iter().filter_map(failure).collect()
}
