//! What a call must leave alone.

use anyhow::{Result, bail, ensure};

use super::tolerance::show;
use crate::array::{Array, Elements};
use crate::call::{Access, Call, Operand, Structure};

/// Fails if any bit changed outside the elements that the call is to write.
pub fn check_guards(call: &Call, operand: &Operand, before: &Array, after: &Array) -> Result<()> {
    let name = operand.word;
    // A solver that fails may leave the diagonal as it was.
    let is_updated = operand.is_output() && !call.changes_nothing(0) && !call.family().is_solver();
    if operand.structure == Structure::Hermitian && is_updated {
        for index in 0..operand.rows {
            let entry = after.get(operand.position(0, index, index));
            ensure!(
                entry.im == 0.0,
                "the diagonal entry {name}({index}, {index}) is {}, not real",
                show(entry)
            );
        }
    }
    if before == after {
        return Ok(());
    }
    let mut undone = after.clone();
    if operand.access != Access::Read && !(0..call.batch_count).all(|batch| call.changes_nothing(batch)) {
        for run in (0..operand.distinct_matrices()).flat_map(|batch| operand.runs(batch)) {
            undone.copy_run(run.start, before, run.start..run.start + run.places.len());
        }
        for index in (0..operand.rows).filter(|_| operand.structure == Structure::UnitDiagonal) {
            let position = operand.position(0, index, index);
            undone.copy_run(position, after, position..position + 1);
        }
    }
    if undone != *before {
        let same_bytes = undone.bytes.iter().zip(&before.bytes).take_while(|(new, old)| new == old).count();
        let index = same_bytes / operand.precision.element_bytes();
        let [old, new] = [before, after].map(|array| show(array.get(index)));
        bail!("element {index} of the buffer of {name} must not change, but went from {old} to {new}");
    }
    Ok(())
}
