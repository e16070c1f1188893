//! What there is to know about a routine: its mathematics, its storage and its parameters.

use std::ffi::c_void;

use clBLAS::model::Precision;

use super::Transpose;

/// Routines that differ only in precision, storage, conjugation or batching are one family.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Swap, Scal, Copy, Axpy, Axpby, Dot, Rotg, Rotmg, Rot, Rotm, Nrm2, Asum, Iamax,
    Gemv, Symv, Trmv, Trsv, Ger, Syr, Syr2, Omatcopy, Kron,
    Gemm, Gemmt, Symm, Syrk, Syr2k, Trmm, Trsm,
}

impl Family {
    /// The BLAS level. Omatcopy and kron, which run at memory speed, count as level 2.
    pub fn level(self) -> u8 {
        use Family::*;
        match self {
            Gemm | Gemmt | Symm | Syrk | Syr2k | Trmm | Trsm => 3,
            Gemv | Symv | Trmv | Trsv | Ger | Syr | Syr2 | Omatcopy | Kron => 2,
            _ => 1,
        }
    }

    pub fn solves(self) -> bool {
        matches!(self, Self::Trsv | Self::Trsm)
    }
}

/// How the routine's A is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Dense,
    Band,
    Packed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batching {
    None,
    Strided,
    /// With arrays of offsets and scalars.
    Listed,
}

/// One place in a routine's signature. An operand stands for its buffer and all that locates it there.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Order, Side, Uplo, TransA, TransB, Diag,
    /// An index into [`super::Call::sizes`].
    Size(usize),
    Alpha, Beta, Operand(char), BatchCount,
}

/// The name of the operand that takes the result of a reduction.
pub const RESULT: char = 'r';
pub const SCRATCH: char = 'w';

/// A routine in one precision.
#[derive(Debug)]
pub struct Function {
    pub precision: Precision,
    pub symbol: &'static str,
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

    /// The name without its precision, such as `gemm`.
    pub fn generic_name(&self) -> String {
        let name = self.name();
        match ["nrm2", "asum", "scal", "rot"].into_iter().find(|ending| name.ends_with(ending)) {
            Some(ending) => ending.into(),
            None if name.starts_with('i') => "iamax".into(),
            None => name[1..].into(),
        }
    }
}

#[derive(Debug)]
pub struct Routine {
    pub family: Family,
    pub functions: &'static [Function],
    pub format: Format,
    pub batching: Batching,
    /// Hermitian in place of symmetric; dotc and gerc in place of dotu and geru.
    pub conjugates: bool,
    pub has_real_alpha: bool,
    pub has_real_beta: bool,
}

impl Routine {
    pub(super) const fn new(family: Family, functions: &'static [Function]) -> Self {
        Self {
            family,
            functions,
            format: Format::Dense,
            batching: Batching::None,
            conjugates: false,
            has_real_alpha: false,
            has_real_beta: false,
        }
    }

    pub(super) const fn band(self) -> Self {
        Self { format: Format::Band, ..self }
    }

    pub(super) const fn packed(self) -> Self {
        Self { format: Format::Packed, ..self }
    }

    pub(super) const fn batched(self, batching: Batching) -> Self {
        Self { batching, ..self }
    }

    pub(super) const fn conjugating(self) -> Self {
        Self { conjugates: true, ..self }
    }

    pub(super) const fn real_alpha(self) -> Self {
        Self { has_real_alpha: true, ..self }
    }

    pub(super) const fn real_beta(self) -> Self {
        Self { has_real_beta: true, ..self }
    }

