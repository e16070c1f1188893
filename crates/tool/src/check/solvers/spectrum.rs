//! Eigenvalues and singular values on the host, by bisection. The matrix must have a norm near 1.

use super::matrix::{Matrix, length};
use super::reflector::Reflector;

/// In ascending order.
pub fn eigenvalues(hermitian: &Matrix) -> Vec<f64> {
    let (mut rest, mut diagonal, mut beside) = (hermitian.clone(), Vec::new(), vec![0.0]);
    while rest.rows > 0 {
        let below = &rest.column(0)[1..];
        diagonal.push(rest[(0, 0)].re);
        beside.push(length(below));
        let reflector = Reflector::clearing(below);
        rest = reflector.times(reflector.times(rest.rest(1, 1)).adjoint());
    }
    (0..diagonal.len()).map(|index| bisect(&diagonal, &beside, index)).collect()
}

/// In descending order. They are the positive eigenvalues of a tridiagonal matrix that has zeros on its diagonal,
/// and beside it the entries of a bidiagonal form.
pub fn singular_values(matrix: &Matrix) -> Vec<f64> {
    let mut rest = if matrix.rows < matrix.columns { matrix.adjoint() } else { matrix.clone() };
    let (count, mut beside) = (rest.columns, vec![0.0]);
    while rest.rows > 0 {
        beside.push(length(rest.column(0)));
        rest = Reflector::clearing(rest.column(0)).times(rest.rest(0, 1)).adjoint();
    }
    (count..2 * count).rev().map(|index| bisect(&vec![0.0; 2 * count], &beside, index)).collect()
}

/// The eigenvalue with this index of a tridiagonal matrix. `beside` has the entry to the left of each diagonal one.
fn bisect(diagonal: &[f64], beside: &[f64], index: usize) -> f64 {
    let count_below = |shift: f64| {
        let pivots = diagonal.iter().zip(beside).scan(1.0, |pivot, (entry, left)| {
            let next = entry - shift - left * left / *pivot;
            *pivot = if next == 0.0 { -f64::MIN_POSITIVE } else { next };
            Some(*pivot)
        });
        pivots.filter(|&pivot| pivot < 0.0).count()
    };
    let mut step = 3.0 * diagonal.iter().chain(beside).fold(0.0, |largest, entry| entry.abs().max(largest));
    let mut value = 0.0;
    for _ in 0..f64::MANTISSA_DIGITS + 3 {
        step /= 2.0;
        value += if count_below(value) > index { -step } else { step };
    }
    value
}
