use std::fmt;

use super::Precision;

/// An alpha or a beta. Every precision fits in two doubles without rounding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar {
    pub re: f64,
    pub im: f64,
}

impl Scalar {
    pub const ZERO: Self = Self::real(0.0);
    pub const ONE: Self = Self::real(1.0);
    pub const MINUS_ONE: Self = Self::real(-1.0);

    pub const fn real(re: f64) -> Self {
        Self { re, im: 0.0 }
    }

    pub fn conjugated(self) -> Self {
        Self { re: self.re, im: -self.im }
    }

    /// Lends out two scalars as the four reals that a kernel takes them in.
    pub fn with_bytes<T>(
        [first, second]: [Self; 2],
        precision: Precision,
        take: impl FnOnce(&[u8]) -> T,
    ) -> T {
        let reals = [first.re, first.im, second.re, second.im];
        if precision.is_double() {
            take(reals.map(f64::to_ne_bytes).as_flattened())
        } else {
            take(reals.map(|real| (real as f32).to_ne_bytes()).as_flattened())
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.im == 0.0 {
            write!(formatter, "{}", self.re)
        } else {
            write!(formatter, "{}{:+}i", self.re, self.im)
        }
    }
}
