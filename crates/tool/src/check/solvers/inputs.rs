//! What each operand of a solver holds before the call.

use std::f64::consts::TAU;

use num_complex::Complex64;
use rayon::prelude::*;

use super::hard::Maker;
use super::item::{Item, as_integer, pivots_of_laswp};
use super::least_items;
use super::matrix::{Matrix, length};
use crate::array::Array;
use crate::call::{Access, Call, Data, Family, Operand, Uplo};
use crate::check::Inputs;

/// The elements of a batch that are made before they are stored.
const MOST_AT_A_TIME: usize = 1 << 20;

/// Whether B is A times something, so that a residual has to be small. With an ill-conditioned A, a random B has a
/// solution so large that any solver's residual looks small.
pub fn is_consistent(call: &Call) -> bool {
    match call.data {
        Data::NaN | Data::Infinite | Data::Zeros => false,
        Data::Ill | Data::HalfIll | Data::Graded | Data::IllLu | Data::IllCholesky => true,
        _ => call.seed % 2 == 1,
    }
}

/// Writes the stored elements of each operand. Those that the call must not read become `unread`.
pub fn fill(call: &Call, inputs: &mut Inputs, unread: Complex64) {
    // B and tau depend on operands before them.
    for index in 0..inputs.operands.len() {
        let operand = inputs.operands[index].clone();
        if (call.family(), operand.name) == (Family::Laswp, 'p') {
            let mut random = Maker::new(call, operand.name, 0).random;
            for (_, position) in pivots_of_laswp(call) {
                inputs.arrays[index].set(position, as_integer(random.usize(1..=call.sizes[0])).into());
            }
            continue;
        }
        let (count, size) = (operand.distinct_matrices(), (operand.rows * operand.columns).max(1));
        let portion = MOST_AT_A_TIME.div_ceil(size);
        for first in (0..count).step_by(portion) {
            let make = |batch| match operand.access {
                Access::Write => Matrix::new(operand.rows, operand.columns, |_, _| unread),
                _ => contents(Item { call, inputs, batch }, &operand, unread),
            };
            let items = (first..count.min(first + portion)).into_par_iter();
            let matrices: Vec<_> = items.with_min_len(least_items(size)).map(make).collect();
            (first..)
                .zip(matrices)
                .for_each(|(batch, it)| store(&it, &operand, batch, &mut inputs.arrays[index]));
        }
    }
}

fn store(matrix: &Matrix, operand: &Operand, batch: usize, array: &mut Array) {
    for run in operand.runs(batch) {
        for (position, place) in (run.start..).zip(run.places) {
            array.set(position, matrix[operand.coordinates(run.line, place)]);
        }
    }
}

fn contents(item: Item, operand: &Operand, unread: Complex64) -> Matrix {
    use Family::*;
    let (call, &Operand { rows, columns, .. }) = (item.call, operand);
    let mut maker = Maker::new(call, operand.name, item.batch);
    match (operand.name, call.family()) {
        ('a', Potrf | Posv | Syevd) => maker.hermitian(rows).map(|i, j, entry| match () {
            // LAPACK's scaling multiplies both parts.
            () if i == j && matches!(call.data, Data::Huge | Data::Tiny) => entry,
            () if i == j => Complex64::new(entry.re, unread.im),
            () if (i > j) == (call.uplo == Uplo::Lower) => entry,
            () => unread,
        }),
        ('a', Potrs | Potri | Getrs | Getri | Trtri) => maker
            .factors(rows)
            .map(|i, j, entry| if i == j && item.has_unit_diagonal() { unread } else { entry }),
        ('a', Orgqr | Ormqr) => {
            // Every item's reflectors have the same lengths, so that the items can share tau.
            let (count, small) = (call.sizes[2], (rows as f64).sqrt().recip());
            maker
                .uniform(rows, columns)
                .map(|i, j, entry| if i > j && j < count { entry * small / entry.norm() } else { unread })
        }
        ('a', _) => maker.general(rows, columns),
        ('t', _) => {
            let a = item.before('a');
            Matrix::in_turn(rows, 1, |step, _| {
                // Any angle makes the reflector unitary. Geqrf's have half a turn or, with nothing to do, none.
                let angle = if call.precision().is_complex() { 0.25 + 0.5 * maker.random.f64() } else { 0.5 };
                let turn = Complex64::cis(TAU * angle * f64::from(maker.random.usize(..8) > 0));
                (1.0 - turn) / (1.0 + length(&a.column(step)[step + 1..]).powi(2))
            })
        }
        ('p', _) => Matrix::in_turn(rows, 1, |step, _| as_integer(maker.random.usize(step + 1..=rows))),
        ('b', _) => {
            let system = item.system();
            let right_side = if is_consistent(call) {
                system.times(maker.uniform(system.columns(), columns))
            } else {
                maker.uniform(system.rows(), columns).scaled(maker.scale())
            };
            Matrix::new(rows, columns, |i, j| if i < right_side.rows { right_side[(i, j)] } else { unread })
        }
        _ => maker.uniform(rows, columns),
    }
}
