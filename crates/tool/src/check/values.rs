//! The numbers in an operand, for each kind of data.

use fastrand::Rng;
use num_complex::Complex64;

use super::factors::Factor;
use super::patterns::{Pattern, Place, generator};
use crate::array::Limits;
use crate::call::{Access, Call, Data, Family, Operand};

/// Elements of an operand that get a special value.
const SPRINKLED: usize = 3;

/// Whether results can be judged when x or B holds infinities and NaNs.
pub fn may_hold_non_finite(family: Family) -> bool {
    matches!(family, Family::Gemv | Family::Symv | Family::Trmv | Family::Trsv | Family::Symm | Family::Trmm)
}

/// Which of h11, h21, h12 and h22 a flag implies, and as what.
pub fn implied_entries(flag: f64) -> [Option<f64>; 4] {
    match flag {
        -2.0 => [Some(1.0), Some(0.0), Some(0.0), Some(1.0)],
        0.0 => [Some(1.0), None, None, Some(1.0)],
        1.0 => [None, Some(-1.0), Some(1.0), None],
        _ => [None; 4],
    }
}

pub struct Values<'a> {
    call: &'a Call,
    operand: &'a Operand,
    /// Whether this is the operand that the kind of data describes.
    is_first: bool,
    random: Rng,
    limits: Limits,
    sprinkled: Vec<(usize, usize)>,
    factor: Option<Factor>,
    pattern: Option<Pattern>,
    /// For a triangular matrix that would be singular to working precision if it were simply random.
    off_diagonal_scale: Option<f64>,
}

impl<'a> Values<'a> {
    pub fn new(call: &'a Call, operand: &'a Operand, is_first: bool) -> Self {
        let mut random = generator(call.seed << 8 | operand.name as u64);
        let mut sprinkled = Vec::new();
        let is_overflowed = call.data == Data::Overflowed
            && may_hold_non_finite(call.family())
            && matches!(operand.name, 'x' | 'b');
        if is_overflowed
            || (is_first && matches!(call.data, Data::Largest | Data::Peaks | Data::Infinite | Data::NaN))
        {
            let mut place = || (random.usize(..operand.rows.max(1)), random.usize(..operand.columns.max(1)));
            sprinkled.extend((0..SPRINKLED).map(|_| place()));
            sprinkled.extend((call.data == Data::NaN).then_some((0, 0)));
        }
        let is_factor = is_first && Data::FACTORS.contains(&call.data);
        let factor = is_factor.then(|| Factor::new(call, operand.rows, &mut random));
        let multiplies = matches!(call.family(), Family::Trmv | Family::Trmm) && call.data == Data::Uniform;
        let diagonals = operand.below.max(operand.above).clamp(1, operand.rows.max(1)) as f64;
        let off_diagonal_scale =
            (is_first && (call.family().solves() || multiplies)).then(|| 0.5 / diagonals.sqrt());
        let limits = Limits::of(operand.precision);
        let pattern = Pattern::new(call.data, call.seed, limits).filter(|_| operand.access == Access::Read);
        Self { call, operand, is_first, random, limits, sprinkled, factor, pattern, off_diagonal_scale }
    }

    pub fn depend_on_diagonal(&self) -> bool {
        self.off_diagonal_scale.is_some()
    }

    #[inline]
    pub fn next(&mut self, row: usize, column: usize) -> Complex64 {
        if let Some(factor) = &self.factor {
            return factor.at(row, column);
        }
        let re = self.part(row, column, true);
        let im = if self.operand.precision.is_complex() { self.part(row, column, false) } else { 0.0 };
        let value = Complex64::new(re, im);
        match (self.off_diagonal_scale, self.call.family(), self.operand.name) {
            (Some(_), ..) if row == column => value + 1f64.copysign(re),
            (Some(scale), ..) => value * scale,
            (_, Family::Rotm, 'p') => self.rotm_entry(row, re).into(),
            (_, Family::Rotg | Family::Rotmg, name) => self.rotation_input(name, value),
            _ => value,
        }
    }

    /// The seed picks the flag. What the flag implies must not be read.
    fn rotm_entry(&self, index: usize, random: f64) -> f64 {
        let flag = ((self.call.seed + 1) % 4) as f64 - 2.0;
        match index {
            0 => flag,
            _ if implied_entries(flag)[index - 1].is_some() => f64::NAN,
            _ => random,
        }
    }

    /// The seed picks which inputs are zero, and whether rotmg's first weight is negative.
    fn rotation_input(&self, name: char, value: Complex64) -> Complex64 {
        match (self.call.family(), name, self.call.seed % 12) {
            (_, 'a', 1 | 3) | (_, 'b', 2 | 3) | (_, 'x', 4) | (_, 'y', 5) => Complex64::ZERO,
            (Family::Rotmg, 'a', 6) => (-value.re.abs()).into(),
            (Family::Rotmg, 'a' | 'b', _) => value.re.abs().into(),
            _ => value,
        }
    }

