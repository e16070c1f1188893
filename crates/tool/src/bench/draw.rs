//! Level-3 calls drawn at random, so that no list of rows can be tuned to.

use std::ops::RangeInclusive;

use clBLAS::model::Precision;
use fastrand::Rng;

use super::work::multiply_adds;
use crate::call::{Call, Order};

/// Half of the calls are gemm, and these share the rest.
const OTHER_ROUTINES: [&str; 4] = ["syrk", "trsm", "trmm", "symm"];
/// Three sizes in four are rounded to a multiple of this.
const MULTIPLE: usize = 8;

pub struct Bounds {
    sizes: RangeInclusive<usize>,
    multiply_adds: RangeInclusive<f64>,
}

pub const ON_A_GPU: Bounds = Bounds { sizes: 48..=9000, multiply_adds: 2e7..=6e10 };
pub const ON_A_CPU: Bounds = Bounds { sizes: 12..=2500, multiply_adds: 1e6..=1.5e9 };

/// The plainest call of each function that can be drawn. Peers have only gemm in half precision.
pub fn candidates() -> impl Iterator<Item = Call> {
    Call::of_every_function().filter(|call| {
        let name = call.function.generic_name;
        name == "gemm" || (OTHER_ROUTINES.contains(&name) && call.precision() != Precision::Half)
    })
}

/// Never ends. The seed and the bounds alone decide the calls.
pub fn calls(seed: u64, bounds: &Bounds) -> impl Iterator<Item = Call> {
    let mut random = Rng::with_seed(seed).fork();
    std::iter::repeat_with(move || {
        let name = if random.bool() { "gemm" } else { pick(&mut random, OTHER_ROUTINES.into()) };
        let plain =
            pick(&mut random, candidates().filter(|call| call.function.generic_name == name).collect());
        let flagged = pick(&mut random, distinct_flags(&plain));
        // Only the sizes are drawn again, so that the limits on the work favour no routine.
        loop {
            let sizes: Vec<_> = plain.routine.size_indices().map(|_| bounds.size(&mut random)).collect();
            let call = flagged.clone().with_sizes(&sizes);
            if multiply_adds(&call).is_some_and(|work| bounds.multiply_adds.contains(&work)) {
                break call;
            }
        }
    })
}

fn pick<T>(random: &mut Rng, mut choices: Vec<T>) -> T {
    choices.swap_remove(random.u32(..choices.len() as u32) as usize)
}

/// A row-major call is a column-major one with other flags, and cuBLAS has none. On real data C is T.
fn distinct_flags(plain: &Call) -> Vec<Call> {
    let mut calls = plain.with_every_flag();
    calls.retain(|call| {
        let conjugates = call.trans_a.conjugates() || call.trans_b.conjugates();
        call.order == Order::Column && (call.precision().is_complex() || !conjugates)
    });
    calls
}

impl Bounds {
    /// Log-uniform.
    fn size(&self, random: &mut Rng) -> usize {
        let (least, most) = (*self.sizes.start(), *self.sizes.end());
        let size = least as f64 * (most as f64 / least as f64).powf(random.f64());
        let unit = if random.u32(..4) == 0 { 1 } else { MULTIPLE };
        ((size / unit as f64).round() as usize).clamp(least.div_ceil(unit), most / unit) * unit
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::Family;

    #[test]
    fn calls_keep_to_their_bounds_and_shares() {
        for bounds in [ON_A_GPU, ON_A_CPU] {
            let drawn: Vec<_> = calls(5, &bounds).take(4000).collect();
            let share =
                |is: &dyn Fn(&Call) -> bool| drawn.iter().filter(|call| is(call)).count() as f64 / 4000.0;
            assert!((share(&|call| call.family() == Family::Gemm) - 0.5).abs() < 0.03);
            assert!((share(&|call| call.family() == Family::Trsm) - 0.125).abs() < 0.02);
            assert!((share(&|call| call.precision() == Precision::Half) - 0.1).abs() < 0.02);
            // An eighth of the sizes that are not rounded are multiples by chance.
            assert!((share(&|call| call.sizes[1] % 8 != 0) - 0.25 * 7.0 / 8.0).abs() < 0.03);
            for call in &drawn {
                assert!(call.routine.size_indices().all(|index| bounds.sizes.contains(&call.sizes[index])));
                assert!(bounds.multiply_adds.contains(&multiply_adds(call).unwrap()));
            }
        }
    }

    #[test]
    fn sizes_are_log_uniform() {
        let mut random = Rng::with_seed(1);
        let middle = (48 * 9000_usize).isqrt();
        let below = (0..10_000).filter(|_| ON_A_GPU.size(&mut random) < middle).count();
        assert!((4800..5200).contains(&below));
    }

    /// Published figures name a seed.
    #[test]
    fn a_seed_keeps_its_calls() {
        let names: Vec<_> = calls(1, &ON_A_GPU).take(3).map(|call| call.to_string()).collect();
        assert_eq!(names, ["cgemm:3576x4864x2699:CN", "sgemm:2408x1096x6856:TN", "hgemm:307x1312x1072:NT"]);
    }
}
