//! The cases between the standard rows, in neighbourhoods that should run at about the same rate.

use clBLAS::model::Precision;

use super::report::Record;
use super::timing::median;
use crate::call::{Batching, Call, Diag, Family, Transpose};

/// Sweeps time briefly, and so have more noise than the standard rows.
pub const LEVEL: f64 = 0.9;
/// Under this share of its neighbours' rate, a case is a cliff.
const CLIFF: f64 = 0.5;

const GEMM_SIZES: &[[usize; 3]] = &[
    [4096, 1, 4096],
    [1, 4096, 4096],
    [4096, 8, 4096],
    [8, 4096, 4096],
    [4096, 64, 1024],
    [64, 4096, 1024],
    [2048, 2048, 8],
    [2048, 2048, 64],
    [16, 16, 65_536],
    [256, 256, 16_384],
    [65_536, 32, 32],
];
const THIN_SIZES: &[[usize; 2]] = &[[262_144, 16], [16, 262_144], [16_384, 256], [256, 16_384]];
const SIDED_SIZES: &[[usize; 2]] = &[[2048, 1], [2048, 32], [32, 8192]];
const RANK_SIZES: &[[usize; 2]] = &[[2048, 8], [64, 16_384]];
const BANDWIDTHS: &[usize] = &[1, 8, 256];

pub fn neighbourhoods(plain: &Call, is_gpu: bool) -> Vec<Vec<Call>> {
    if plain.routine.size_indices().count() == 0 {
        return Vec::new();
    }
    let usual = usual_size(plain, is_gpu);
    let mut flagged = square(plain, usual).with_every_flag();
    let is_gemm = plain.family() == Family::Gemm && plain.routine.batching == Batching::None;
    // One precision of each routine gets every kind of case, and the others the first and last flags.
    if plain.precision() != Precision::Single && !(is_gemm && plain.precision() == Precision::Double) {
        flagged.drain(1..flagged.len().max(2) - 1);
        return vec![flagged];
    }
    flagged.retain(|call| {
        call.diag == Diag::NonUnit && ![call.trans_a, call.trans_b].into_iter().any(Transpose::conjugates)
    });
    let mut neighbourhoods = vec![flagged];

    let powers: Vec<_> = match plain.family().level() {
        _ if is_gemm => (5..=usual.ilog2() + 1).map(|power| 1 << power).collect(),
        1 => vec![usual >> 12, usual >> 6, usual],
        _ => vec![usual / 16, usual / 4, usual],
    };
    for power in powers.into_iter().filter(|&power| power >= 4) {
        let prime =
            (power + 2..).find(|&n: &usize| (2..=n.isqrt()).all(|divisor| n % divisor != 0)).unwrap_or(power);
        neighbourhoods.push([power, power - 1, power + 1, prime].map(|size| square(plain, size)).into());
    }

    let all_sizes: Vec<Vec<usize>> = match plain.family() {
        _ if is_gemm => GEMM_SIZES.iter().map(Vec::from).collect(),
        Family::Gemv if plain.routine.is_band() => {
            BANDWIDTHS.iter().map(|&k| vec![usual, usual, k, k]).collect()
        }
        _ if plain.routine.is_band() => BANDWIDTHS.iter().map(|&k| vec![usual, k]).collect(),
        Family::Gemv | Family::Ger | Family::Omatcopy => THIN_SIZES.iter().map(Vec::from).collect(),
        Family::Symm | Family::Trmm | Family::Trsm => SIDED_SIZES.iter().map(Vec::from).collect(),
        Family::Gemmt | Family::Syrk | Family::Syr2k => RANK_SIZES.iter().map(Vec::from).collect(),
        _ => Vec::new(),
    };
    for sizes in all_sizes {
        let mut transposed = plain.clone().with_sizes(&sizes).with_every_flag();
        transposed.retain(|call| {
            (call.order, call.side, call.uplo, call.diag) == (plain.order, plain.side, plain.uplo, plain.diag)
                && !call.trans_a.conjugates()
                && !call.trans_b.conjugates()
        });
        neighbourhoods.push(transposed);
    }
    neighbourhoods
}

/// Large enough to keep the device busy, and small enough for a slow peer.
fn usual_size(plain: &Call, is_gpu: bool) -> usize {
    let [on_cpu, on_gpu] = match plain.family() {
        Family::Im2col | Family::Col2im => [64, 128],
        Family::Convgemm => [32, 64],
        Family::Axpy if plain.routine.batching != Batching::None => [1 << 14, 1 << 16],
        _ if plain.routine.batching != Batching::None => [64, 128],
        Family::Kron => [32, 64],
        Family::Trsv => [2048, 2048],
        _ if plain.routine.is_band() => [16_384, 65_536],
        family => [[1 << 22, 1 << 24], [2048, 4096], [512, 2048]][usize::from(family.level()) - 1],
    };
    if is_gpu { on_gpu } else { on_cpu }
}

fn square(plain: &Call, size: usize) -> Call {
    let inner = if plain.routine.is_band() { 32 } else { size };
    let batch_count = match plain.routine.batching {
        Batching::None => 1,
        Batching::Tight => 16,
        Batching::Strided | Batching::Listed => 200,
    };
    Call {
        sizes: std::array::from_fn(|index| if index < 2 { size } else { inner }),
        batch_count,
        ..plain.clone()
    }
}

/// Marks the records of one neighbourhood whose rate falls far below the median of the others. A call that is
/// over as soon as they are is no cliff: it only has less to do in its one launch.
pub fn mark_cliffs(records: &mut [Record]) {
    let own = |record: &Record| record.timings[0].value.zip(record.timings[0].seconds);
    let measured: Vec<_> = records.iter().map(own).collect();
    for (index, record) in records.iter_mut().enumerate() {
        let others = measured.iter().enumerate().filter(|&(other, _)| other != index);
        let (rates, times) = others.flat_map(|(_, measured)| *measured).unzip();
        if let (Some((rate, time)), Some(usual_rate), Some(usual_time)) =
            (measured[index], median(rates), median(times))
        {
            record.cliff =
                Some(rate / usual_rate).filter(|&share| share < CLIFF && time * LEVEL > usual_time);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::report::Timing;

    fn cliffs(rates_and_times: &[(f64, f64)]) -> Vec<Option<f64>> {
        let record = |&(rate, time): &(f64, f64)| Record {
            timings: vec![Timing { seconds: Some(time), value: Some(rate), ..Timing::default() }],
            ..Record::default()
        };
        let mut records: Vec<_> = rates_and_times.iter().map(record).collect();
        mark_cliffs(&mut records);
        records.iter().map(|record| record.cliff).collect()
    }

    #[test]
    fn a_cliff_is_both_slow_and_late() {
        assert_eq!(cliffs(&[(100.0, 1.0), (25.0, 4.0), (60.0, 1.7)]), [None, Some(0.25), None]);
        assert_eq!(cliffs(&[(100.0, 1.0), (25.0, 1.0), (60.0, 1.0)]), [None; 3]);
        assert_eq!(cliffs(&[(1.0, 1.0)]), [None]);
    }
}
