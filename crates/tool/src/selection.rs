//! Choosing routines by name and precision.

use anyhow::{Context, Result, ensure};
use clBLAS::model::Precision;

use crate::call::Call;
use crate::typed;

pub fn parse_precision(letter: &str) -> Result<Precision> {
    let precision =
        Precision::ALL.into_iter().find(|precision| typed::word(letter).chars().eq([precision.letter()]));
    precision.context("the precisions are s, d, c, z and h")
}

/// Tells the patterns of calls among a command's words from the names.
pub fn patterns_and_names(words: &[String]) -> Result<(Vec<String>, Vec<String>)> {
    let (patterns, names): (Vec<_>, _) =
        typed::rejoined(words).into_iter().partition(|word| word.contains(':'));
    let names: Vec<_> = names.iter().flat_map(|list| typed::items(list, ',')).map(typed::word).collect();
    ensure!(words.is_empty() || !patterns.is_empty() || !names.is_empty(), "the routine's name is empty");
    Ok((patterns, names))
}

/// An empty list excludes nothing.
pub struct Selection {
    names: Vec<String>,
    precisions: Vec<Precision>,
}

impl Selection {
    /// A name comes from [`patterns_and_names`], and is like `sgemm`, `gemm` or `level3`.
    pub fn new(names: &[String], precisions: &[Precision]) -> Result<Self> {
        for name in names {
            let is_known = Call::of_every_function().any(|call| is_named(&call, name));
            ensure!(is_known, "there is no routine `{name}`; names are like sgemm, gemm and level3");
        }
        let selection = Self { names: names.into(), precisions: precisions.into() };
        ensure!(
            Call::of_every_function().any(|call| selection.includes(&call)),
            "none of these routines has that precision"
        );
        Ok(selection)
    }

    pub fn includes(&self, call: &Call) -> bool {
        (self.names.is_empty() || self.names.iter().any(|name| is_named(call, name)))
            && (self.precisions.is_empty() || self.precisions.contains(&call.precision()))
    }
}

fn is_named(call: &Call, name: &str) -> bool {
    [call.function.name(), call.function.generic_name.into(), format!("level{}", call.family().level())]
        .iter()
        .any(|own| own == name)
}
