//! The moduli, and the tables that `kernels/gemm/residues/basis.cl` describes.

use std::ops::RangeInclusive;

use once_cell::sync::Lazy;

use crate::model::Precision;

/// Coprime, and as large as bytes allow.
const FOR_REALS: [i128; 16] =
    [256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197, 193];
/// The same, of the odd numbers by which -1 has a square root.
const FOR_COMPLEX: [i128; 17] =
    [241, 233, 229, 221, 205, 197, 193, 181, 173, 157, 149, 137, 113, 109, 101, 97, 89];

/// Of `findings.cl`.
const SIZE_BITS: u32 = 16;
/// How near a sum may come to half the product, and still have its laps counted rightly from the top limbs.
const FULLNESS: f64 = 127.0 / 128.0;
/// A size overstates the square of a norm by less than this.
const OVERSTATED: f64 = 1.0 + 1.0 / 256.0;

/// How many a product may take. The fewest serve dense data, and the most fill the integers of the pack kernel.
pub fn counts(precision: Precision) -> RangeInclusive<usize> {
    match (precision.is_double(), precision.is_complex()) {
        (false, _) => 7..=8,
        (true, false) => 14..=16,
        (true, true) => 15..=17,
    }
}

pub fn options(precision: Precision) -> [(&'static str, usize); 4] {
    let (fewest, most) = counts(precision).into_inner();
    [
        ("FEWEST_MODULI", fewest),
        ("MOST_MODULI", most),
        ("LIMBS", limb_count(precision) as usize),
        ("LIMB_BITS", limb_bits(precision) as usize),
    ]
}

/// As OpenCL C.
pub fn tables(precision: Precision) -> &'static str {
    static TABLES: Lazy<[String; Precision::ALL.len()]> = Lazy::new(|| {
        Precision::ALL.map(|precision| {
            let moduli = first(*counts(precision).end(), precision).iter().map(|&by| modulus(by, precision));
            let bases = counts(precision).map(|count| basis(first(count, precision), precision));
            format!(
                "constant Modulus MODULI[] = {};\nconstant Basis BASES[] = {};\n",
                braced(moduli),
                braced(bases)
            )
        })
    });
    &TABLES[precision as usize]
}

fn first(count: usize, precision: Precision) -> &'static [i128] {
    if precision.is_complex() { &FOR_COMPLEX[..count] } else { &FOR_REALS[..count] }
}

pub fn limb_count(precision: Precision) -> u32 {
    if precision.is_double() { 7 } else { 4 }
}

fn limb_bits(precision: Precision) -> u32 {
    if precision.is_double() { 18 } else { 16 }
}

fn braced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    format!("{{{}}}", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

/// What a real part and an imaginary one count for in a plane: 1, and a root of -1.
fn units(modulus: i128, precision: Precision) -> [i128; 2] {
    let root = (1..modulus).find(|root| (root * root + 1) % modulus == 0);
    [1, root.filter(|_| precision.is_complex()).unwrap_or(0)]
}

fn inverse(number: i128, modulus: i128) -> i128 {
    let number = number % modulus;
    (1..modulus).find(|inverse| number * inverse % modulus == 1).expect("the moduli are coprime")
}

fn modulus(value: i128, precision: Precision) -> String {
    let (units, shift) = (units(value, precision), (value - 1).ilog2());
    let reciprocal = |bits: u32| ((1 << bits) + value - 1) / value;
    let word = |unit: i128, first: i128| {
        (0..4).map(|byte| ((unit << (8 * (first + byte))) % value) << (8 * byte)).sum::<i128>()
    };
    // They take away what turning the sign bit has added. The real part's also outweighs any imaginary part.
    let turned_bit = 1 << (8 * precision.real_bytes() - 1);
    let [re, im] = units.map(|unit| (-unit * turned_bit).rem_euclid(value));
    braced([
        value.to_string(),
        format!("{}u", reciprocal(32)),
        format!("{}u", reciprocal(32 + shift)),
        shift.to_string(),
        braced(units.map(|unit| braced([0, 4].map(|first| format!("{}u", word(unit, first)))))),
        braced([re + (value << 12), im]),
    ])
}

/// Each but the last is as near to zero as can be, so that their sums fit 32 bits.
fn limbs(mut number: i128, precision: Precision) -> Vec<i128> {
    let half = 1 << (limb_bits(precision) - 1);
    (1..=limb_count(precision))
        .map(|place| {
            let limb = if place == limb_count(precision) {
                number
            } else {
                (number + half).rem_euclid(2 * half) - half
            };
            number = (number - limb) >> limb_bits(precision);
            limb
        })
        .collect()
}

/// What fills the top limb.
fn shift_of(product: i128, precision: Precision) -> u32 {
    limb_count(precision) * limb_bits(precision) - 1 - product.ilog2()
}

/// The multiple of the other moduli, nearest to zero, that turns a residue by this one into one part of the sum. A pair
/// of planes adds up to twice the real part, and its difference is twice j times the imaginary one.
fn weight(product: i128, modulus: i128, part: usize, precision: Precision) -> i128 {
    let (others, factor) = (product / modulus, units(modulus, precision)[part] * precision.parts() as i128);
    let times = inverse(others % modulus * factor, modulus);
    others * if 2 * times > modulus { times - modulus } else { times }
}

fn basis(moduli: &[i128], precision: Precision) -> String {
    let product: i128 = moduli.iter().product();
    let shift = shift_of(product, precision);
    let top_limb =
        (product << shift) as f64 / f64::from((limb_count(precision) - 1) * limb_bits(precision)).exp2();

    let largest_integer = ((8 * precision.real_bytes() - 1) as f64).exp2();
    let squared_norm = (product as f64 / 2.0).min(largest_integer * largest_integer) * FULLNESS;
    let size = (squared_norm.to_bits() >> (f64::MANTISSA_DIGITS - 1 - SIZE_BITS)) - (1023 << SIZE_BITS);
    let digits = if precision.is_double() { f64::MANTISSA_DIGITS } else { f32::MANTISSA_DIGITS };
    let grain = OVERSTATED * (1u64 << digits) as f64 / squared_norm.sqrt();

    braced([
        size.to_string(),
        format!("{:e}f", grain as f32),
        shift.to_string(),
        format!("{:e}f", top_limb.recip() as f32),
        braced(limbs(product << shift, precision)),
        braced((0..precision.parts()).map(|part| {
            braced(
                moduli.iter().map(|&modulus| {
                    braced(limbs(weight(product, modulus, part, precision) << shift, precision))
                }),
            )
        })),
    ])
}

/// Random data comes nowhere near the largest residues in every plane.
#[test]
fn no_residues_overflow_a_limb() {
    for precision in Precision::ALL {
        for (count, part) in
            counts(precision).flat_map(|count| (0..precision.parts()).map(move |part| (count, part)))
        {
            let (moduli, product) = (first(count, precision), first(count, precision).iter().product());
            let limbs = |number: i128| limbs(number << shift_of(product, precision), precision);
            let largest = |modulus: i128| (modulus - 1) * precision.parts() as i128;
            let laps = moduli.iter().map(|&modulus| largest(modulus)).sum::<i128>() / 2 + 1;
            for (place, of_product) in limbs(product).into_iter().enumerate() {
                let term = |&modulus: &i128| {
                    largest(modulus) * limbs(weight(product, modulus, part, precision))[place].abs()
                };
                assert!(moduli.iter().map(term).sum::<i128>() + laps * of_product.abs() < 1 << 31);
            }
        }
    }
}
