//! A solve's way to the device and back. The program's arrays are written only when all of the result is in the
//! staging memory and has been checked, after which nothing can fail.

use clblas_host_common::call::Block;
use clblas_host_common::solve::{Area, Slot, Solve};
use clblas_host_common::tally::Outcome;

use super::reading::{Invocation, Route};
use super::signature::Parameter::*;
use crate::offload::{Task, Worker};
use crate::words::{self, Integers};

const STAGED_INTEGERS: Integers = Integers { are_long: false };

pub struct Journey<'a> {
    pub invocation: Invocation<'a>,
    pub solve: Solve,
    pub routes: Vec<Route>,
    /// What the program's LAPACK would leave at the start of each working array.
    pub wanted_lengths: [f64; 3],
}

impl Journey<'_> {
    pub fn make(&self, worker: &mut Worker) -> Result<(), Outcome> {
        let (hall, start) = worker.room_for(&self.solve)?;
        let staged = |area: &Area| Block { address: start + area.block.address, ..area.block };
        let (copier, own_integers) = (&worker.copier, self.invocation.integers);
        for Route { area, from, .. } in &self.routes {
            let Some(shape) = area.load else { continue };
            // SAFETY: the arrays are the program's, the areas fit the hall, and it is our turn.
            unsafe {
                if area.slot == Slot::Pivots {
                    self.are_pivots(from, own_integers).then_some(()).ok_or(Outcome::BadArguments)?;
                    copy_pivots((from, own_integers), (&staged(area), STAGED_INTEGERS));
                } else {
                    copier.run(Task { from: *from, to: Some(staged(area)), shape, must_be_finite: None });
                }
            }
        }
        let status = self.solve.areas().last().map(staged).ok_or(Outcome::DeviceFailed)?;
        // SAFETY: as above.
        unsafe { words::deposit(status.address, [0_i32; 2]) };
        worker.solve(&self.solve, hall)?;

        // SAFETY: as above.
        let [info, rank] =
            unsafe { words::fetch::<[i32; 2]>(status.address) }.ok_or(Outcome::DeviceFailed)?;
        let (copier, must_be_finite) = (&worker.copier, Some(self.solve.solver.precision));
        let outputs = || {
            let output = |Route { area, to, .. }: &Route| Some((area.slot, staged(area), *to, area.store?));
            self.routes.iter().filter_map(output)
        };
        // SAFETY: as above.
        let is_sound = |(slot, from, _, shape)| unsafe {
            match slot {
                Slot::Pivots => self.are_pivots(&from, STAGED_INTEGERS),
                _ => copier.run(Task { from, to: None, shape, must_be_finite }),
            }
        };
        if info != 0 || !outputs().all(is_sound) {
            return Err(Outcome::NoResult);
        }
        for (slot, from, to, shape) in outputs() {
            // SAFETY: as above.
            unsafe {
                match slot {
                    Slot::Pivots => copy_pivots((&from, STAGED_INTEGERS), (&to, own_integers)),
                    _ => _ = copier.run(Task { from, to: Some(to), shape, must_be_finite: None }),
                }
            }
        }
        self.write_numbers(rank);
        Ok(())
    }

    /// Whether each names a row.
    ///
    /// # Safety
    /// The column may be read.
    unsafe fn are_pivots(&self, column: &Block, integers: Integers) -> bool {
        let rows = 1..=self.solve.sizes[0] as i64;
        // SAFETY: the caller's promise.
        let pivot = |index| unsafe { integers.fetch(column.address_of(index, 0)) }.unwrap_or(0);
        (0..column.rows).all(|index| rows.contains(&pivot(index)))
    }

    /// All that a routine leaves beside its arrays.
    fn write_numbers(&self, rank: i32) {
        let (pointers, integers) = (self.invocation.pointers, self.invocation.integers);
        let (precision, order) = (self.solve.solver.precision, self.solve.sizes[1]);
        let [work, rwork, iwork] = self.wanted_lengths;
        let place =
            |parameter, is_due: bool| pointers.get(parameter).filter(|&address| is_due && address != 0);
        // SAFETY: each is an output of the program's call.
        unsafe {
            for (parameter, value) in
                [(Info, 0), (Rank, rank.into()), (Found, order as i64), (Iwork, iwork as i64)]
            {
                if let Some(address) = place(parameter, parameter != Iwork || value > 0) {
                    integers.deposit(address, value);
                }
            }
            let imaginary =
                place(Work, precision.is_complex()).map(|address| address + precision.real_bytes());
            for (address, value) in
                [(place(Work, true), work), (imaginary, 0.0), (place(Rwork, rwork > 0.0), rwork)]
            {
                address
                    .into_iter()
                    .for_each(|address| words::deposit_real(address, precision.is_double(), value));
            }
            // Any element of an eigenvector may be other than zero.
            if let Some(support) = place(Support, self.routes[0].area.store.is_some()) {
                for index in 0..2 * order {
                    integers.deposit(
                        support + index * integers.bytes(),
                        if index % 2 == 0 { 1 } else { order as i64 },
                    );
                }
            }
        }
    }
}

/// # Safety
/// The first column may be read, and the second written.
unsafe fn copy_pivots((from, read): (&Block, Integers), (to, written): (&Block, Integers)) {
    for index in 0..from.rows {
        // SAFETY: the caller's promise.
        unsafe {
            written.deposit(to.address_of(index, 0), read.fetch(from.address_of(index, 0)).unwrap_or(0))
        };
    }
}
