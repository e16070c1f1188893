//! The routines that are no equation between matrices: norms, indices, and the making of rotations.

use anyhow::{Result, ensure};
use num_complex::Complex64;

use super::effect::Effect;
use super::equation::Coverage;
use super::sum::Sum;
use super::tolerance::{Comparison, Tolerance};
use super::values::implied_entries;
use super::view::View;
use crate::array::Limits;
use crate::call::{Data, Family, RESULT};

/// Rotmg keeps its weights between the reciprocal of this and this.
const WEIGHT_LIMIT: f64 = 4096.0 * 4096.0;

/// The length of x, which counts as empty under a negative increment.
fn length(effect: &Effect) -> usize {
    if effect.call.placement('x').increment.is_some_and(i32::is_negative) { 0 } else { effect.call.sizes[1] }
}

pub fn check_norm(effect: &Effect, tolerance: Tolerance) -> Result<()> {
    let (x, n) = (effect.before('x', 0), length(effect));
    let got = effect.after(RESULT, 0).real(0);
    let wanted = if effect.call.family() == Family::Asum {
        Sum::of(0..n, &|index| x.at(index, 0).l1_norm().into()).size
    } else {
        // Scaling by the largest element keeps the squares in range, at the cost of another pass.
        let largest = || (0..n).map(|index| x.at(index, 0).l1_norm()).fold(0.0, f64::max);
        let scale = if effect.call.data == Data::Uniform { 1.0 } else { largest() };
        let scale = if scale > 0.0 && scale.is_finite() { scale } else { 1.0 };
        scale * Sum::of(0..n, &|index| x.at(index, 0).unscale(scale).norm_sqr().into()).size.sqrt()
    };
    ensure!(got.is_nan() == wanted.is_nan(), "the result is {got:?}, not {wanted:?}");
    tolerance.judge(Comparison::of_entry(got, wanted, n), || "the result".into())
}

pub fn check_index(effect: &Effect, coverage: Coverage) -> Result<()> {
    let (x, n) = (effect.before('x', 0), length(effect));
    let is_double = effect.call.precision().is_double();
    let family = effect.call.family();
    let is_signed = matches!(family, Family::Imax | Family::Imin) && !effect.call.precision().is_complex();
    let sign = if matches!(family, Family::Iamin | Family::Imin) { -1.0 } else { 1.0 };
    let size_of = |index: usize| {
        let size = sign * if is_signed { x.real(index) } else { x.at(index, 0).l1_norm() };
        if is_double { size } else { f64::from(size as f32) }
    };
    let numbers = (0..n).map(|index| (index, size_of(index))).filter(|(_, size)| !size.is_nan());
    let first_largest = numbers.reduce(|best, next| if next.1 > best.1 { next } else { best });
    let wanted = first_largest.map_or(u32::from(n > 0), |(index, _)| index as u32 + 1);
    let got = (effect.after(RESULT, 0).real(0) as f32).to_bits().wrapping_add(1 - effect.first_index);
    // A benchmark's operands repeat, and peers differ in which of several maxima they name.
    let is_tie =
        (1..=n).contains(&(got as usize)) && size_of(got as usize - 1) == size_of(wanted as usize - 1);
    ensure!(got == wanted || (is_tie && coverage == Coverage::Sample), "the index is {got}, not {wanted}");
    Ok(())
}

pub fn check_rotg(effect: &Effect, tolerance: Tolerance) -> Result<()> {
    let [a, b] = ['a', 'b'].map(|name| effect.before(name, 0).at(0, 0));
    let norm = a.norm().hypot(b.norm());
    let (zero, one) = (Complex64::ZERO, Complex64::ONE);
    let wanted = if !effect.call.precision().is_complex() {
        let a_leads = a.re.abs() > b.re.abs();
        let r = norm.copysign(if a_leads { a.re } else { b.re });
        let (c, s) = if norm == 0.0 { (1.0, 0.0) } else { (a.re / r, b.re / r) };
        let z = match c {
            _ if a_leads || norm == 0.0 => s,
            0.0 => 1.0,
            _ => 1.0 / c,
        };
        [r, z, c, s].map(Complex64::from)
    } else if a == zero {
        [b, b, zero, one]
    } else {
        let phase = a.unscale(a.norm());
        [phase * norm, b, (a.norm() / norm).into(), phase * b.conj().unscale(norm)]
    };
    for (name, wanted) in ['a', 'b', 'c', 's'].into_iter().zip(wanted) {
        let got = effect.after(name, 0);
        if got.operand.is_output() {
            tolerance.judge(Comparison::of_entry(got.at(0, 0), wanted, 1), || name.into())?;
        }
    }
    Ok(())
}

/// The matrix, by rows, that the five numbers of rotm's `param` stand for.
pub fn modified_rotation(param: View) -> [[f64; 2]; 2] {
    let implied = implied_entries(param.real(0));
    let [h11, h21, h12, h22] = [0, 1, 2, 3].map(|index| implied[index].unwrap_or(param.real(index + 1)));
    [[h11, h12], [h21, h22]]
}

/// Tests what makes the result a rotation, and so needs no second copy of the algorithm.
pub fn check_rotmg(effect: &Effect, tolerance: Tolerance) -> Result<()> {
    let [d1, d2, x, y] = ['a', 'b', 'x', 'y'].map(|name| effect.before(name, 0).real(0));
    let [new_d1, new_d2, new_x] = ['a', 'b', 'x'].map(|name| effect.after(name, 0).real(0));
    let param = effect.after('p', 0);
    let flag = param.real(0);
    ensure!([-2.0, -1.0, 0.0, 1.0].contains(&flag), "the flag is {flag}");
    for (index, implied) in (1..).zip(implied_entries(flag)) {
        let is_untouched = param.real(index) == effect.before('p', 0).real(index);
        ensure!(implied.is_none() || is_untouched, "flag {flag} implies param[{index}], but it was written");
    }
    let [[h11, h12], [h21, h22]] = modified_rotation(param);
    if d1 < 0.0 {
        let is_cleared = flag == -1.0 && [h11, h12, h21, h22, new_d1, new_d2, new_x] == [0.0; 7];
        ensure!(is_cleared, "a negative d1 must give flag -1 and zeros");
        return Ok(());
    }
    ensure!((flag == -2.0) == (d2 * y == 0.0), "the flag is {flag} although d2 y is {}", d2 * y);
    if flag == -2.0 {
        ensure!([new_d1, new_d2, new_x] == [d1, d2, x], "flag -2 must leave d1, d2 and x as they are");
        return Ok(());
    }
    let limit = WEIGHT_LIMIT * (1.0 + 4.0 * Limits::of(clBLAS::model::Precision::Single).roundoff);
    for weight in [new_d1, new_d2] {
        ensure!(
            weight == 0.0 || (1.0 / limit..=limit).contains(&weight),
            "the weight {weight:e} was not rescaled"
        );
    }
    let identities = [
        ("h11 x + h12 y", [h11 * x, h12 * y], new_x),
        ("h21 x + h22 y", [h21 * x, h22 * y], 0.0),
        ("(H' D H)(0, 0)", [new_d1 * h11 * h11, new_d2 * h21 * h21], d1),
        ("(H' D H)(0, 1)", [new_d1 * h11 * h12, new_d2 * h21 * h22], 0.0),
        ("(H' D H)(1, 1)", [new_d1 * h12 * h12, new_d2 * h22 * h22], d2),
    ];
    identities.into_iter().try_for_each(|(what, [first, second], wanted)| {
        tolerance.judge(Comparison::of_entry(Sum::from(first) + second.into(), wanted, 1), || what.into())
    })
}
