//! The scaled engine's verdicts, and what it then packs.

use super::{COLUMNS, LARGE, ROWS, SCALED, bytes_at, pack, places};
use crate::model::Precision;

const PRECISIONS: [Precision; 2] = [Precision::Single, Precision::ComplexSingle];

/// The reals of A and then of B, from a function of (is in A, line, real along the depth).
fn operands(precision: Precision, depth: usize, real: impl Fn(bool, usize, usize) -> f32) -> Vec<f32> {
    let parts = precision.parts();
    let a =
        places(depth, ROWS * parts).map(|(k, place)| real(true, place / parts, k * parts + place % parts));
    a.chain(places(COLUMNS, depth * parts).map(|(line, k)| real(false, line, k))).collect()
}

fn bytes_of(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_ne_bytes()).collect()
}

/// Between a half and one, with either sign.
fn ordinary(is_a: bool, line: usize, k: usize) -> f32 {
    let hash = xxhash_rust::xxh3::xxh3_64(&[usize::from(is_a), line, k].map(usize::to_le_bytes).concat());
    f32::from_bits(hash as u32 & 0x807f_ffff | 0.5f32.to_bits())
}

#[test]
fn the_guard_admits_what_it_can_vouch_for_and_packs_the_rest_as_the_tensor_engine_does() {
    const REALS: usize = 200;
    fn ones_in_one_line(count: usize, is_a: bool, line: usize, k: usize) -> f32 {
        f32::from(!is_a || line != ROWS - 1 || k < count)
    }
    fn with(specials: &[(usize, f32)], is_a: bool, line: usize, k: usize) -> f32 {
        let special = specials.iter().find(|(place, _)| !is_a && line == COLUMNS - 1 && k == *place);
        special.map_or(ordinary(is_a, line, k), |(_, special)| *special)
    }
    type Case = (&'static str, bool, fn(bool, usize, usize) -> f32);
    let cases: [Case; 21] = [
        ("ordinary", true, ordinary),
        ("zeros", true, |_, _, _| 0.0),
        ("every other zero in A", true, |is_a, line, k| {
            ordinary(is_a, line, k) * f32::from(!is_a || k % 2 == 0)
        }),
        ("every other zero in both", false, |is_a, line, k| ordinary(is_a, line, k) * f32::from(k % 2 == 0)),
        // Against a line of ones, n ones have a least overlap of n * n / REALS, which the survey understates.
        ("24 ones", true, |is_a, line, k| ones_in_one_line(24, is_a, line, k)),
        ("19 ones", false, |is_a, line, k| ones_in_one_line(19, is_a, line, k)),
        ("a diagonal", true, |is_a, line, k| ordinary(is_a, line, k) * f32::from(is_a || k == line)),
        ("a NaN", true, |is_a, line, k| with(&[(7, f32::NAN)], is_a, line, k)),
        ("a huge element", true, |is_a, line, k| with(&[(REALS - 1, 1e20)], is_a, line, k)),
        ("two huge elements", false, |is_a, line, k| with(&[(0, 1e20), (9, 1e20)], is_a, line, k)),
        ("two infinities", false, |is_a, line, k| {
            with(&[(0, f32::INFINITY), (9, f32::INFINITY)], is_a, line, k)
        }),
        ("two NaNs against zeros", false, |is_a, line, k| {
            if is_a { 0.0 } else { with(&[(0, f32::NAN), (9, f32::NAN)], is_a, line, k) }
        }),
        ("a stray that may overflow", false, |is_a, line, k| with(&[(3, f32::MAX)], is_a, line, k)),
        ("sums that may overflow", false, |is_a, line, k| ordinary(is_a, line, k) * 1e19),
        ("subnormals", true, |is_a, line, k| ordinary(is_a, line, k) * 1e-40),
        ("terms that cancel", false, |is_a, line, k| {
            ordinary(is_a, line, k & !2) * if is_a || k & 2 == 0 { 1.0 } else { -1.0 }
        }),
        ("terms that cancel after small ones that do not", false, |is_a, line, k| match k {
            ..80 => ordinary(is_a, line, k).abs() / 48.0,
            _ => ordinary(is_a, line, k & !2) * if is_a || k & 2 == 0 { 1.0 } else { -1.0 },
        }),
        ("integers whose low halves meet", false, |is_a, _, k| {
            if k == 0 || k == 2 + 2 * usize::from(is_a) { 2049.0 } else { 600.0 }
        }),
        ("the same in quarters", false, |_, _, k| if k % 4 == 0 { 2049.0 / 4.0 } else { 150.0 }),
        (
            "integers with low halves in A alone",
            true,
            |is_a, _, k| if is_a && k < 4 { 2049.0 } else { 600.0 },
        ),
        ("two large terms at the end", false, |is_a, line, k| {
            if k < REALS - 2 { ordinary(is_a, line, k) / 6.0 } else { 1.0005 }
        }),
    ];
    for precision in PRECISIONS {
        let depth = REALS / precision.parts();
        for (name, is_admitted, real) in cases {
            let elements = bytes_of(&operands(precision, depth, real));
            let packed = |kernel| pack(kernel, precision, depth, ROWS * depth, &elements).1;
            let [findings, panels @ ..] = packed(&SCALED);
            assert_eq!(
                i32::from_ne_bytes(bytes_at(&findings, 0)),
                i32::from(is_admitted),
                "{name} in {precision:?}"
            );
            assert!(is_admitted || panels == packed(&LARGE)[1..], "{name} in {precision:?}");
        }
    }
}

#[test]
fn scouts_spare_the_survey_of_operands_that_it_would_turn_away() {
    const REALS: usize = 1000;
    fn only_in_a(is_kept: bool, is_a: bool, line: usize, k: usize) -> f32 {
        ordinary(is_a, line, k) * f32::from(is_kept || !is_a)
    }
    // Whether the operands are surveyed, and whether they are admitted.
    type Case = (&'static str, [bool; 2], fn(bool, usize, usize) -> f32);
    let cases: [Case; 5] = [
        ("ordinary", [true, true], ordinary),
        ("a diagonal", [true, true], |is_a, line, k| only_in_a(k == line, is_a, line, k)),
        ("sparse", [false, false], |is_a, line, k| only_in_a((k + line) % 37 == 0, is_a, line, k)),
        ("a thin triangle", [false, false], |is_a, line, k| only_in_a(k <= line / 2, is_a, line, k)),
        ("one sparse line", [true, false], |is_a, line, k| only_in_a(line > 0 || k < 9, is_a, line, k)),
    ];
    for precision in PRECISIONS {
        let depth = REALS / precision.parts();
        for (name, wanted, real) in cases {
            let elements = bytes_of(&operands(precision, depth, real));
            let [findings, ..] = pack(&SCALED, precision, depth, ROWS * depth, &elements).1;
            let [are_scaled, votes] = [0, 1].map(|word| i32::from_ne_bytes(bytes_at(&findings, word)));
            assert_eq!([votes > 0, are_scaled == 1], wanted, "{name} in {precision:?}");
        }
    }
}
