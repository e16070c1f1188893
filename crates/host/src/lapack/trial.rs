//! The race for a solver. It runs on numbers of our own, because a corner of the program's matrix may be singular.

use std::time::Duration;

use clblas_host_common::call::Block;
use clblas_host_common::routine::Method;
use clblas_host_common::solve::{Slot, Solve};
use clblas_host_common::tally::Outcome::{self, BadArguments, TooLarge};

use super::host::{HostLapack, WORK_ARRAYS};
use super::journey::Journey;
use super::reading::{Invocation, parameters_of};
use super::signature::Parameter::{self, *};
use super::signature::Pointers;
use crate::offload::{Worker, best_of_laps, spare_memory};
use crate::words;

/// Arguments like the program's, in memory that this owns. Only single inputs, such as letters, are still the program's.
struct Arguments<'a> {
    pointers: Pointers<'a>,
    memory: Vec<Vec<u128>>,
    spare_bytes: usize,
    /// Elements after each array. OpenBLAS reads up to a column beyond a complex matrix.
    margin: usize,
}

impl Arguments<'_> {
    /// For so many elements of any type.
    fn make_room(
        &mut self,
        parameter: Parameter,
        elements: usize,
        element_bytes: usize,
    ) -> Result<(), Outcome> {
        let mut room = Vec::<u128>::new();
        let length = (elements * element_bytes).div_ceil(size_of::<u128>()) + self.margin;
        self.spare_bytes = self.spare_bytes.checked_sub(length * size_of::<u128>()).ok_or(TooLarge)?;
        room.try_reserve_exact(length).map_err(|_| TooLarge)?;
        self.pointers.set(parameter, room.as_mut_ptr().expose_provenance());
        self.memory.push(room);
        Ok(())
    }

    /// A short integer is the first half of a long one.
    fn set_integer(&mut self, parameter: Parameter, value: usize) {
        let mut room = vec![value as u128];
        self.pointers.set(parameter, room.as_mut_ptr().expose_provenance());
        self.memory.push(room);
    }
}

/// The times of the device and of the host.
pub fn race(
    worker: &mut Worker,
    host: &HostLapack,
    like: &Invocation,
    solve: Solve,
) -> Result<[Duration; 2], Outcome> {
    let ([m, n, k], element_bytes) = (solve.sizes, solve.solver.precision.bytes());
    // The hall may need as much again.
    let spare_bytes = spare_memory::bytes() / 3;
    let mut own = Arguments { pointers: *like.pointers, memory: Vec::new(), spare_bytes, margin: m.max(n) };
    for (parameter, value) in [(M, m), (N, n), (K, k), (Ldu, m), (Ldvt, n), (Rank, 0), (Found, 0)] {
        own.set_integer(parameter, value);
    }
    own.make_room(Support, 2 * n, size_of::<i64>())?;
    // syevr's vectors have no area of their own, nor has a side that is not wanted.
    own.make_room(U, if solve.solver.method == Method::Syevr { n * n } else { 0 }, element_bytes)?;
    own.make_room(Vt, 0, element_bytes)?;
    for area in solve.areas() {
        let ((array, ld), Block { rows, columns, .. }) = (parameters_of(area.slot), area.block);
        own.make_room(array, rows * columns, if columns == 1 { size_of::<u128>() } else { element_bytes })?;
        ld.into_iter().for_each(|ld| own.set_integer(ld, rows));
    }
    // SAFETY: all but the working arrays are in place.
    let wanted_lengths = unsafe { host.wanted_lengths(own.pointers) };
    // With a margin, because a float may have rounded a length down.
    let lengths =
        wanted_lengths.map(|wanted| (wanted * 1.01) as usize).into_iter().zip(unstated_lengths(&solve));
    for (((array, length), (wanted, unstated)), bytes) in
        WORK_ARRAYS.into_iter().zip(lengths).zip([element_bytes, 8, 8])
    {
        own.make_room(array, wanted.max(unstated), bytes)?;
        own.set_integer(length, wanted.max(unstated));
    }

    // SAFETY: `own` outlives it.
    let invocation = unsafe { Invocation::new(solve.solver, like.integers, &own.pointers) };
    let journey =
        Journey { invocation, solve, routes: invocation.routes(&solve).ok_or(BadArguments)?, wanted_lengths };
    // SAFETY: the routes lead to our own memory.
    let reset = |_: &Worker| unsafe { fill(&journey) };
    let on_host = |_: &mut Worker| {
        // SAFETY: every argument is in place.
        unsafe { host.run(&own.pointers) };
        Ok(())
    };
    Ok([best_of_laps(worker, reset, |worker| journey.make(worker))?, best_of_laps(worker, reset, on_host)?])
}

/// Upper bounds on the working arrays about which a query says nothing.
fn unstated_lengths(solve: &Solve) -> [usize; 3] {
    let (shorter, longer) = (solve.sizes[0].min(solve.sizes[1]), solve.sizes[0].max(solve.sizes[1]));
    let is_complex_gesdd = solve.solver.method == Method::Gesdd && solve.solver.precision.is_complex();
    [1, shorter * if is_complex_gesdd { 5 * longer + 7 } else { 7 }, 8 * shorter]
}

/// Gives every input small scattered numbers and a diagonal of ones, which suits every routine.
///
/// # Safety
/// The arrays that the routes come from may be written.
unsafe fn fill(Journey { invocation, solve, routes, .. }: &Journey) {
    let (precision, mut state) = (solve.solver.precision, 1_u64);
    for route in routes.iter().filter(|route| route.area.load.is_some()) {
        let block = route.from;
        let scale = 1.0 / (block.rows.max(block.columns) as f64 * 2_f64.powi(64));
        for (row, column) in
            (0..block.columns).flat_map(|column| (0..block.rows).map(move |row| (row, column)))
        {
            let address = block.address_of(row, column);
            if route.area.slot == Slot::Pivots {
                // SAFETY: the caller's promise.
                unsafe { invocation.integers.deposit(address, row as i64 + 1) };
                continue;
            }
            for part in (0..block.element_bytes).step_by(precision.real_bytes()) {
                state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
                let value = if row == column { f64::from(part == 0) } else { state as i64 as f64 * scale };
                // SAFETY: the caller's promise.
                unsafe { words::deposit_real(address + part, precision.is_double(), value) };
            }
        }
    }
}
