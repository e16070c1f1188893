//! A matrix product on the host, in two ways: in twice double precision, and as a plain loop of fused multiply-adds
//! would form it.

use num_complex::Complex64;

use crate::array::rounded;
use crate::check::View;

/// One element of the product.
#[derive(Clone, Copy, Default)]
pub struct Reference {
    high: [f64; 2],
    low: [f64; 2],
    /// What the loop gives.
    pub looped: Complex64,
    /// The entry of |A||B|.
    pub size: f64,
}

impl Reference {
    fn add_product(&mut self, part: usize, [a, b]: [f64; 2], is_double: bool) {
        let (old, product) = (self.high[part], a * b);
        let sum = old + product;
        let added = sum - old;
        let looped = if part == 0 { &mut self.looped.re } else { &mut self.looped.im };
        if is_double {
            self.low[part] += a.mul_add(b, -product);
            *looped = a.mul_add(b, *looped);
        } else {
            *looped = (a as f32).mul_add(b as f32, *looped as f32).into();
        }
        self.low[part] += (old - (sum - added)) + (product - added);
        self.high[part] = sum;
    }

    pub fn exact(&self) -> Complex64 {
        Complex64::new(self.high[0] + self.low[0], self.high[1] + self.low[1])
    }

    /// Relative to the sum of the terms' magnitudes.
    pub fn error_of(&self, value: Complex64) -> f64 {
        let distance = (value.re - self.high[0] - self.low[0]).hypot(value.im - self.high[1] - self.low[1]);
        if distance == 0.0 { 0.0 } else { distance / self.size }
    }
}

/// By columns. A loop over halves sums in single precision.
pub fn product(a: View, b: View) -> Vec<Reference> {
    let precision = a.operand.precision;
    let (is_complex, is_double) = (precision.is_complex(), precision.is_double());
    let with_modulus = |value: Complex64| (value, if is_complex { value.norm() } else { value.re.abs() });
    let mut sums = vec![Reference::default(); a.rows() * b.columns()];
    let mut from_a = Vec::new();
    for p in 0..a.columns() {
        from_a.clear();
        from_a.extend((0..a.rows()).map(|row| with_modulus(a.at(row, p))));
        for (column, sums) in sums.chunks_mut(a.rows()).enumerate() {
            let (y, y_size) = with_modulus(b.at(p, column));
            for (sum, &(x, x_size)) in sums.iter_mut().zip(&from_a) {
                sum.size += x_size * y_size;
                sum.add_product(0, [x.re, y.re], is_double);
                if is_complex {
                    sum.add_product(0, [-x.im, y.im], is_double);
                    sum.add_product(1, [x.im, y.re], is_double);
                    sum.add_product(1, [x.re, y.im], is_double);
                }
            }
        }
    }
    sums.iter_mut().for_each(|sum| sum.looped = rounded(sum.looped, precision));
    sums
}
