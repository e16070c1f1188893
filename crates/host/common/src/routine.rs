//! The routines, by family and precision.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Family {
    Gemm,
    Symm,
    Hemm,
    Syrk,
    Herk,
    Syr2k,
    Her2k,
    Trmm,
    Trsm,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Precision {
    S,
    D,
    C,
    Z,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Routine {
    pub family: Family,
    pub precision: Precision,
}

impl Routine {
    /// With the real forms of the Hermitian families, which nothing calls.
    pub const COUNT: usize = 36;

    pub fn all() -> impl Iterator<Item = Self> {
        use {Family::*, Precision::*};
        let families = [Gemm, Symm, Hemm, Syrk, Herk, Syr2k, Her2k, Trmm, Trsm];
        families.into_iter().flat_map(|family| [S, D, C, Z].map(|precision| Self { family, precision }))
    }

    /// Its place in [`Self::all`].
    pub fn index(self) -> usize {
        4 * self.family as usize + self.precision as usize
    }

    pub fn name(self) -> String {
        self.name_in_parts().concat()
    }

    pub fn name_in_parts(self) -> [&'static str; 2] {
        let families = ["gemm", "symm", "hemm", "syrk", "herk", "syr2k", "her2k", "trmm", "trsm"];
        [["s", "d", "c", "z"][self.precision as usize], families[self.family as usize]]
    }
}
