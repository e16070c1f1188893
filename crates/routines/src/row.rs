//! What a row of the table says.

use std::collections::BTreeMap;

use serde::Deserialize;

/// In the order in which the tool and the C suite keep a call's sizes.
pub const SIZES: [&str; 4] = ["M", "N", "K", "L"];

#[derive(Clone, Deserialize)]
pub struct Routine {
    pub name: String,
    pub prefixes: String,
    pub section: String,
    pub doc: String,
    pub takes: String,
    #[serde(default)]
    pub c_names: BTreeMap<String, String>,
    #[serde(default)]
    pub any_transpose: bool,
    pub calls: String,
    pub computes: Option<String>,
    #[serde(default)]
    pub conjugated: bool,
    pub checks: String,
    #[serde(default)]
    pub checks_of: BTreeMap<String, String>,
    /// Every other key.
    #[serde(flatten)]
    operands: BTreeMap<String, Operand>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an operand, since the key is no other that a row has")]
pub struct Operand {
    #[serde(rename = "use")]
    pub usage: Use,
    pub storage: Storage,
    shape: String,
    #[serde(default, rename = "is")]
    pub traits: Vec<Trait>,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Use { In, Out, Inout, Scratch }

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Storage { Dense, Band, Packed, Vector, Array }

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Trait { Symmetric, Hermitian, Triangular, TransA, TransB, Real, Index, Tight, Shared }

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Batching { None, Strided, Listed, Tight }

/// What a word of `takes` stands for.
#[derive(Clone, Copy)]
pub enum Parameter<'a> {
    /// One argument of this type.
    Flag(&'static str),
    /// An index into [`SIZES`].
    Size(usize),
    Window,
    /// A cosine counts as alpha, and a sine as beta.
    Scalar {
        is_beta: bool,
        is_real: bool,
    },
    Operand(&'a Operand),
    BatchCount(Batching),
}

impl Operand {
    pub fn is(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    /// The factors of its rows, and those of its columns.
    pub fn shape(&self) -> [Vec<&str>; 2] {
        let (rows, columns) = self.shape.split_once(',').unwrap_or((&self.shape, "1"));
        [rows, columns].map(|product| product.split('*').collect())
    }
}

impl Routine {
    pub(crate) fn parameter(&self, word: &str) -> Option<Parameter<'_>> {
        Some(match word {
            "order" => Parameter::Flag("clblasOrder"),
            "side" => Parameter::Flag("clblasSide"),
            "uplo" => Parameter::Flag("clblasUplo"),
            "transA" | "transB" => Parameter::Flag("clblasTranspose"),
            "diag" => Parameter::Flag("clblasDiag"),
            "mode" => Parameter::Flag("clblasKernelMode"),
            "extreme" => Parameter::Flag("clblasExtreme"),
            "job" | "jobU" | "jobVT" => Parameter::Flag("clblasJob"),
            "firstIndex" => Parameter::Flag("cl_uint"),
            "window" => Parameter::Window,
            "alpha" => Parameter::Scalar { is_beta: false, is_real: false },
            "beta" => Parameter::Scalar { is_beta: true, is_real: false },
            "realAlpha" | "cosine" => Parameter::Scalar { is_beta: false, is_real: true },
            "realBeta" | "sine" => Parameter::Scalar { is_beta: true, is_real: true },
            "stridedBatch" => Parameter::BatchCount(Batching::Strided),
            "listedBatch" => Parameter::BatchCount(Batching::Listed),
            "tightBatch" => Parameter::BatchCount(Batching::Tight),
            _ => match SIZES.iter().position(|&size| size == word) {
                Some(index) => Parameter::Size(index),
                None => Parameter::Operand(self.operands.get(word)?),
            },
        })
    }

    /// Each word of `takes`, with its meaning. A row with a word that has none is refused when it is read.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, Parameter<'_>)> {
        self.takes.split_whitespace().filter_map(|word| Some((word, self.parameter(word)?)))
    }

    /// In the order of the signature.
    pub fn operands(&self) -> impl Iterator<Item = (&str, &Operand)> {
        self.parameters().filter_map(|(word, parameter)| match parameter {
            Parameter::Operand(operand) => Some((word, operand)),
            _ => None,
        })
    }

    pub fn is_solver(&self) -> bool {
        self.section.starts_with("solvers")
    }

    pub fn batching(&self) -> Batching {
        let batching = |(_, parameter)| match parameter {
            Parameter::BatchCount(batching) => Some(batching),
            _ => None,
        };
        self.parameters().find_map(batching).unwrap_or(Batching::None)
    }
}
