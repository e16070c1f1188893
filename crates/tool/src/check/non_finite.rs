//! Results when x or B holds infinities and NaNs. Which parts of a sum are finite, infinite or NaN does not depend on
//! its order, so each has to be just what its true terms give: none from a zero that a structure only implies.

use anyhow::{Result, ensure};
use num_complex::Complex64;

use super::effect::Effect;
use super::sum::Sum;
use super::tolerance::{Comparison, Tolerance, show};
use super::view::View;
use crate::call::{Side, Structure};

/// A real factor has no imaginary part to multiply.
fn times(factor: Complex64, is_real: bool, value: Complex64) -> Complex64 {
    if is_real { value * factor.re } else { value * factor }
}

/// The sum along a row of `a`, times `other`.
fn row_times(a: View, row: usize, other: impl Fn(usize) -> Option<Complex64>) -> Sum {
    let has_real_diagonal = matches!(a.operand.structure, Structure::UnitDiagonal | Structure::Hermitian);
    let term = |k| {
        let is_real = !a.operand.precision.is_complex() || (has_real_diagonal && k == row);
        Some(Sum::from(times(a.at(row, k), is_real, other(k)?)))
    };
    a.span(row).filter_map(term).sum()
}

fn is_alike(got: Complex64, wanted: Complex64) -> bool {
    let alike = |got: f64, wanted: f64| {
        got == wanted || (got.is_nan() && wanted.is_nan()) || (got.is_finite() && wanted.is_finite())
    };
    alike(got.re, wanted.re) && alike(got.im, wanted.im)
}

pub fn check(effect: &Effect, tolerance: Tolerance) -> Result<()> {
    let call = effect.call;
    let output = effect.inputs.operands.iter().find(|operand| operand.is_output()).expect("an output").name;
    let other = if call.family().level() == 2 { 'x' } else { 'b' };
    // A product on the right is the transpose of one on the left.
    let views = [
        effect.before('a', 0).op(call.trans_a),
        effect.before(other, 0),
        effect.before(output, 0),
        effect.after(output, 0),
    ];
    let [a, b, old, new] = views.map(|view| if call.side == Side::Right { view.transposed() } else { view });
    if call.family().solves() {
        return check_solution(a, b, new, tolerance);
    }

    let [alpha, beta] = call.scalars(0);
    for (row, column) in (0..new.columns()).flat_map(|column| (0..new.rows()).map(move |row| (row, column))) {
        let sum = row_times(a, row, |k| (alpha != Complex64::ZERO).then(|| b.at(k, column)));
        let mut wanted =
            Sum { value: times(alpha, alpha.im == 0.0, sum.value), size: sum.size * alpha.l1_norm() };
        if beta != Complex64::ZERO && output != other {
            wanted = wanted + Sum::from(old.at(row, column)) * beta;
        }
        let (got, what) = (new.at(row, column), || format!("element {row} of line {column} of the result"));
        ensure!(is_alike(got, wanted.value), "{} is {}, not {}", what(), show(got), show(wanted.value));
        tolerance.judge(Comparison::of_entry(got, wanted, a.columns()), what)?;
    }
    Ok(())
}

/// Each element has to follow from those that were solved before it.
fn check_solution(a: View, b: View, x: View, tolerance: Tolerance) -> Result<()> {
    for row in 0..x.rows() {
        let (got, what) = (x.at(row, 0), || format!("X({row})"));
        let rest = b.at(row, 0) - row_times(a, row, |k| (k != row).then(|| x.at(k, 0))).value;
        if rest.is_finite() {
            let product = row_times(a, row, |k| Some(x.at(k, 0)));
            tolerance.judge(Comparison::of_entry(product, b.at(row, 0), a.span(row).len()), what)?;
        } else if a.at(row, row).im == 0.0 {
            let wanted = rest / a.at(row, row).re;
            ensure!(is_alike(got, wanted), "{} is {}, not {}", what(), show(got), show(wanted));
        } else {
            // Ways of dividing differ in what they make of an infinite part.
            ensure!(!got.is_finite(), "{} is {}, but follows from {}", what(), show(got), show(rest));
        }
    }
    Ok(())
}
