//! Products of matrices whose entries are summed in far more than double precision, and rounded once.

use std::ops::{Mul, Range};

use num_complex::Complex64;
use rayon::prelude::*;

use super::matrix::{LEAST_SHARE, Matrix};

/// The rows of a product that one thread sums together.
const BAND: usize = 128;

impl Mul for &Matrix {
    type Output = Matrix;

    fn mul(self, right: Self) -> Matrix {
        assert_eq!(self.columns, right.rows);
        let share = LEAST_SHARE.div_ceil((BAND * right.rows * right.columns).max(1));
        let starts = (0..self.rows).into_par_iter().step_by(BAND).with_min_len(share);
        let bands: Vec<_> =
            starts.map(|start| band(self, start..self.rows.min(start + BAND), right)).collect();
        Matrix::new(self.rows, right.columns, |row, column| bands[row / BAND][(row % BAND, column)])
    }
}

/// Some rows of a product. Real and imaginary parts are kept apart, so that zeros cost next to nothing.
fn band(left: &Matrix, rows: Range<usize>, right: &Matrix) -> Matrix {
    let height = rows.len();
    let mut sums = vec![0.0; 4 * height * right.columns];
    let mut parts = [(); 2].map(|()| Vec::with_capacity(height));
    for inner in 0..left.columns {
        let entries = &left.column(inner)[rows.clone()];
        parts.iter_mut().for_each(Vec::clear);
        parts[0].extend(entries.iter().map(|entry| entry.re));
        parts[1].extend(entries.iter().map(|entry| entry.im));
        let [x_re, x_im] = parts.each_ref().map(|part| (&part[..], part.iter().all(|&x| x == 0.0)));
        let add = |sums: &mut [f64], (part, is_zero): (&[f64], bool), y: f64| {
            if y != 0.0 && !(is_zero && y.is_finite()) {
                add_multiple(sums, part, y);
            }
        };
        for (column, sums) in sums.chunks_exact_mut(4 * height).enumerate() {
            let ((re, im), y) = (sums.split_at_mut(2 * height), right[(inner, column)]);
            add(re, x_re, y.re);
            add(re, x_im, -y.im);
            add(im, x_im, y.re);
            add(im, x_re, y.im);
        }
    }
    Matrix::new(height, right.columns, |row, column| {
        let part = |index: usize| sums[(4 * column + index) * height + row];
        Complex64::new(part(0) + part(1), part(2) + part(3))
    })
}

/// The first half of `sums` has their rounded values, and the second what those lack.
///
/// The leading halves of two numbers have an exact product. So this needs no fused multiply-add, which would be a call
/// of a function for each term.
fn add_multiple(sums: &mut [f64], vector: &[f64], y: f64) {
    let leading_half = |value: f64| f64::from_bits(value.to_bits() & (u64::MAX << 27));
    let ((highs, lows), y_lead) = (sums.split_at_mut(vector.len()), leading_half(y));
    for ((high, low), &x) in highs.iter_mut().zip(lows).zip(vector) {
        let x_lead = leading_half(x);
        let (old, exact, rest) = (*high, x_lead * y_lead, x_lead * (y - y_lead) + (x - x_lead) * y);
        *high = old + exact;
        let added = *high - old;
        *low += (old - (*high - added)) + (exact - added) + rest;
    }
}

#[test]
fn what_a_sum_of_doubles_would_lose_is_kept() {
    let small = 2f64.powi(-30);
    let left =
        Matrix::new(300, 4, |row, column| Complex64::I * [1.0 + small, 8.0, -8.0, -1.0][column] * row as f64);
    let right = Matrix::new(4, 2, |row, column| {
        [Complex64::ONE, Complex64::I][column] * [1.0 - small, 1.0, 1.0, 1.0][row]
    });
    let (product, lost) = (&left * &right, 256.0 * small * small);
    assert_eq!([product[(256, 0)], product[(256, 1)]], [Complex64::I * -lost, lost.into()]);
}
