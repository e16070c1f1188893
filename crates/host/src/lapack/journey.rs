//! A solve's way to the device and back. The program's arrays are written only when all of the result is in the
//! staging memory and has been checked, after which nothing can fail.

use clblas_host_common::call::Block;
use clblas_host_common::solve::{Slot, Solve};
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
        let (device, hall) = worker.room_for(&self.solve)?;
        let staged = |block: Block| Block { address: hall + block.address, ..block };
        for Route { area, from, .. } in &self.routes {
            let Some(shape) = area.load else { continue };
            let to = staged(area.block);
            // SAFETY: the arrays are the program's, the areas fit the hall, and it is our turn.
            let is_loaded = unsafe {
                match area.slot {
                    Slot::Pivots => copy_pivots(
                        (*from, self.invocation.integers),
                        (to, STAGED_INTEGERS),
                        self.solve.sizes[0],
                    ),
                    _ => worker.copier.run(Task { from: *from, to: Some(to), shape, must_be_finite: None }),
                }
            };
            is_loaded.then_some(()).ok_or(Outcome::BadArguments)?;
        }
        let status = self.solve.areas().last().map(|area| staged(area.block)).ok_or(Outcome::DeviceFailed)?;
        // SAFETY: as above.
        unsafe { words::deposit(status.address, [0_i32; 2]) };
        worker.solve(&self.solve, device)?;

        // SAFETY: as above.
        let [info, rank] =
            unsafe { words::fetch::<[i32; 2]>(status.address) }.ok_or(Outcome::DeviceFailed)?;
        let outputs = || {
            self.routes.iter().filter_map(|route| {
                let task = Task {
                    from: staged(route.area.block),
                    to: Some(route.to),
                    shape: route.area.store?,
                    must_be_finite: None,
                };
                Some((route.area.slot == Slot::Pivots, task))
            })
        };
        let must_be_finite = Some(self.solve.solver.precision);
        // SAFETY: as above.
        let is_finite = |task| unsafe { worker.copier.run(Task { to: None, must_be_finite, ..task }) };
        if info != 0 || !outputs().all(|(is_pivots, task)| is_pivots || is_finite(task)) {
            return Err(Outcome::NoResult);
        }
        for (is_pivots, task) in outputs() {
            // SAFETY: as above.
            unsafe {
                match task.to.filter(|_| is_pivots) {
                    Some(to) => copy_pivots(
                        (task.from, STAGED_INTEGERS),
                        (to, self.invocation.integers),
                        self.solve.sizes[0],
                    ),
                    None => worker.copier.run(task),
                }
            };
        }
        self.write_numbers(rank);
        Ok(())
    }

    /// All that a routine leaves beside its arrays.
    fn write_numbers(&self, rank: i32) {
        let (pointers, integers) = (self.invocation.pointers(), self.invocation.integers);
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

/// False if one of them names none of the `rows`.
///
/// # Safety
/// The first column may be read, and the second written.
unsafe fn copy_pivots(
    (from, read): (Block, Integers),
    (to, written): (Block, Integers),
    rows: usize,
) -> bool {
    (0..from.rows).all(|index| {
        // SAFETY: the caller's promise.
        unsafe {
            let pivot = read.fetch(from.address_of(index, 0)).unwrap_or(0);
            written.deposit(to.address_of(index, 0), pivot);
            (1..=rows as i64).contains(&pivot)
        }
    })
}
