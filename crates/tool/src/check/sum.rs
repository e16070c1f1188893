//! Sums that remember how large their terms were, which is what rounding errors scale with.

use std::iter;
use std::ops::{Add, Mul, Range};
use std::thread;

use num_complex::Complex64;

/// Longer sums go by halves, to stay more accurate than the doubles that they judge.
const TERMS_IN_A_ROW: usize = 1024;
/// Terms that are worth a thread of their own.
const TERMS_PER_THREAD: usize = 1 << 21;

#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub value: Complex64,
    /// The same sum over magnitudes.
    pub size: f64,
}

impl Sum {
    pub fn of(range: Range<usize>, term: &(impl Fn(usize) -> Self + Sync)) -> Self {
        if range.len() <= TERMS_IN_A_ROW {
            return range.map(term).sum();
        }
        let middle = range.start + range.len() / 2;
        if range.len() <= TERMS_PER_THREAD {
            return Self::of(range.start..middle, term) + Self::of(middle..range.end, term);
        }
        thread::scope(|scope| {
            let first = scope.spawn(|| Self::of(range.start..middle, term));
            Self::of(middle..range.end, term) + first.join().expect("a sum does not panic")
        })
    }
}

impl From<Complex64> for Sum {
    fn from(value: Complex64) -> Self {
        Self { value, size: value.l1_norm() }
    }
}

impl From<f64> for Sum {
    fn from(value: f64) -> Self {
        Complex64::from(value).into()
    }
}

impl Add for Sum {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, size: self.size + other.size }
    }
}

impl Mul<Complex64> for Sum {
    type Output = Self;

    fn mul(self, factor: Complex64) -> Self {
        Self { value: self.value * factor, size: self.size * factor.l1_norm() }
    }
}

impl iter::Sum for Sum {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}
