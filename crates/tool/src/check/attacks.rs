//! Patterns that aim at a product in fixed-point arithmetic, which gives each line one scale.

use fastrand::Rng;

use super::patterns::{Pattern, Place, normal};
use crate::call::Data;

impl Pattern {
    pub(super) fn attack(&self, place: Place, random: &mut Rng) -> f64 {
        let Place { is_a, line, lines, k, depth, is_real_part } = place;
        let (strength, has_it, digits) =
            (self.strength, is_a || self.is_in_both, -self.limits.roundoff.log2());
        let (sign, is_odd) =
            (if is_a { 1.0 } else { -1.0 }, line == self.about(is_a.into(), 0).usize(..lines));
        let half_range = self.limits.largest.log2() / 2.0;
        match self.data {
            // Each sum is as large as its lines' norms allow, and those take every value between powers of two.
            Data::Parallel => {
                let factor = (1.0 + line as f64 / lines as f64) * if line % 2 == 0 { 1.0 } else { -1.0 };
                factor
                    * normal(&mut self.about(2 + u64::from(is_real_part), k))
                    * if is_real_part { 1.0 } else { sign }
            }
            // They are as large as exact sums allow, with anything from half of the bits to all of them in one operand.
            Data::DenseIntegers => {
                let bits = digits - (2.0 * depth as f64).log2() - 0.01;
                let share = 0.5 + 0.5 * strength * if is_a == self.is_in_both { 1.0 } else { -1.0 };
                let most = (bits * share).exp2().floor();
                (most * (0.5 + random.f64() / 2.0)).ceil().copysign(random.f64() - 0.5)
            }
            // Flat on two levels, with the high part of A against the low part of B. Bounds on the overlap are tight.
            Data::Terraced => {
                let is_high = (k % 2 == 0) == is_a;
                (1.0 + random.f64() / 64.0).copysign(random.f64() - 0.5)
                    * if is_high { (10.0 * strength).exp2() } else { 1.0 }
            }
            // No sample is likely to meet the one line whose scale changes along k.
            Data::OddLine if is_odd && has_it => {
                normal(random) * (sign * 40.0 * strength * strength * (k as f64 / depth as f64)).exp2()
            }
            Data::ComplexStep if !is_real_part && has_it => {
                normal(random) * (-half_range * strength.powi(3)).exp2()
            }
            // The operands lie towards opposite ends of the range.
            Data::FarApart => normal(random) * (sign * (2.0 * half_range - 8.0) * strength.powf(0.1)).exp2(),
            // Demmel's test for fixed-point arithmetic: rotations of x D against those of x / D, whose terms are alike.
            Data::Rotated => {
                let at = (k + line) % depth;
                let exponent =
                    (half_range - 12.0) * strength.powi(6) * (2.0 * at as f64 / depth as f64 - 1.0);
                (1.0 + self.about(2 + u64::from(is_real_part), at).f64()) * (sign * exponent.round()).exp2()
            }
            // His test for Strassen's method: one row and one column have no term in common, so their sum is exactly zero.
            Data::Hollow if is_odd && self.about(2, k).bool() == is_a => 0.0,
            _ => normal(random),
        }
    }
}
