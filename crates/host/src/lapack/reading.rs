//! Reads a call from its arguments. It accepts only what every LAPACK would, so the program's own reports all faults.

use clblas_host_common::call::{Block, Transpose};
use clblas_host_common::routine::{Method, Solver};
use clblas_host_common::solve::{Area, Slot, Solve, Vectors};
use clblas_host_common::tally::Outcome::{self, BadArguments};

use super::host::WORK_ARRAYS;
use super::signature::Parameter::{self, *};
use super::signature::Pointers;
use crate::orders::is_small;
use crate::words::{self, Integers};

/// A program's call, or a trial that is made like one.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub solver: Solver,
    pub integers: Integers,
    pub pointers: &'a Pointers<'a>,
}

/// An operand, and the program's arrays that it comes from and goes to.
#[derive(Clone, Copy)]
pub struct Route {
    pub area: Area,
    pub from: Block,
    pub to: Block,
}

impl<'a> Invocation<'a> {
    /// # Safety
    /// The pointers are what LAPACK asks of a caller of this routine, for as long as this lives.
    #[inline]
    pub unsafe fn new(solver: Solver, integers: Integers, pointers: &'a Pointers<'a>) -> Self {
        Self { solver, integers, pointers }
    }

    #[inline]
    fn integer(&self, parameter: Parameter) -> Option<i64> {
        // SAFETY: the promise made to `new`.
        unsafe { self.integers.fetch(self.pointers.address(parameter)) }
    }

    #[inline]
    fn size(&self, parameter: Parameter) -> Option<usize> {
        self.integer(parameter)?.try_into().ok()
    }

    /// The first of `letters` if the routine has no such parameter.
    fn letter(&self, parameter: Parameter, letters: &[u8]) -> Option<u8> {
        let Some(address) = self.pointers.get(parameter) else { return Some(letters[0]) };
        // SAFETY: the promise made to `new`.
        let given = unsafe { words::fetch::<u8>(address) }?.to_ascii_uppercase();
        letters.contains(&given).then_some(given)
    }

    pub fn is_query(&self) -> bool {
        WORK_ARRAYS.iter().any(|&(_, length)| self.integer(length) == Some(-1))
    }

    /// This is all that a small call waits for, so the smallest are told by N alone.
    #[inline]
    pub fn is_surely_small(&self) -> bool {
        self.size(N).is_some_and(|n| is_small(n, u64::MAX))
            || self.at_most().is_some_and(|solve| is_small(solve.narrowest(), solve.operations()))
    }

    /// The call with these sizes that has the most arithmetic.
    #[inline]
    pub fn at_most(&self) -> Option<Solve> {
        let size_or =
            |parameter, absent| self.pointers.get(parameter).map_or(Some(absent), |_| self.size(parameter));
        let n = self.size(N)?;
        Some(Solve {
            solver: self.solver,
            lower: false,
            unit_diagonal: false,
            on_right: false,
            transpose: Transpose::None,
            vectors: [Vectors::All; 2],
            sizes: [size_or(M, n)?, n, size_or(K, 0)?],
            rcond: 0.0,
        })
    }

    pub fn solve(&self) -> Result<Solve, Outcome> {
        let solve = self.with_flags().ok_or(BadArguments)?;
        let [m, n, k] = solve.sizes;
        let is_consistent = match self.solver.method {
            Method::Orgqr => k <= n && n <= m,
            Method::Ormqr => k <= if solve.on_right { n } else { m },
            _ => true,
        };
        match self.letter(Range, b"AVI") {
            _ if !is_consistent => Err(BadArguments),
            Some(b'A') if !solve.rcond.is_nan() => Ok(solve),
            Some(_) => Err(Outcome::Unsupported),
            None => Err(BadArguments),
        }
    }

    /// Whether there is nothing to compute.
    pub fn is_empty(&self) -> bool {
        [M, N, K].into_iter().any(|size| self.integer(size) == Some(0))
    }

    fn with_flags(&self) -> Option<Solve> {
        let Solver { method, precision } = self.solver;
        let transposes: &[u8] = match (method, precision.is_complex()) {
            (Method::Ormqr | Method::Gels, true) => b"NC",
            (Method::Ormqr | Method::Gels, false) => b"NT",
            _ => b"NTC",
        };
        let sized = self.at_most()?;
        // SAFETY: the promise made to `new`.
        let real_at = |address| unsafe { words::fetch_real(address, precision.is_double()) };
        let rcond = self.pointers.get(Rcond).map_or(Some(0.0), real_at)?;
        Some(Solve {
            lower: self.letter(Uplo, b"UL")? == b'L',
            unit_diagonal: self.letter(Diag, b"NU")? == b'U',
            on_right: self.letter(Side, b"LR")? == b'R',
            transpose: match self.letter(Trans, transposes)? {
                b'N' => Transpose::None,
                b'T' => Transpose::Plain,
                _ => Transpose::Conjugate,
            },
            vectors: self.jobs(sized.sizes)?.map(|job| match job {
                b'N' => Vectors::None,
                b'A' | b'V' => Vectors::All,
                _ => Vectors::Thin,
            }),
            // LAPACK's gelsd takes the machine's precision for all of these.
            rcond: if rcond <= 0.0 || rcond >= 1.0 { -1.0 } else { rcond },
            ..sized
        })
    }

