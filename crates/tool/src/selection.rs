//! Choosing routines by name and precision.

use anyhow::{Context, Result, ensure};
use clBLAS::model::Precision;

use crate::call::Call;

pub fn parse_precision(letter: &str) -> Result<Precision> {
    let precision =
        Precision::ALL.into_iter().find(|precision| letter.to_lowercase().chars().eq([precision.letter()]));
    precision.context("the precisions are s, d, c, z and h")
}

/// Tells the calls among a command's words from the names.
pub fn calls_and_names(words: &[String]) -> Result<(Vec<Call>, Vec<&str>)> {
    let (patterns, names): (Vec<_>, _) =
        words.iter().map(String::as_str).partition(|word| word.contains(':'));
    Ok((patterns.into_iter().map(Call::expand).collect::<Result<Vec<_>>>()?.concat(), names))
}

/// An empty list excludes nothing.
pub struct Selection {
    names: Vec<String>,
    precisions: Vec<Precision>,
}

impl Selection {
    /// A name is like `sgemm`, `gemm` or `level3`.
    pub fn new(names: &[&str], precisions: &[Precision]) -> Result<Self> {
        let names: Vec<_> = names.iter().map(|name| name.to_lowercase()).collect();
        for name in &names {
            let is_known = Call::of_every_function().any(|call| is_named(&call, name));
            ensure!(is_known, "there is no routine `{name}`; names are like sgemm, gemm and level3");
        }
        let selection = Self { names, precisions: precisions.into() };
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
