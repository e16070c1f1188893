//! The parameters of each routine, in Fortran's order.

use clblas_host_common::routine::{Method, Solver};

use crate::words::Words;

#[rustfmt::skip]
#[derive(Clone, Copy, PartialEq)]
pub enum Parameter {
    // Letters.
    Side, Uplo, Trans, Diag, Range, Job, JobVt,
    // Integers. K counts right-hand sides or reflectors.
    M, N, K, Lda, Ldb, Ldu, Ldvt, Lwork, Lrwork, Liwork,
    // Arrays. The C of ormqr is B, and the Z of syevr is U.
    A, B, Pivots, Tau, Values, U, Vt, Support, Work, Rwork, Iwork,
    // Single numbers. Unused stands for those that choose some of the eigenvalues.
    Rcond, Rank, Found, Unused, Info,
}
use Parameter::*;

impl Parameter {
    pub const COUNT: usize = Info as usize + 1;

    pub fn is_letter(self) -> bool {
        self as usize <= JobVt as usize
    }

    /// Those of the complex routine.
    #[rustfmt::skip]
    fn list(method: Method) -> &'static [Self] {
        match method {
            Method::Potrf | Method::Potri => &[Uplo, N, A, Lda, Info],
            Method::Potrs | Method::Posv => &[Uplo, N, K, A, Lda, B, Ldb, Info],
            Method::Trtri => &[Uplo, Diag, N, A, Lda, Info],
            Method::Trtrs => &[Uplo, Trans, Diag, N, K, A, Lda, B, Ldb, Info],
            Method::Getrf => &[M, N, A, Lda, Pivots, Info],
            Method::Getrs => &[Trans, N, K, A, Lda, Pivots, B, Ldb, Info],
            Method::Gesv => &[N, K, A, Lda, Pivots, B, Ldb, Info],
            Method::Getri => &[N, A, Lda, Pivots, Work, Lwork, Info],
            Method::Geqrf => &[M, N, A, Lda, Tau, Work, Lwork, Info],
            Method::Orgqr => &[M, N, K, A, Lda, Tau, Work, Lwork, Info],
            Method::Ormqr => &[Side, Trans, M, N, K, A, Lda, Tau, B, Ldb, Work, Lwork, Info],
            Method::Gels => &[Trans, M, N, K, A, Lda, B, Ldb, Work, Lwork, Info],
            Method::Syev => &[Job, Uplo, N, A, Lda, Values, Work, Lwork, Rwork, Info],
            Method::Syevd => &[Job, Uplo, N, A, Lda, Values, Work, Lwork, Rwork, Lrwork, Iwork, Liwork, Info],
            Method::Syevr => &[
                Job, Range, Uplo, N, A, Lda, Unused, Unused, Unused, Unused, Unused, Found, Values, U, Ldu, Support,
                Work, Lwork, Rwork, Lrwork, Iwork, Liwork, Info,
            ],
            Method::Gesvd => &[Job, JobVt, M, N, A, Lda, Values, U, Ldu, Vt, Ldvt, Work, Lwork, Rwork, Info],
            Method::Gesdd => &[Job, M, N, A, Lda, Values, U, Ldu, Vt, Ldvt, Work, Lwork, Rwork, Iwork, Info],
            Method::Gelsd => &[M, N, K, A, Lda, B, Ldb, Values, Rcond, Rank, Work, Lwork, Rwork, Iwork, Info],
        }
    }
}

/// Which word each parameter of one routine is.
#[derive(Clone, Copy)]
pub struct Signature {
    places: [Option<u8>; Parameter::COUNT],
    /// With the hidden lengths.
    pub word_count: usize,
}

impl Signature {
    pub fn of(Solver { method, precision }: Solver) -> Self {
        let own = Parameter::list(method)
            .iter()
            .filter(|it| precision.is_complex() || !matches!(it, Rwork | Lrwork));
        let mut made = Self { places: [None; Parameter::COUNT], word_count: 0 };
        for (place, &parameter) in own.enumerate() {
            made.places[parameter as usize] = Some(place as u8);
            made.word_count += 1 + usize::from(parameter.is_letter());
        }
        made
    }
}

/// The arguments of one call. Each is an address.
#[derive(Clone, Copy)]
pub struct Pointers<'a> {
    pub signature: &'a Signature,
    pub words: Words,
}

impl Pointers<'_> {
    /// `None` if the routine has no such parameter.
    #[inline]
    pub fn get(&self, parameter: Parameter) -> Option<usize> {
        Some(self.words[usize::from(self.signature.places[parameter as usize]?)])
    }

    /// Null if the routine has no such parameter.
    #[inline]
    pub fn address(&self, parameter: Parameter) -> usize {
        self.get(parameter).unwrap_or(0)
    }

    /// Does nothing if the routine has no such parameter.
    pub fn set(&mut self, parameter: Parameter, address: usize) {
        if let Some(place) = self.signature.places[parameter as usize] {
            self.words[usize::from(place)] = address;
        }
    }
}
