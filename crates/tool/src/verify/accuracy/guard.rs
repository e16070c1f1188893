//! The scaled engine's guard has to admit ordinary data, and what it turns away has to have the tensor engine's bits.

use anyhow::{Result, anyhow, ensure};
use clBLAS::engines::last_verdict;
use clBLAS::settings::{self, Settings};

use super::products::{Extent, probes};
use super::way::{Way, multiply};
use crate::array::Array;
use crate::call::{Call, Data, restart_with};
use crate::check::Inputs;
use crate::library::Library;
use crate::parallel::on_each;
use crate::verify::failure::Failure;

const AMPLE: usize = 1 << 30;
/// Sums that are shorter than this seldom pass the guard.
const LEAST_DEPTH: usize = 384;
const ALWAYS_ADMITTED: [Data; 4] = [Data::Normal, Data::ScaledLines, Data::Dented, Data::Faint];

/// C, and the verdict if there was one.
type Formed = Result<(Array, Option<bool>)>;

fn results(libraries: &[Library], calls: &[Call], way: Way, workspace_limit: usize) -> Vec<Formed> {
    let form =
        |library: &_, call: &_| Ok((multiply(library, call, &Inputs::poisoned(call))?, last_verdict()));
    way.during(|| {
        restart_with(Settings {
            gemm_kernel: way.engine,
            workspace_limit: Some(workspace_limit),
            reads_verdicts: true,
            ..Settings::clone(&settings::current())
        });
        on_each(libraries, calls, form)
    })
}

fn formed(result: &Formed) -> Result<&(Array, Option<bool>)> {
    result.as_ref().map_err(|error| anyhow!("{error:#}"))
}

fn verdict(call: &Call, scaled: &Formed, tensor: &Formed) -> Result<bool> {
    let (product, verdict) = formed(scaled)?;
    let is_admitted = verdict.ok_or_else(|| anyhow!("the guard has not run"))?;
    ensure!(is_admitted || !ALWAYS_ADMITTED.contains(&call.data), "the guard turns ordinary data away");
    ensure!(is_admitted || *product == formed(tensor)?.0, "turned away, it lacks the tensor engine's bits");
    Ok(is_admitted)
}

/// A product whose panels outgrow the workspace has the bits of the whole.
fn in_parts(libraries: &[Library], gemm: &Call, scaled: Way, extent: &Extent) -> Vec<(Call, Result<()>)> {
    let ([long, short, reals], scant) = extent.cramped;
    let depth = reals / gemm.precision().parts();
    let of = |data| probes(gemm, data, &[[long, short, depth], [short, long, depth]]);
    let calls = [Data::ScaledLines, Data::Spiked, Data::Rescaled].map(of).concat();
    let whole = results(libraries, &calls, scaled, AMPLE);
    // Queues that compete for a small workspace would leave each other none.
    let cut = results(&libraries[..1], &calls, scaled, scant);
    let check = |(whole, cut)| {
        ensure!(formed(whole)? == formed(cut)?, "in parts, it gives other bits");
        Ok(())
    };
    calls.into_iter().zip(whole.iter().zip(&cut).map(check)).collect()
}

pub fn run(libraries: &[Library], gemm: &Call, scaled: Way, extent: &Extent) -> Vec<Failure> {
    let is_apt = |sizes: &[usize; 3]| (LEAST_DEPTH..=scaled.most_depth).contains(&sizes[2]);
    let sizes: Vec<_> = extent.pattern_sizes.iter().copied().filter(is_apt).collect();
    let calls: Vec<_> = Data::PATTERNS.iter().flat_map(|&data| probes(gemm, data, &sizes)).collect();
    let [guarded, tensor] =
        [scaled, Way { engine: Some("tensor"), ..scaled }].map(|way| results(libraries, &calls, way, AMPLE));
    let verdicts: Vec<_> =
        (0..calls.len()).map(|at| verdict(&calls[at], &guarded[at], &tensor[at])).collect();

    println!("\nOf {} products of each kind, the scaled engine's guard admits:", sizes.len());
    for (data, verdicts) in Data::PATTERNS.iter().zip(verdicts.chunks(sizes.len())) {
        let admitted = verdicts.iter().filter(|verdict| matches!(verdict, Ok(true))).count();
        println!("{:<8}{:<18}{admitted:>8}", gemm.function.name(), data.word());
    }
    let verdicts = calls.into_iter().zip(verdicts.into_iter().map(|verdict| verdict.map(drop)));
    let failure = |(call, verdict): (Call, Result<()>)| Some(scaled.failure(&call, verdict.err()?));
    verdicts.chain(in_parts(libraries, gemm, scaled, extent)).filter_map(failure).collect()
}
