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

/// The functions that a name such as `sgemm`, `gemm`, `level3` or `solvers` stands for.
pub fn functions(name: &str) -> Vec<Call> {
    let (solvers, blas): (Vec<_>, Vec<_>) =
        Call::of_every_function().partition(|call| call.family().is_solver());
    match typed::word(name)
        .strip_prefix("level")
        .and_then(|level| level.trim_start_matches([' ', '-', '_']).parse::<u8>().ok())
    {
        Some(level) => blas.into_iter().filter(|call| call.family().level() == level).collect(),
        None if typed::word(name) == "solvers" => solvers,
        None => Call::named(name),
    }
}

/// An empty list excludes nothing.
pub struct Selection {
    /// The functions of each name.
    named: Vec<Vec<Call>>,
    precisions: Vec<Precision>,
}

impl Selection {
    /// The names come from [`patterns_and_names`].
    pub fn new(names: &[String], precisions: &[Precision]) -> Result<Self> {
        let named: Vec<_> = names.iter().map(|name| functions(name)).collect();
        for (name, functions) in names.iter().zip(&named) {
            ensure!(
                !functions.is_empty(),
                "there is no routine `{name}`; names are like sgemm, gemm, level3 and solvers"
            );
        }
        let selection = Self { named, precisions: precisions.into() };
        ensure!(
            Call::of_every_function().any(|call| selection.includes(&call)),
            "none of these routines has that precision"
        );
        Ok(selection)
    }

    /// For each name, the functions that it stands for.
    pub fn routines(&self) -> impl Iterator<Item = Vec<Call>> {
        self.named.iter().cloned()
    }

    pub fn includes(&self, call: &Call) -> bool {
        let is_it = |named: &Call| named.function.symbol == call.function.symbol;
        (self.named.is_empty() || self.named.iter().flatten().any(is_it))
            && (self.precisions.is_empty() || self.precisions.contains(&call.precision()))
    }
}
