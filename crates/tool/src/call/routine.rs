//! What there is to know about a routine: its mathematics, its storage and its parameters.

use std::ffi::c_void;

use clBLAS::model::Precision;

use super::{Access, Transpose};

/// Routines that differ only in precision, storage, conjugation or batching are one family.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Swap, Scal, Copy, Axpy, Axpby, Dot, Rotg, Rotmg, Rot, Rotm, Nrm2, Asum, Iamax,
    Iamin, Imax, Imin, Sum, Had,
    Gemv, Symv, Trmv, Trsv, Ger, Syr, Syr2, Omatcopy, Kron, Im2col, Col2im,
    Gemm, Gemmt, Symm, Syrk, Syr2k, Trmm, Trsm, Convgemm,
    Potrf, Potrs, Posv, Potri, Trtri, Getrf, Getrs, Gesv, Getri, Laswp,
    Geqrf, Orgqr, Ormqr, Gels, Syevd, Gesvd, Gelsd,
}

impl Family {
    /// The BLAS level. The copies and kron, which run at memory speed, count as level 2, and the solvers as level 3.
    pub fn level(self) -> u8 {
        use Family::*;
        match self {
            Gemm | Gemmt | Symm | Syrk | Syr2k | Trmm | Trsm | Convgemm => 3,
            Gemv | Symv | Trmv | Trsv | Ger | Syr | Syr2 | Omatcopy | Kron | Im2col | Col2im => 2,
            _ if self.is_solver() => 3,
            _ => 1,
        }
    }

    /// Whether the routine is one of LAPACK's.
    pub fn is_solver(self) -> bool {
        self as u8 >= Self::Potrf as u8
    }

    pub fn finds_index(self) -> bool {
        matches!(self, Self::Iamax | Self::Iamin | Self::Imax | Self::Imin)
    }

    /// Whether it is one of BLAS's triangular solves.
    pub fn solves(self) -> bool {
        matches!(self, Self::Trsv | Self::Trsm)
    }
}

/// How an operand is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Dense,
    Band,
    Packed,
    Vector,
    Array,
}

/// A factor of an operand's count of rows or columns. routines.toml explains each.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    Number(usize),
    /// An index into [`super::Call::sizes`].
    Size(usize),
    SideLength,
    OpRows,
    OpColumns,
    Shorter,
    Longer,
    LeftVectors,
    RightVectors,
    SpanOfX,
    Taps,
    Windows,
}

/// What else routines.toml says of an operand.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Symmetric, Hermitian, Triangular, TransA, TransB, Real, Index, Tight, Shared,
}

/// An operand before a call gives it sizes and flags.
#[derive(Debug)]
pub struct OperandKind {
    pub name: char,
    pub word: &'static str,
    pub access: Access,
    pub format: Format,
    pub rows: &'static [Extent],
    pub columns: &'static [Extent],
    pub traits: &'static [Trait],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batching {
    None,
    Strided,
    /// With arrays of offsets and scalars.
    Listed,
    /// With nothing that says where its items are.
    Tight,
}

/// One place in a routine's signature. An operand stands for its buffer and all that locates it there.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Order, Side, Uplo, TransA, TransB, Diag, Mode, Window,
    /// An index into [`super::Call::sizes`].
    Size(usize),
    /// An index into [`super::Call::jobs`].
    Job(usize),
    Alpha, Beta, Operand(char), BatchCount,
}

/// The name of the operand that takes the result of a reduction.
pub const RESULT: char = 'r';

/// A routine in one precision.
#[derive(Debug)]
pub struct Function {
    pub precision: Precision,
    pub symbol: &'static str,
    /// The name without its precision, such as `gemm`.
    pub generic_name: &'static str,
    pub address: fn() -> *const c_void,
}

impl Function {
    /// The symbol without the library's prefix, such as `Sgemm`.
    pub fn stem(&self) -> &'static str {
        &self.symbol["clblas".len()..]
    }

    /// The name on the command line, such as `sgemm`.
    pub fn name(&self) -> String {
        self.stem().to_lowercase()
    }
}

#[derive(Debug)]
pub struct Routine {
    pub family: Family,
    pub functions: &'static [Function],
    /// In clBLAS's order, which every other BLAS shares but for details.
    pub signature: &'static [Parameter],
    /// In the order of the signature.
    pub operands: &'static [OperandKind],
    pub batching: Batching,
    /// Hermitian in place of symmetric; dotc and gerc in place of dotu and geru.
    pub conjugates: bool,
    pub has_real_alpha: bool,
    pub has_real_beta: bool,
}

impl Routine {
    /// Whether a matrix of the routine is stored as a band.
    pub fn is_band(&self) -> bool {
        self.operands.iter().any(|operand| operand.format == Format::Band)
    }

    pub fn takes(&self, parameter: Parameter) -> bool {
        self.signature.contains(&parameter)
    }

    /// Which of a call's sizes the routine takes, in order.
    pub fn size_indices(&self) -> impl Iterator<Item = usize> {
        self.signature.iter().filter_map(|parameter| match *parameter {
            Parameter::Size(index) => Some(index),
            _ => None,
        })
    }

    /// The keys of a call's text that set its jobs.
    pub fn job_keys(&self) -> &'static [&'static str] {
        match self.family {
            Family::Syevd => &["jobz"],
            Family::Gesvd => &["jobu", "jobvt"],
            _ => &[],
        }
    }

    /// gelsd's scalar has a name of its own.
    pub fn alpha_key(&self) -> &'static str {
        if self.family == Family::Gelsd { "rcond" } else { "alpha" }
    }

    /// The transposes that the routine accepts.
    pub fn transposes(&self, precision: Precision) -> &'static [Transpose] {
        use Transpose::*;
        match self.family {
            Family::Omatcopy => Transpose::ALL,
            Family::Ormqr | Family::Gels if precision.is_complex() => &[No, Adjoint],
            Family::Ormqr | Family::Gels => &[No, Yes],
            Family::Syrk | Family::Syr2k if self.conjugates => &[No, Adjoint],
            Family::Syrk | Family::Syr2k if precision.is_complex() => &[No, Yes],
            _ => &[No, Yes, Adjoint],
        }
    }
}
