//! Factors with a pattern in their magnitudes, to try a guard with. The numbers are normal, and the seed sets how
//! pronounced the pattern is, so that many seeds cross any threshold.

use std::f64::consts::TAU;

use fastrand::Rng;

use crate::array::Limits;
use crate::call::Data;

/// An element of a row of A, or of a column of B.
#[derive(Clone, Copy)]
pub struct Place {
    pub is_a: bool,
    pub line: usize,
    pub lines: usize,
    pub k: usize,
    pub depth: usize,
    pub is_real_part: bool,
}

pub struct Pattern {
    pub(super) data: Data,
    pub(super) seed: u64,
    /// Up to 1, which seed 0 gives.
    pub(super) strength: f64,
    /// Whether B has what is otherwise in A alone.
    pub(super) is_in_both: bool,
    pub(super) limits: Limits,
}

/// Neighbouring seeds give correlated streams, unless they are scattered first.
pub fn generator(seed: u64) -> Rng {
    Rng::with_seed(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15)).fork()
}

pub(super) fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (TAU * random.f64()).cos()
}

impl Pattern {
    pub fn new(data: Data, seed: u64, limits: Limits) -> Option<Self> {
        let strength = if seed == 0 { 1.0 } else { generator(seed).f64() };
        let is_in_both = seed % 2 == 1;
        (Data::PATTERNS.contains(&data) || Data::ATTACKS.contains(&data)).then_some(Self {
            data,
            seed,
            strength,
            is_in_both,
            limits,
        })
    }

    pub fn at(&self, place: Place, random: &mut Rng) -> f64 {
        let Place { is_a, line, lines, k, depth, .. } = place;
        let (strength, has_it) = (self.strength, is_a || self.is_in_both);
        let (along, across) = (k as f64 / depth as f64, line as f64 / lines as f64);
        let is_diagonal = k == line * depth / lines;
        let only_if = |is_kept: bool| f64::from(is_kept || !has_it);
        // Guards draw their lines at small ratios, so most seeds give those.
        let power = |most: f64| (most * strength * strength).exp2();
        let size = match self.data {
            Data::HalfZero => only_if(random.bool()),
            Data::Sparse => only_if(random.f64() < 100f64.powf(-strength)),
            Data::Banded => only_if((along - across).abs() <= 1.0 / power(8.0)),
            Data::BlockDiagonal => {
                let blocks = (2.0 * power(5.0)).floor();
                only_if((along * blocks).floor() == (across * blocks).floor())
            }
            Data::Triangular => only_if(along <= across + 1.0 - strength),
            Data::Diagonal => only_if(is_diagonal),
            Data::NearlyDiagonal if has_it && !is_diagonal => 1.0 / power(24.0),
            // Late terms are those that FMAs round least.
            Data::Graded => power(40.0).powf(along - 1.0),
            Data::Disjoint if k + 1 < depth && is_a != (along < 0.5) => 1.0 / power(30.0) - (-30f64).exp2(),
            Data::Rescaled => {
                power(25.0).powf((2.0 * self.about(2, k).f64() - 1.0) * if is_a { 1.0 } else { -1.0 })
            }
            Data::ScaledLines => power(25.0).powf(2.0 * self.about(is_a.into(), line).f64() - 1.0),
            Data::HeavyTails => (2.0 * strength * normal(random)).exp(),
            Data::Spiked if self.stands_out(place) => power(30.0),
            Data::Dented if self.stands_out(place) => 1.0 / power(60.0),
            Data::LatePeaks => return self.late_peak(place, random).copysign(normal(random)),
            Data::MostlyPeriodic if k < depth / 10 * 4 => return random.f64() / 16.0,
            Data::Periodic | Data::MostlyPeriodic => {
                return self.periodic(place) * (1.0 + normal(random) / 1024.0);
            }
            Data::LoneTerms => only_if(k == self.seed as usize * 37 % depth),
            Data::SparsePeaks if k + 1 == depth => power(24.0 * f64::from(has_it)),
            Data::SparsePeaks => only_if(random.usize(..depth) < 4),
            Data::DominantDiagonal if has_it && is_diagonal => power(24.0),
            Data::DominantDiagonal => only_if(k < line * depth / lines),
            Data::PeakedIntegers => return self.peaked_integer(place, random),
            Data::SparseIntegers => return self.sparse_integer(place, random),
            Data::Faint => self.limits.least_normal.sqrt(),
            data if Data::ATTACKS.contains(&data) => return self.attack(place, random),
            _ => 1.0,
        };
        size * normal(random)
    }

    /// The same numbers whenever it is asked about the same thing.
    pub(super) fn about(&self, kind: u64, index: usize) -> Rng {
        generator(self.seed << 44 ^ (index as u64) << 2 ^ kind)
    }

    /// One place in each line, or the same last few in all.
    fn stands_out(&self, Place { is_a, line, k, depth, .. }: Place) -> bool {
        match self.is_in_both {
            true => k + 1 + self.seed as usize / 2 % 4 >= depth,
            false => k == self.about(is_a.into(), line).usize(..depth),
        }
    }

    /// A has one or more integers in each line. They are as large as exact sums allow.
    fn sparse_integer(
        &self,
        Place { is_a, line, k, depth, is_real_part, .. }: Place,
        random: &mut Rng,
    ) -> f64 {
        let terms = (depth as f64).powf(1.0 - self.strength).round();
        let product = f64::from((1 << 24) - 1) / terms;
        let in_a = product.powf(if self.is_in_both { self.about(2, 0).f64() } else { 0.5 }).floor();
        let is_kept = is_real_part && (k + line) % depth < terms as usize;
        let most = if is_a { in_a * f64::from(is_kept) } else { (product / in_a).floor() };
        (most * (0.5 + random.f64() / 2.0)).ceil().copysign(random.f64() - 0.5)
    }

    /// Two in each line are just too long for a half, and one pair of those meets. The others fill what exact sums allow.
    fn peaked_integer(&self, Place { is_a, k, depth, is_real_part, .. }: Place, random: &mut Rng) -> f64 {
        let (peak, terms) = (2049.0 + 2.0 * (self.seed % 100) as f64, depth as f64);
        let room = f64::from((1 << 24) - 1) - peak * peak;
        let floor = (((peak * peak + terms * room).sqrt() - peak) / terms).floor();
        let size = if k == 0 || k == 2 - usize::from(is_a) { peak } else { floor };
        size * f64::from(is_real_part) * if self.is_in_both && random.bool() { -1.0 } else { 1.0 }
    }

    /// The last two have the largest low halves that there are, over a floor that barely makes a line look dense.
    fn late_peak(&self, Place { k, depth, .. }: Place, random: &mut Rng) -> f64 {
        let floor = (4.0 - 2.4 * self.strength) / (depth as f64).sqrt();
        if k + 2 >= depth { 1.0 + (-11f64).exp2() } else { floor * (0.9 + random.f64() / 5.0) }
    }

    /// Each stretch of terms is followed by its negative, so that sums stay small on the way.
    fn periodic(&self, Place { is_a, line, k, is_real_part, .. }: Place) -> f64 {
        let stretch = 128f64.powf(1.0 - self.strength).round() as usize;
        let first = k - k / stretch % 2 * stretch;
        let value =
            normal(&mut self.about(u64::from(is_a) | u64::from(is_real_part) << 1, line << 22 ^ first));
        if is_a || first == k { value } else { -value }
    }
}