    fn part(&mut self, row: usize, column: usize, is_real_part: bool) -> f64 {
        if let Some(pattern) = &self.pattern {
            return pattern.at(self.place(row, column, is_real_part), &mut self.random);
        }
        let uniform = 2.0 * self.random.f64() - 1.0;
        let huge = self.limits.largest / 65536.0;
        let tiny = self.limits.least_normal * 64.0;
        let scaled = |scale: f64| match self.operand.access {
            _ if self.is_first || self.call.family() == Family::Rotg => uniform * scale,
            Access::Read => uniform / scale.sqrt(),
            _ => uniform,
        };
        let special = match self.call.data {
            Data::Largest => self.limits.largest,
            Data::Overflowed
                if self.operand.name == 'b' && self.sprinkled.first() == Some(&(row, column)) =>
            {
                f64::NAN
            }
            Data::Infinite | Data::Overflowed => f64::INFINITY,
            Data::NaN => f64::NAN,
            _ => 3.0,
        };
        match self.call.data {
            _ if self.sprinkled.contains(&(row, column)) && is_real_part => special.copysign(uniform),
            Data::Integers | Data::Peaks if !self.sprinkled.contains(&(row, column)) => {
                [-2.0, -1.0, 1.0, 2.0][(2.0 * uniform + 2.0) as usize % 4]
            }
            Data::Peaks => special,
            Data::LargeIntegers => {
                let terms = self.call.sizes[2].max(1) * self.operand.precision.parts();
                (uniform * (((1 << 24) - 1) / terms).isqrt() as f64).round()
            }
            Data::Positive => uniform.abs(),
            Data::Wide => uniform * 2f64.powi(self.random.i32(-20..=20)),
            Data::Cancelling if self.operand.access == Access::Read => {
                self.cancelling(self.place(row, column, is_real_part)) * (1.0 + uniform / 1024.0)
            }
            Data::CancellingPeaks if self.operand.access == Access::Read => {
                self.cancelling_peak(self.place(row, column, is_real_part)).unwrap_or(uniform)
            }
            Data::Identity if self.operand.name == 'b' => f64::from(row == column && is_real_part),
            Data::Identity => uniform * 2f64.powi(self.random.i32(-20..=20)),
            Data::Ones => f64::from(is_real_part),
            Data::Zeros if self.is_first => 0.0,
            Data::Huge => scaled(huge),
            Data::Tiny => scaled(tiny),
            Data::Subnormal => scaled(self.limits.least_normal / 512.0),
            Data::Mixed if self.is_first => uniform * [huge, 1.0, tiny][self.random.usize(..3)],
            // Small enough that no order of summation overflows.
            Data::Largest if !self.is_first => uniform / 64.0,
            _ => uniform,
        }
    }

    fn place(&self, row: usize, column: usize, is_real_part: bool) -> Place {
        let lines_are_rows =
            if self.is_first { !self.call.trans_a.transposes() } else { self.call.trans_b.transposes() };
        let mut sides = [(row, self.operand.rows), (column, self.operand.columns)];
        sides.rotate_left(usize::from(!lines_are_rows));
        let [(line, lines), (k, depth)] = sides;
        Place { is_a: self.is_first, line, lines, k, depth, is_real_part }
    }

    /// Blocks of k end at multiples of 16. B repeats itself across all of those, and each row of A has its pair at one.
    fn cancelling_peak(&self, place: Place) -> Option<f64> {
        const PEAK: f64 = 3000.0;
        let Place { is_a, line, k, depth, .. } = place;
        let (end, ends) = ((k + 1) / 16, (depth - 1) / 16);
        if (k + 1) % 16 > 1 || !(1..=ends).contains(&end) {
            return None;
        }
        match is_a {
            true => (end == 1 + line % ends).then_some(if k % 2 == 1 { PEAK } else { -PEAK }),
            false => Some(self.cancelling(Place { k: 2 * end, ..place })),
        }
    }

    /// Along the inner dimension, A holds pairs (a, a) and B pairs (b, -b).
    fn cancelling(&self, Place { is_a, line, k, is_real_part, .. }: Place) -> f64 {
        let pair =
            (line as u64) << 34 | (k as u64 / 2) << 2 | u64::from(!is_a) << 1 | u64::from(is_real_part);
        let value = 2.0 * generator(pair ^ self.call.seed << 50).f64() - 1.0;
        if !is_a && k % 2 == 1 { -value } else { value }
    }
}
