//! A guard has to admit ordinary data, and what it turns away has to have the bits of the engine that takes over.

use anyhow::{Result, anyhow, ensure};
use clBLAS::engines::last_verdict;
use clBLAS::settings::{self, Settings};

use super::products::{Extent, probes};
use super::residues::check_bound;
use super::way::{Way, multiply};
use crate::array::Array;
use crate::call::{Call, Data, restart_with};
use crate::check::Inputs;
use crate::library::Library;
use crate::parallel::on_each;
use crate::verify::failure::Failure;

/// With less, the deepest complex products would be halved, and a verdict would be that of the second half alone.
pub const AMPLE: usize = 2 << 30;
/// For a product that is then formed again in parts.
const ROOM_FOR_THE_WHOLE: usize = 1 << 30;
/// Sums that are shorter than this seldom pass the guard.
const LEAST_DEPTH: usize = 384;
const ALWAYS_ADMITTED: [Data; 4] = [Data::Normal, Data::ScaledLines, Data::Dented, Data::Faint];

/// C, and the verdict if there was one.
pub type Formed = Result<(Array, Option<bool>)>;

pub fn results(libraries: &[Library], calls: &[Call], way: Way, workspace_limit: usize) -> Vec<Formed> {
    let form =
        |library: &_, call: &_| Ok((multiply(library, call, &Inputs::poisoned(call))?, last_verdict()));
    way.during(|| {
        restart_with(Settings {
            workspace_limit: Some(workspace_limit),
            reads_verdicts: true,
            ..Settings::clone(&settings::current())
        });
        on_each(libraries, calls, form)
    })
}

pub fn formed(result: &Formed) -> Result<&(Array, Option<bool>)> {
    result.as_ref().map_err(|error| anyhow!("{error:#}"))
}

fn verdict(call: &Call, guarded: &Formed, other: &Formed) -> Result<bool> {
    let (product, verdict) = formed(guarded)?;
    let is_admitted = verdict.ok_or_else(|| anyhow!("the guard has not run"))?;
    ensure!(is_admitted || !ALWAYS_ADMITTED.contains(&call.data), "the guard turns ordinary data away");
    ensure!(is_admitted || *product == formed(other)?.0, "turned away, it lacks the other engine's bits");
    Ok(is_admitted)
}

/// A product whose panels outgrow the workspace has the bits of the whole.
fn in_parts(libraries: &[Library], gemm: &Call, guarded: Way, extent: &Extent) -> Vec<(Call, Result<()>)> {
    let is_residues = guarded.engine == Some("residues");
    let ([long, short, reals], scant) = extent.cramped[usize::from(is_residues)];
    let long = if is_residues { long * size_of::<f32>() / gemm.precision().element_bytes() } else { long };
    let depth = reals / gemm.precision().parts();
    let of = |data| probes(gemm, data, &[[long, short, depth], [short, long, depth]]);
    let calls = [Data::ScaledLines, Data::Spiked, Data::Rescaled].map(of).concat();
    let whole = results(libraries, &calls, guarded, ROOM_FOR_THE_WHOLE);
    // Queues that compete for a small workspace would leave each other none.
    let cut = results(&libraries[..1], &calls, guarded, scant);
    let check = |(whole, cut)| {
        ensure!(formed(whole)? == formed(cut)?, "in parts, it gives other bits");
        Ok(())
    };
    calls.into_iter().zip(whole.iter().zip(&cut).map(check)).collect()
}

pub fn run(libraries: &[Library], gemm: &Call, guarded: Way, extent: &Extent) -> Vec<Failure> {
    let is_residues = guarded.engine == Some("residues");
    let (other, attacks) = match is_residues {
        // The library would not choose it for products so small.
        true => (Way { engine: None, ..guarded }, Data::ATTACKS),
        false => (Way { engine: Some("tensor"), kernel: Some("tensor"), ..guarded }, &[][..]),
    };
    let is_apt = |sizes: &[usize; 3]| (LEAST_DEPTH..=guarded.most_depth).contains(&sizes[2]);
    let sizes: Vec<_> = extent.pattern_sizes.iter().copied().filter(is_apt).collect();
    let kinds = [Data::PATTERNS, attacks].concat();
    let calls: Vec<_> = kinds.iter().flat_map(|&data| probes(gemm, data, &sizes)).collect();
    let [own, others] = [guarded, other].map(|way| results(libraries, &calls, way, AMPLE));
    let verdicts = on_each(libraries, &(0..calls.len()).collect::<Vec<_>>(), |_, &at| {
        let is_admitted = verdict(&calls[at], &own[at], &others[at])?;
        if is_admitted && is_residues {
            check_bound(&calls[at], &own[at])?;
        }
        Ok(is_admitted)
    });

    println!(
        "\nOf {} products of each kind, the {} engine's guard admits:",
        sizes.len(),
        guarded.engine.unwrap_or_default()
    );
    for (data, verdicts) in kinds.iter().zip(verdicts.chunks(sizes.len())) {
        let admitted = verdicts.iter().filter(|verdict| matches!(verdict, Ok(true))).count();
        println!("{:<8}{:<18}{admitted:>8}", gemm.function.name(), data.word());
    }
    let verdicts = calls.into_iter().zip(verdicts.into_iter().map(|verdict| verdict.map(drop)));
    let failure = |(call, verdict): (Call, Result<()>)| Some(guarded.failure(&call, verdict.err()?));
    verdicts.chain(in_parts(libraries, gemm, guarded, extent)).filter_map(failure).collect()
}
