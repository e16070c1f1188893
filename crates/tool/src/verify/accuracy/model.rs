//! The scaled engine on the host: its guard, its split and the arithmetic of the cores. With this, a machine
//! without the GPU tests the reasoning in `docs/internals/gemm.md`.

use std::mem::replace;

use clBLAS::model::Precision;
use half::f16;

use super::ERROR_RATIO;
use super::guard::ALWAYS_ADMITTED;
use super::products::probes;
use crate::call::{Call, Data};
use crate::check::{Inputs, View};

const ROUNDING: f64 = f32::EPSILON as f64 / 2.0;
const STEP: usize = 48;

/// A line of the real product that stands for a complex one.
struct Line {
    reals: Vec<f64>,
    /// The reals of its stray.
    strays: Vec<usize>,
    scale: f64,
    spread: f64,
    angle: f64,
    high: Vec<f64>,
    low: Vec<f64>,
}

fn exponent_of(number: f64) -> i32 {
    (number.to_bits() >> 52 & 0x7ff) as i32 - 1023
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

fn largest_of(reals: &[f64]) -> f64 {
    reals.iter().fold(0.0, |largest, real| real.abs().max(largest))
}

impl Line {
    fn new(reals: Vec<f64>, parts: usize) -> Self {
        let mut ranked: Vec<_> = reals.chunks(parts).map(largest_of).zip(0..).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        let has_stray = ranked[0].0 > 4.0 * ranked[1].0;
        let strays: Vec<_> =
            (0..parts).map(|part| ranked[0].1 * parts + part).filter(|_| has_stray).collect();
        let mut rest = reals.clone();
        strays.iter().for_each(|&k| rest[k] = 0.0);

        let (largest, total) = (largest_of(&rest), rest.iter().map(|real| real.abs()).sum::<f64>());
        let roots: f64 = rest.iter().map(|real| real.abs().sqrt()).sum();
        let (scale, spread, angle) = match largest {
            0.0 => (1.0, f64::INFINITY, 0.0),
            _ => (
                power_of_two(14 - exponent_of(largest)),
                total / largest,
                (roots / (rest.len() as f64 * total).sqrt()).min(1.0).acos(),
            ),
        };
        let nearest_half = |real: f64| f16::from_f64(real).to_f64();
        let high: Vec<_> = rest.iter().map(|real| nearest_half(real * scale)).collect();
        let low = rest.iter().zip(&high).map(|(real, high)| nearest_half(real * scale - high)).collect();
        Self { reals, strays, scale, spread, angle, high, low }
    }
}

/// A's rows become (re, -im) and (im, re), and B's columns (re, im).
fn lines_of(view: View, is_a: bool, parts: usize) -> Vec<Line> {
    let line = |index, form| {
        let reals = (0..view.columns()).map(|k| view.at(index, k)).flat_map(|element| {
            let forms = [[element.re, if is_a { -element.im } else { element.im }], [element.im, element.re]];
            forms[form as usize].into_iter().take(parts)
        });
        Line::new(reals.collect(), parts)
    };
    let forms = if is_a { parts as u8 } else { 1 };
    (0..view.rows()).flat_map(|index| (0..forms).map(move |form| line(index, form))).collect()
}

fn terms<'a>(a: &'a Line, b: &'a Line) -> impl Iterator<Item = f64> + Clone + 'a {
    a.reals.iter().zip(&b.reals).map(|(x, y)| x * y)
}

fn least_overlap(rows: &[Line], columns: &[Line]) -> f64 {
    let spread = |lines: &[Line]| lines.iter().map(|line| line.spread).fold(f64::INFINITY, f64::min);
    let angle = |lines: &[Line]| lines.iter().map(|line| line.angle).fold(0.0, f64::max);
    let cosine = (angle(rows) + angle(columns)).cos().max(0.0);
    spread(rows) * spread(columns) * cosine * cosine / rows[0].reals.len() as f64
}

fn sums_grow(rows: &[Line], columns: &[Line]) -> bool {
    let mut random = fastrand::Rng::with_seed(1);
    let vote = |_| {
        let (a, b) = (random.choice(rows).unwrap(), random.choice(columns).unwrap());
        let on_the_way = terms(a, b).scan(0.0, |sum: &mut f64, term| Some(replace(sum, *sum + term).powi(2)));
        match terms(a, b).map(|term| term * term).sum::<f64>() {
            0.0 => 0,
            of_terms if on_the_way.sum::<f64>() < 32.0 * of_terms => -1,
            _ => 3,
        }
    };
    (0..8).map(vote).sum::<i32>() >= 0
}

fn is_barely_split(line: &Line) -> bool {
    let kept = line.reals.iter().enumerate().filter(|(k, _)| !line.strays.contains(k));
    let bits = kept.fold(0, |bits, (_, &real)| bits | (real as f32).to_bits());
    matches!(bits.trailing_zeros(), 11 | 12)
}

fn is_admitted(rows: &[Line], columns: &[Line]) -> bool {
    !(rows.iter().any(is_barely_split) && columns.iter().any(is_barely_split))
        && least_overlap(rows, columns) >= (rows[0].reals.len() as f64 / 4096.0).max(2.0)
        && sums_grow(rows, columns)
}

/// One instruction: it cuts its addends two bits below the last one of the largest, and then truncates their sum.
fn on_the_cores(sum: f64, a: &[f64], b: &[f64]) -> f64 {
    let cut =
        |number: f64, last_bit: i32| (number * power_of_two(-last_bit)).trunc() * power_of_two(last_bit);
    let factors = a.iter().zip(b).filter(|(x, y)| *x * *y != 0.0);
    let exponents = factors.clone().map(|(&x, &y)| exponent_of(x).max(-14) + exponent_of(y).max(-14));
    let Some(largest) = exponents.max().map(|exponent| exponent.max(exponent_of(sum))) else {
        return sum;
    };
    let sum = cut(sum, largest - 25) + factors.map(|(x, y)| cut(x * y, largest - 25)).sum::<f64>();
    cut(sum, exponent_of(sum).max(-100) - 23)
}

fn from_halves(a: &Line, b: &Line) -> f32 {
    let depth = a.reals.len();
    let step = |first: usize| {
        let mut slice = 0.0;
        for (a, b) in [(&a.low, &b.high), (&a.high, &b.low), (&a.high, &b.high)] {
            let [a, b] = [a, b].map(|halves| halves[first..depth.min(first + STEP)].chunks(16));
            slice = a.zip(b).fold(slice, |sum, (a, b)| on_the_cores(sum, a, b));
        }
        slice as f32
    };
    let scaled: f32 = (0..depth).step_by(STEP).map(step).sum();
    let strays = a.strays.iter().chain(b.strays.iter().filter(|k| !a.strays.contains(k)));
    with_fmas((f64::from(scaled) / a.scale / b.scale) as f32, a, b, strays.copied())
}

fn with_fmas(sum: f32, a: &Line, b: &Line, places: impl Iterator<Item = usize>) -> f32 {
    places.fold(sum, |sum, k| (a.reals[k] as f32).mul_add(b.reals[k] as f32, sum))
}

struct Trial {
    call: Call,
    is_admitted: bool,
    /// The worst of any sum, in roundings of its magnitudes: from halves, and from FMAs.
    errors: [f64; 2],
}

impl Trial {
    fn new(call: Call) -> Self {
        let (inputs, parts) = (Inputs::poisoned(&call), call.precision().parts());
        let rows = lines_of(inputs.view('a', 0), true, parts);
        let columns = lines_of(inputs.view('b', 0).transposed(), false, parts);
        let overlap = least_overlap(&rows, &columns);
        let mut errors = [0.0f64; 2];
        for (a, b) in rows.iter().flat_map(|a| columns.iter().map(move |b| (a, b))) {
            let (exact, size) = (terms(a, b).sum::<f64>(), terms(a, b).map(f64::abs).sum::<f64>());
            let largest_term = largest_of(&a.high) / a.scale * largest_of(&b.high) / b.scale;
            assert!(
                largest_term == 0.0 || size >= 0.999 * overlap * largest_term,
                "{call}: too little overlap"
            );
            let sums = [from_halves(a, b), with_fmas(0.0, a, b, 0..a.reals.len())];
            errors =
                [0, 1].map(|way| errors[way].max((f64::from(sums[way]) - exact).abs() / size / ROUNDING));
        }
        Self { call, is_admitted: is_admitted(&rows, &columns), errors }
    }

    fn keeps_the_promises(&self) -> bool {
        let reals = self.call.sizes[2] * self.call.precision().parts();
        self.errors[0] <= (ERROR_RATIO * self.errors[1]).min((45 + reals.div_ceil(STEP)) as f64)
    }
}

fn trials(data: Data) -> impl Iterator<Item = Trial> {
    let sizes = [[20, 20, 400], [20, 20, 400], [16, 16, 1100]].repeat(4);
    let of = |precision: Precision, sizes| {
        probes(&format!("{}gemm:1", precision.letter()).parse().unwrap(), data, sizes)
    };
    [of(Precision::Single, &sizes), of(Precision::ComplexSingle, &sizes[..2])]
        .concat()
        .into_iter()
        .map(Trial::new)
}

#[test]
fn whatever_the_guard_admits_keeps_the_promises() {
    for trial in Data::PATTERNS.iter().flat_map(|&data| trials(data)) {
        let Trial { call, is_admitted, errors } = &trial;
        assert!(!is_admitted || trial.keeps_the_promises(), "{call}: {errors:?}");
        assert!(*is_admitted || !ALWAYS_ADMITTED.contains(&call.data), "{call} is turned away");
    }
}

#[test]
fn without_the_guard_they_would_be_broken() {
    for data in [
        Data::Rescaled,
        Data::Disjoint,
        Data::Periodic,
        Data::MostlyPeriodic,
        Data::LatePeaks,
        Data::PeakedIntegers,
    ] {
        assert!(trials(data).any(|trial| !trial.keeps_the_promises()), "{data:?}");
    }
}

#[test]
fn integers_whose_low_halves_meet_are_turned_away() {
    let line = |start: [f64; 2]| [Line::new(start.into_iter().chain([1.0; 398]).collect(), 1)];
    let (rows, columns) = (line([2049.0, 2049.0]), line([2049.0, 1000.0]));
    let exact: f64 = terms(&rows[0], &columns[0]).sum();
    assert!(exact < f64::from(1 << 23) && f64::from(from_halves(&rows[0], &columns[0])) != exact);
    assert!(!is_admitted(&rows, &columns));
}
