//! The solvers' inputs, and LAPACK's tests of their outputs. No result is compared with another solver's: each has
//! to satisfy the equations that define it.

mod hard;
mod inputs;
mod item;
mod least_squares;
mod linear;
mod matrix;
mod orthogonal;
mod outcome;
mod product;
mod reflector;
mod spectral;
mod spectrum;

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::Effect;
use crate::call::{Data, Family, Parameter};
use hard::flaw;
pub use inputs::fill;
use item::{Item, Product};
use linear::first_zero_on_diagonal;
use outcome::Outcome;

/// Tests these items of the batch, and describes the first that is wrong.
pub fn check(effect: &Effect, items: &[usize]) -> Result<()> {
    let a = &effect.inputs.operands[0];
    let fault = items.par_iter().with_min_len(least_items(a.rows * a.columns)).find_map_first(|&batch| {
        let error = check_item(effect, batch).err()?;
        Some(if effect.call.batch_count > 1 { error.context(format!("in item {batch}")) } else { error })
    });
    fault.map_or(Ok(()), Err)
}

/// How many items with matrices of this size are worth a thread.
fn least_items(size: usize) -> usize {
    const LEAST_ELEMENTS: usize = 1 << 12;
    LEAST_ELEMENTS.div_ceil(size.max(1))
}

fn check_item(effect: &Effect, batch: usize) -> Result<()> {
    use Family::*;
    let (call, item) = (effect.call, Item { call: effect.call, inputs: effect.inputs, batch });
    let outcome = Outcome { item, effect };
    match call.family() {
        Laswp => return outcome.check_swaps(),
        Orgqr => return outcome.check_formed_q(),
        Ormqr => return outcome.check_applied_q(),
        Getrf | Gesv => _ = outcome.pivots(call.operands()[0].rows)?,
        _ => {}
    }
    let system = item.system();
    let is_finite = system.0.iter().all(|factor| factor.is_finite());
    if call.routine.takes(Parameter::Operand('i')) {
        let (info, wanted) = (outcome.integer('i'), outcome.right_info(&system, is_finite));
        let words = match (wanted.start(), wanted.end()) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("from {least} to {most}"),
        };
        ensure!(
            usize::try_from(info).is_ok_and(|info| wanted.contains(&info)),
            "info is {info}, not {words}"
        );
        if info > 0 && matches!(call.family(), Gesv | Posv) {
            let (before, after) = (item.before('b'), outcome.after('b'));
            ensure!(
                after.find(|i, j, entry| entry != before[(i, j)]).is_none(),
                "info is {info}, but B has changed"
            );
        }
        if info > 0 && call.family() != Getrf {
            return Ok(());
        }
    }
    if !is_finite {
        let mut outputs =
            effect.inputs.operands.iter().filter(|it| it.is_output() && matches!(it.name, 'a' | 'b'));
        let is_kept =
            call.data != Data::NaN || outputs.next_back().is_some_and(|it| outcome.after(it.name).has_nan());
        ensure!(is_kept, "A has a NaN, but the result has none");
        return Ok(());
    }
    let a = &system.0[0];
    match call.family() {
        Potrf => outcome.check_cholesky(a),
        Posv => outcome.check_cholesky(a).and_then(|()| outcome.check_solution(&system)),
        Getrf => outcome.check_lu(a),
        Gesv => outcome.check_lu(a).and_then(|()| outcome.check_solution(&system)),
        Potrs | Getrs => outcome.check_solution(&system),
        Potri | Getri | Trtri => outcome.check_inverse(&system),
        Geqrf => outcome.check_qr(a),
        Gels => outcome.check_gels(a),
        Gelsd => outcome.check_gelsd(a),
        Syevd => outcome.check_eigenvalues(a),
        _ => outcome.check_svd(a),
    }
}

impl Outcome<'_> {
    fn right_info(&self, system: &Product, is_finite: bool) -> RangeInclusive<usize> {
        use Family::*;
        let (call, last_factor) = (self.item.call, &system.0[system.0.len() - 1]);
        let flawed = flaw(call, self.item.batch).map_or(0, |step| step + 1);
        let exactly = match call.family() {
            Potrf | Posv => flawed,
            Potri | Getri | Trtri => first_zero_on_diagonal(last_factor),
            Syevd | Gesvd | Gelsd if !is_finite => return 1..=i32::MAX as usize,
            _ if !is_finite => return 0..=call.steps(),
            // Rounding decides whether a matrix of low rank meets an exact zero.
            Getrf if flawed == 0 => first_zero_on_diagonal(&self.after('a')),
            Gesv if call.data == Data::Zeros => 1,
            // The least-squares solution for a matrix of zeros is zero.
            Gels if last_factor.norm() == 0.0 => 0,
            _ => flawed,
        };
        exactly..=exactly
    }
}

#[cfg(test)]
mod tests {
    use super::item::{as_integer, integer};
    use crate::array::{Array, Elements};
    use crate::call::Call;
    use crate::check::{Coverage, Inputs};
    use crate::device::Device;
    use crate::library::{Library, Staged};

    /// Each call, with the outputs that hold results.
    const CALLS: &str = "dpotrf:9 ai, dpotrs:9x2 b, dposv:9x2:upper abi, dpotri:9 ai, dtrtri:9 ai, dgetrf:9x7 api, \
        dgetrf:90 ap, dgetrs:9x2:T b, dgesv:9x2 abpi, dgetri:9 ai, dlaswp:9 a, dgeqrf:9x7 at, dorgqr:9x7x5 a, \
        dormqr:9x7x5:right c, dgels:9x7x2 bi, dgels:7x9x2 b, dsyevd:9 awi, dsyevd:9:jobz=none w, dgesvd:9x7 suvi, \
        dgesvd:9x7:jobu=none sv, dgesvd:9x7:jobu=all:jobvt=none su, dgelsd:7x9x2:rcond=1e-8:data=rank-deficient bski, \
        dgetrfstridedbatched:5:batch=3 api";

    #[test]
    fn a_small_error_in_any_output_is_found() {
        let device = Device::open(None).unwrap();
        let library = Library::ours(&device).unwrap();
        for (text, outputs) in CALLS.split(", ").filter_map(|line| line.split_once(' ')) {
            let call: Call = text.parse().unwrap();
            let inputs = Inputs::poisoned(&call);
            let staged = Staged::new(&library, &call, &inputs).unwrap();
            staged.run().unwrap();
            let right: Vec<_> = (0..inputs.operands.len()).map(|index| staged.read(index).unwrap()).collect();
            let passes = |after: &[Array]| staged.effect(after).check(Coverage::Whole).is_ok();
            assert!(passes(&right), "{text}");
            for index in outputs.chars().map(|name| inputs.index_of(name)) {
                let operand = &inputs.operands[index];
                let last = operand.position(call.batch_count - 1, operand.rows - 1, operand.columns - 1);
                for position in [operand.position(0, 0, 0), last] {
                    let (mut wrong, value) = (right.clone(), right[index].get(position));
                    let is_integer = operand.precision != call.precision();
                    let other = if is_integer {
                        as_integer(integer(value) as usize + 1).into()
                    } else {
                        value + 1e-8
                    };
                    wrong[index].set(position, other);
                    assert!(!passes(&wrong), "{text}: element {position} of {}", operand.word);
                }
            }
        }
    }
}