    /// The parameters in clBLAS's order, which every other BLAS shares but for details.
    pub fn signature(&self) -> &'static [Parameter] {
        use Parameter::*;
        const M: Parameter = Size(0);
        const N: Parameter = Size(1);
        const K: Parameter = Size(2);
        const L: Parameter = Size(3);
        const A: Parameter = Operand('a');
        const B: Parameter = Operand('b');
        const C: Parameter = Operand('c');
        const P: Parameter = Operand('p');
        const S: Parameter = Operand('s');
        const X: Parameter = Operand('x');
        const Y: Parameter = Operand('y');
        const R: Parameter = Operand(RESULT);
        const W: Parameter = Operand(SCRATCH);
        let band = self.format == Format::Band;
        match self.family {
            Family::Swap | Family::Copy => &[N, X, Y],
            Family::Scal => &[N, Alpha, X],
            Family::Axpy => &[N, Alpha, X, Y],
            Family::Axpby => &[N, Alpha, X, Beta, Y],
            Family::Dot => &[N, R, X, Y, W],
            Family::Nrm2 | Family::Asum | Family::Iamax => &[N, R, X, W],
            Family::Rotg => &[A, B, C, S],
            // A and B are the weights d1 and d2.
            Family::Rotmg => &[A, B, X, Y, P],
            // Alpha and beta are the cosine and the sine.
            Family::Rot => &[N, X, Y, Alpha, Beta],
            Family::Rotm => &[N, X, Y, P],
            Family::Gemv if band => &[Order, TransA, M, N, K, L, Alpha, A, X, Beta, Y],
            Family::Gemv => &[Order, TransA, M, N, Alpha, A, X, Beta, Y],
            Family::Symv if band => &[Order, Uplo, N, K, Alpha, A, X, Beta, Y],
            Family::Symv => &[Order, Uplo, N, Alpha, A, X, Beta, Y],
            Family::Trmv if band => &[Order, Uplo, TransA, Diag, N, K, A, X, W],
            Family::Trmv => &[Order, Uplo, TransA, Diag, N, A, X, W],
            Family::Trsv if band => &[Order, Uplo, TransA, Diag, N, K, A, X],
            Family::Trsv => &[Order, Uplo, TransA, Diag, N, A, X],
            Family::Ger => &[Order, M, N, Alpha, X, Y, A],
            Family::Syr => &[Order, Uplo, N, Alpha, X, A],
            Family::Syr2 => &[Order, Uplo, N, Alpha, X, Y, A],
            Family::Omatcopy => &[Order, TransA, M, N, Alpha, A, B],
            Family::Kron => &[Order, M, N, K, L, Alpha, A, B, C],
            Family::Gemm if self.batching == Batching::None => {
                &[Order, TransA, TransB, M, N, K, Alpha, A, B, Beta, C]
            }
            Family::Gemm => &[Order, TransA, TransB, M, N, K, Alpha, A, B, Beta, C, BatchCount],
            Family::Gemmt => &[Order, Uplo, TransA, TransB, N, K, Alpha, A, B, Beta, C],
            Family::Symm => &[Order, Side, Uplo, M, N, Alpha, A, B, Beta, C],
            Family::Syrk => &[Order, Uplo, TransA, N, K, Alpha, A, Beta, C],
            Family::Syr2k => &[Order, Uplo, TransA, N, K, Alpha, A, B, Beta, C],
            Family::Trmm | Family::Trsm => &[Order, Side, Uplo, TransA, Diag, M, N, Alpha, A, B],
        }
    }

    pub fn takes(&self, parameter: Parameter) -> bool {
        self.signature().contains(&parameter)
    }

    /// Which of a call's sizes the routine takes, in order.
    pub fn size_indices(&self) -> impl Iterator<Item = usize> {
        (0..4).filter(|&index| self.takes(Parameter::Size(index)))
    }

    /// The transposes that the routine accepts.
    pub fn transposes(&self, precision: Precision) -> &'static [Transpose] {
        use Transpose::*;
        match self.family {
            Family::Omatcopy => Transpose::ALL,
            Family::Syrk | Family::Syr2k if self.conjugates => &[No, Adjoint],
            Family::Syrk | Family::Syr2k if precision.is_complex() => &[No, Yes],
            _ => &[No, Yes, Adjoint],
        }
    }
}
