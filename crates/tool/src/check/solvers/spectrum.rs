//! Eigenvalues and singular values on the host, by bisection. The matrix must have a norm near 1.

use super::matrix::{Matrix, length};
use super::reflector::Reflector;

/// In ascending order.
pub fn eigenvalues(hermitian: &Matrix) -> Vec<f64> {
    let (mut a, mut diagonal, mut beside) = (hermitian.clone(), Vec::new(), vec![0.0]);
    for step in 0..a.rows {
        let below = &a.column(step)[step + 1..];
        diagonal.push(a[(step, step)].re);
        beside.push(length(below));
        let reflector = Reflector::clearing(below);
        reflector.reflect_columns(&mut a, step + 1);
        reflector.reflect_rows(&mut a, step + 1);
    }
    bisect(&diagonal, &beside, 0..diagonal.len())
}

/// In descending order. They are the positive eigenvalues of a tridiagonal matrix that has zeros on its diagonal,
/// and beside it the entries of a bidiagonal form.
pub fn singular_values(matrix: &Matrix) -> Vec<f64> {
    let mut a = if matrix.rows < matrix.columns { matrix.adjoint() } else { matrix.clone() };
    let (count, mut beside) = (a.columns, vec![0.0]);
    for step in 0..count {
        let column = &a.column(step)[step..];
        beside.push(length(column));
        Reflector::clearing(column).reflect_columns(&mut a, step + 1);
        let row: Vec<_> = (step + 1..count).map(|column| a[(step, column)].conj()).collect();
        beside.push(length(&row));
        Reflector::clearing(&row).reflect_rows(&mut a, step + 1);
    }
    bisect(&vec![0.0; 2 * count], &beside, (count..2 * count).rev())
}

/// The eigenvalues with these indices of a tridiagonal matrix. `beside` has the entry to the left of each diagonal one.
/// They are found side by side, so that no division waits for the one before.
fn bisect(diagonal: &[f64], beside: &[f64], indices: impl Iterator<Item = usize> + Clone) -> Vec<f64> {
    let mut step = 3.0 * diagonal.iter().chain(beside).fold(0.0, |largest, entry| entry.abs().max(largest));
    let mut values = vec![0.0; indices.clone().count()];
    let (mut pivots, mut counts_below) = (values.clone(), vec![0; values.len()]);
    for _ in 0..f64::MANTISSA_DIGITS + 3 {
        pivots.fill(1.0);
        counts_below.fill(0);
        for (entry, left) in diagonal.iter().zip(beside) {
            for ((pivot, count), shift) in pivots.iter_mut().zip(&mut counts_below).zip(&values) {
                let next = entry - shift - left * left / *pivot;
                *pivot = if next == 0.0 { -f64::MIN_POSITIVE } else { next };
                *count += usize::from(*pivot < 0.0);
            }
        }
        step /= 2.0;
        for ((value, &count), index) in values.iter_mut().zip(&counts_below).zip(indices.clone()) {
            *value += if count > index { -step } else { step };
        }
    }
    values
}
