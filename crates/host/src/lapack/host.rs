//! Calling the LAPACK that the program is bound to.

use clblas_host_common::routine::Solver;

use super::signature::Parameter::{self, *};
use super::signature::{Pointers, Signature};
use crate::words::{self, Integers, Width};

/// Each working array, with its length.
pub const WORK_ARRAYS: [(Parameter, Parameter); 3] = [(Work, Lwork), (Rwork, Lrwork), (Iwork, Liwork)];

/// One routine of one LAPACK, under one spelling.
pub struct HostLapack {
    pub solver: Solver,
    pub signature: Signature,
    pub own: usize,
    pub ilaver: usize,
    pub width: Width,
}

impl HostLapack {
    pub fn new(solver: Solver, own: usize, ilaver: usize) -> Self {
        Self { solver, signature: Signature::of(solver), own, ilaver, width: Width::default() }
    }

    /// Names do not tell. This asks for the version, of which short integers fill only the first half.
    pub fn integers(&self) -> Integers {
        self.width.or_ask(|| {
            type Version = unsafe extern "C" fn(&mut i64, &mut i64, &mut i64);
            let mut major = -1;
            // SAFETY: the signature is ilaver's.
            unsafe { std::mem::transmute::<usize, Version>(self.ilaver)(&mut major, &mut 0, &mut 0) };
            major >= 0
        })
    }

    /// # Safety
    /// The pointers are what LAPACK asks for.
    #[inline]
    pub unsafe fn run(&self, pointers: &Pointers) {
        // SAFETY: the caller's promise.
        unsafe { words::invoke_with_words(self.own, &pointers.words) }
    }

    /// What the routine would leave at the start of each of [`WORK_ARRAYS`], which is the length that it likes best.
    /// It is 0 for an array about which it says nothing.
    ///
    /// # Safety
    /// The pointers are what LAPACK asks for, and every argument but the lengths is valid.
    pub unsafe fn wanted_lengths(&self, mut pointers: Pointers) -> [f64; 3] {
        if pointers.get(Work).is_none() {
            return [0.0; 3];
        }
        let (mut answers, mut info, query) = ([0_u128; 3], 0_i64, -1_i64);
        let places = answers.each_mut().map(|answer| std::ptr::from_mut(answer).expose_provenance());
        for ((array, length), place) in WORK_ARRAYS.into_iter().zip(places) {
            pointers.set(array, place);
            pointers.set(length, (&raw const query).expose_provenance());
        }
        pointers.set(Info, (&raw mut info).expose_provenance());
        let (is_double, [work, rwork, iwork]) = (self.solver.precision.is_double(), places);
        // SAFETY: a query writes only these numbers, and may clear the count of eigenvalues.
        unsafe {
            self.run(&pointers);
            let integer = self.integers().fetch(iwork).map(|length| length as f64);
            [words::fetch_real(work, is_double), words::fetch_real(rwork, is_double), integer]
                .map(Option::unwrap_or_default)
        }
    }
}