    /// For the left and the right vectors, in the letters of gesvd.
    fn jobs(&self, [m, n, _]: [usize; 3]) -> Option<[u8; 2]> {
        match self.solver.method {
            Method::Gesvd => {
                Some([self.letter(Job, b"NSAO")?, self.letter(JobVt, b"NSAO")?]).filter(|jobs| jobs != b"OO")
            }
            Method::Gesdd => Some(match self.letter(Job, b"NSAO")? {
                b'O' if m >= n => *b"OA",
                b'O' => *b"AO",
                job => [job; 2],
            }),
            _ => Some([self.letter(Job, b"NV")?, b'N']),
        }
    }

    /// For each area but the status. `None` if an array is missing, or its leading dimension too small.
    pub fn routes(&self, solve: &Solve) -> Option<Vec<Route>> {
        let ([left, right], is_syevr) = (self.jobs(solve.sizes)?, self.solver.method == Method::Syevr);
        let route = |area: Area| {
            let from = match area.slot {
                Slot::U if left == b'O' => self.block(Slot::A, area.block),
                Slot::Vt if right == b'O' => self.block(Slot::A, area.block),
                slot => self.block(slot, area.block),
            }?;
            let is_z = is_syevr && area.slot == Slot::A && area.store.is_some();
            Some(Route { area, from, to: if is_z { self.block(Slot::U, area.block)? } else { from } })
        };
        let is_there = |parameter| self.pointers.get(parameter) != Some(0);
        let has_leading_dimension = |ld| self.pointers.get(ld).is_none() || self.integer(ld) >= Some(1);
        let is_whole = [Info, Rank, Found, Work].into_iter().all(is_there)
            && [Ldu, Ldvt].into_iter().all(has_leading_dimension);
        is_whole.then_some(())?;
        solve.areas().into_iter().filter(|area| area.slot != Slot::Status).map(route).collect()
    }

    fn block(&self, slot: Slot, staged: Block) -> Option<Block> {
        let (array, ld) = parameters_of(slot);
        let (address, ld) = (self.pointers.address(array), ld.map_or(Some(staged.rows), |ld| self.size(ld))?);
        let element_bytes = if slot == Slot::Pivots { self.integers.bytes() } else { staged.element_bytes };
        let end = ld.checked_mul(staged.columns)?.checked_mul(element_bytes)?.checked_add(address);
        (address != 0 && end.is_some() && ld >= staged.rows).then_some(Block {
            address,
            ld,
            element_bytes,
            ..staged
        })
    }

    /// Whether each working array is as long as the routine `wants`, or as its manual says that it must be.
    pub fn has_room(&self, solve: &Solve, wants: [f64; 3]) -> bool {
        let ([m, n, k], is_complex) = (solve.sizes, self.solver.precision.is_complex());
        let (shorter, longer) = (m.min(n), m.max(n));
        let least_work = match (self.solver.method, is_complex) {
            (Method::Ormqr, _) if solve.on_right => m,
            (Method::Getri | Method::Geqrf | Method::Orgqr | Method::Ormqr, _) => n,
            (Method::Gels, _) => shorter + shorter.max(k),
            (Method::Syev, false) => 3 * n - 1,
            (Method::Syev, true) => 2 * n - 1,
            (Method::Syevr, false) => 26 * n,
            (Method::Syevr, true) => 2 * n,
            (Method::Syevd, false) if solve.vectors[0] == Vectors::None => 2 * n + 1,
            (Method::Syevd, true) if solve.vectors[0] == Vectors::None => n + 1,
            (Method::Syevd, false) => 2 * n * n + 6 * n + 1,
            (Method::Syevd, true) => n * n + 2 * n,
            (Method::Gesvd, false) => (3 * shorter + longer).max(5 * shorter),
            (Method::Gesvd, true) => 2 * shorter + longer,
            _ => usize::MAX,
        };
        let least = [wants[0].min(least_work as f64), wants[1], wants[2]];
        WORK_ARRAYS.iter().zip(least).all(|(&(_, length), least)| {
            self.pointers.get(length).is_none()
                || self.integer(length).is_some_and(|given| given as f64 >= least.max(1.0))
        })
    }
}

/// The array, and its leading dimension if it has one.
pub fn parameters_of(slot: Slot) -> (Parameter, Option<Parameter>) {
    match slot {
        Slot::A => (A, Some(Lda)),
        Slot::B => (B, Some(Ldb)),
        Slot::U => (U, Some(Ldu)),
        Slot::Vt => (Vt, Some(Ldvt)),
        Slot::Pivots => (Pivots, None),
        Slot::Tau => (Tau, None),
        Slot::Values => (Values, None),
        Slot::Status => (Info, None),
    }
}
