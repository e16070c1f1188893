//! The routines of the BLAS and of LAPACK, by family and precision.

use std::fmt;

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

impl Precision {
    pub const ALL: [Self; 4] = [Self::S, Self::D, Self::C, Self::Z];

    fn letter(self) -> &'static str {
        ["s", "d", "c", "z"][self as usize]
    }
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
        use Family::*;
        let families = [Gemm, Symm, Hemm, Syrk, Herk, Syr2k, Her2k, Trmm, Trsm];
        families.into_iter().flat_map(|family| Precision::ALL.map(|precision| Self { family, precision }))
    }

    /// Its place in [`Self::all`].
    pub fn index(self) -> usize {
        4 * self.family as usize + self.precision as usize
    }

    pub fn name_in_parts(self) -> [&'static str; 2] {
        let families = ["gemm", "symm", "hemm", "syrk", "herk", "syr2k", "her2k", "trmm", "trsm"];
        [self.precision.letter(), families[self.family as usize]]
    }
}

/// LAPACK's routines, by their real names.
#[rustfmt::skip]
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    Potrf, Potrs, Posv, Potri, Trtri, Trtrs, Getrf, Getrs, Gesv, Getri,
    Geqrf, Orgqr, Ormqr, Gels, Syev, Syevd, Syevr, Gesvd, Gesdd, Gelsd,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solver {
    pub method: Method,
    pub precision: Precision,
}

impl Solver {
    /// Each method with its real and its complex name, in the order of [`Method`].
    #[rustfmt::skip]
    const METHODS: [(Method, [&str; 2]); 20] = {
        use Method::*;
        [
            (Potrf, ["potrf"; 2]), (Potrs, ["potrs"; 2]), (Posv, ["posv"; 2]), (Potri, ["potri"; 2]),
            (Trtri, ["trtri"; 2]), (Trtrs, ["trtrs"; 2]),
            (Getrf, ["getrf"; 2]), (Getrs, ["getrs"; 2]), (Gesv, ["gesv"; 2]), (Getri, ["getri"; 2]),
            (Geqrf, ["geqrf"; 2]), (Orgqr, ["orgqr", "ungqr"]), (Ormqr, ["ormqr", "unmqr"]), (Gels, ["gels"; 2]),
            (Syev, ["syev", "heev"]), (Syevd, ["syevd", "heevd"]), (Syevr, ["syevr", "heevr"]),
            (Gesvd, ["gesvd"; 2]), (Gesdd, ["gesdd"; 2]), (Gelsd, ["gelsd"; 2]),
        ]
    };

    pub fn all() -> impl Iterator<Item = Self> {
        let in_each_precision = |(method, _)| Precision::ALL.map(|precision| Self { method, precision });
        Self::METHODS.into_iter().flat_map(in_each_precision)
    }

    pub fn name_in_parts(self) -> [&'static str; 2] {
        let (_, names) = Self::METHODS[self.method as usize];
        [self.precision.letter(), names[usize::from(self.precision.is_complex())]]
    }
}

/// Any routine that the library sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Name {
    Blas(Routine),
    Lapack(Solver),
}

impl Name {
    pub const COUNT: usize = Routine::COUNT + 4 * Solver::METHODS.len();

    pub fn all() -> impl Iterator<Item = Self> {
        Routine::all().map(Self::Blas).chain(Solver::all().map(Self::Lapack))
    }

    /// Its place in [`Self::all`].
    pub fn index(self) -> usize {
        match self {
            Self::Blas(routine) => routine.index(),
            Self::Lapack(solver) => Routine::COUNT + 4 * solver.method as usize + solver.precision as usize,
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = match self {
            Self::Blas(routine) => routine.name_in_parts(),
            Self::Lapack(solver) => solver.name_in_parts(),
        };
        formatter.pad(&parts.concat())
    }
}
