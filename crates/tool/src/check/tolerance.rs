//! How far a result may be from the reference.

use anyhow::{Result, bail};
use clBLAS::model::Precision;
use num_complex::Complex64;

use super::sum::Sum;
use crate::array::Limits;
use crate::call::{Call, Data, Family};

/// Roundings allowed relative to the sum of magnitudes. Netlib's testers allow as many.
const ROUNDINGS: f64 = 16.0;
/// Integers whose magnitudes add up to less than this are summed exactly in every precision.
const EXACT_BELOW: f64 = (1 << 24) as f64;
const HALF_ROUNDOFF: f64 = 1.0 / 2048.0;
/// From here on a number rounds to infinity.
const HALF_OVERFLOW: f64 = 65520.0;
const HALF_LEAST: f64 = 1.0 / (1 << 24) as f64;

#[derive(Clone, Copy)]
pub struct Tolerance {
    roundoff: f64,
    /// The error of storing a result, where that is coarser than the arithmetic.
    storing: f64,
    /// The error of keeping a running sum, where that is coarser than the arithmetic.
    keeping: f64,
    underflow: f64,
    is_exact: bool,
}

/// The two sides of an equation, for one entry or for a weighted sum of entries.
pub struct Comparison {
    pub got: Sum,
    pub wanted: Sum,
    /// How large the running sums get. A long sum rounds at that size again and again.
    pub running: f64,
    /// Terms in each entry.
    pub depth: usize,
    /// The sum of the magnitudes of the weights.
    pub weight: f64,
}

impl Comparison {
    pub fn of_entry(got: impl Into<Sum>, wanted: impl Into<Sum>, depth: usize) -> Self {
        let wanted = wanted.into();
        Self { got: got.into(), wanted, running: wanted.value.l1_norm(), depth, weight: 1.0 }
    }
}

impl Tolerance {
    pub fn of(call: &Call) -> Self {
        let limits = Limits::of(call.precision());
        let is_whole = |scalar: &Complex64| scalar.re.fract() == 0.0 && scalar.im.fract() == 0.0;
        let divides =
            call.family().solves() || matches!(call.family(), Family::Nrm2 | Family::Rotg | Family::Rotmg);
        let has_integers =
            matches!(call.data, Data::Integers | Data::Ones) && call.scalars(0).iter().all(is_whole);
        let only_moves = matches!(call.family(), Family::Swap | Family::Copy);
        let (roundoff, storing, underflow) = match call.precision() {
            _ if only_moves => (0.0, 0.0, 0.0),
            // Tensor cores truncate as they accumulate.
            Precision::Half => (4.0 * limits.roundoff, HALF_ROUNDOFF, HALF_LEAST),
            _ => (limits.roundoff, 0.0, limits.least_normal),
        };
        Self { roundoff, storing, keeping: 0.0, underflow, is_exact: has_integers && !divides }
    }

    /// In half precision a peer may keep its sums as halves: cuBLAS does with the parts of a split k.
    pub fn for_peers(call: &Call) -> Self {
        let ours = Self::of(call);
        if call.precision() == Precision::Half { Self { keeping: HALF_ROUNDOFF, ..ours } } else { ours }
    }

    /// Fails with a sentence about `what` unless the two sides agree.
    pub fn judge(&self, comparison: Comparison, what: impl FnOnce() -> String) -> Result<()> {
        let Comparison { got, wanted, running, depth, weight } = comparison;
        let arithmetic = if self.is_exact && wanted.size < EXACT_BELOW * weight {
            0.0
        } else {
            let rounding = |count: f64, size: f64| self.roundoff * count * size;
            rounding(ROUNDINGS, wanted.size.max(got.size)) + rounding(2.0 * (depth as f64).sqrt(), running)
        };
        // Terms of both signs take a running sum about this far, even if it ends near zero.
        let wandering = running + wanted.size / (depth.max(1) as f64).sqrt();
        let kept = if self.keeping > 0.0 {
            self.keeping * (ROUNDINGS + (depth as f64).sqrt()) * wandering
        } else {
            0.0
        };
        let allowed = arithmetic + kept + self.storing * got.size + self.underflow * weight;
        let (got, wanted) = (got.value, wanted.value);
        let overflows = self.storing > 0.0 && wanted.re.abs() >= HALF_OVERFLOW && weight == 1.0;
        let agree = if wanted.is_finite() && !overflows {
            got.is_finite() && (got - wanted).l1_norm() <= allowed
        } else {
            !got.is_finite()
        };
        if !agree {
            let within = if allowed > self.underflow * weight {
                format!(" within {allowed:.1e}")
            } else {
                String::new()
            };
            bail!("{} is {}, not {}{within}", what(), show(got), show(wanted));
        }
        Ok(())
    }
}

pub fn show(value: Complex64) -> String {
    if value.im == 0.0 { format!("{:?}", value.re) } else { format!("({:?}, {:?})", value.re, value.im) }
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::*;

    /// How many of 100 sums pass, if each is made of `parts` that are added as halves, and is then `off`.
    fn passing(tolerance: Tolerance, depth: usize, parts: usize, off: f64) -> usize {
        let mut random = fastrand::Rng::with_seed(1);
        let mut uniform = || 2.0 * random.f64() - 1.0;
        let passes = |_: &usize| {
            let terms: Vec<_> = (0..depth).map(|_| uniform() * uniform()).collect();
            let halves = terms.chunks(depth.div_ceil(parts)).map(|part| f16::from_f64(part.iter().sum()));
            let got = halves.fold(f16::ZERO, |sum, part| sum + part).to_f64() + off;
            let wanted: Sum = terms.into_iter().map(Sum::from).sum();
            tolerance.judge(Comparison::of_entry(got, wanted, depth), String::new).is_ok()
        };
        (0..100).filter(passes).count()
    }

    #[test]
    fn only_a_peer_may_add_halves() {
        for (call, depth) in [("hgemm:2500", 2500), ("hgemm:196x512x4608", 4608)] {
            let call = call.parse().unwrap();
            let (ours, peers) = (Tolerance::of(&call), Tolerance::for_peers(&call));
            assert_eq!(passing(ours, depth, 1, 0.0), 100);
            for parts in [4, 32, depth / 16] {
                assert_eq!(passing(peers, depth, parts, 0.0), 100);
                assert!(passing(ours, depth, parts, 0.0) < 95);
            }
            // The sums are of about 20.
            assert_eq!(passing(peers, depth, 4, 5.0), 0);
        }
    }
}
