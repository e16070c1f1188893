//! The scaled engine's guard has to admit ordinary data, and what it turns away has to have the tensor engine's bits.

use anyhow::{Result, anyhow, ensure};
use clBLAS::settings::{self, Settings};

use super::products::{FOR_A_GPU, probes};
use super::{Way, multiply};
use crate::array::Array;
use crate::call::{Call, Data, restart_with};
use crate::check::Inputs;
use crate::library::Library;
use crate::parallel::on_each;
use crate::verify::Failure;

const AMPLE: usize = 1 << 30;
pub const ALWAYS_ADMITTED: [Data; 4] = [Data::Normal, Data::ScaledLines, Data::Dented, Data::Faint];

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
        keeps_depth_whole: true,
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
    let sizes = &FOR_A_GPU.pattern_sizes[..8];
    let calls: Vec<_> = Data::PATTERNS.iter().flat_map(|&data| probes(gemm, data, sizes)).collect();
    let [scaled, tensor] = ["scaled", "tensor"].map(|engine| results(libraries, &calls, engine, AMPLE));
    let verdicts: Vec<_> = calls
        .iter()
        .enumerate()
        .map(|(index, call)| is_admitted(call, [&scaled[index], &tensor[index]]))
        .collect();

    println!("\nOf {} products of each kind, the scaled engine's guard admits:", sizes.len());
    for (data, verdicts) in Data::PATTERNS.iter().zip(verdicts.chunks(sizes.len())) {
        let admitted = verdicts.iter().filter(|verdict| matches!(verdict, Ok(true))).count();
        println!("{:<8}{:<18}{admitted:>8}", gemm.function.name(), data.word());
    }
    let verdicts = calls.into_iter().zip(verdicts.into_iter().map(|verdict| verdict.map(drop)));
    let failure =
        |(call, verdict): (Call, Result<()>)| Some(Way::on("scaled").failure(&call, verdict.err()?));
    verdicts.chain(in_parts(libraries, gemm)).filter_map(failure).collect()
}
