//! A matrix product on the host, in two ways: in twice double precision, and as a plain loop of fused multiply-adds
//! would form it.

use num_complex::Complex64;

use crate::array::rounded;
use crate::check::{Twofold, View};

/// One element of the product.
#[derive(Clone, Copy, Default)]
pub struct Reference {
    parts: [Twofold; 2],
    /// What the loop gives.
    pub looped: Complex64,
    /// The entry of |A||B|.
    pub size: f64,
    /// The same for the real terms of each part alone.
    pub sizes_of_parts: [f64; 2],
}

impl Reference {
    fn add_product(&mut self, part: usize, [a, b]: [f64; 2], is_double: bool) {
        self.parts[part].add_product(a, b, is_double);
        self.sizes_of_parts[part] += (a * b).abs();
        let looped = if part == 0 { &mut self.looped.re } else { &mut self.looped.im };
        *looped = if is_double {
            a.mul_add(b, *looped)
        } else {
            (a as f32).mul_add(b as f32, *looped as f32).into()
        };
    }

    pub fn exact(&self) -> Complex64 {
        Complex64::new(self.parts[0].value(), self.parts[1].value())
    }

    pub fn errors_of_parts(&self, value: Complex64) -> [f64; 2] {
        let [re, im] = self.parts;
        [value.re - re.high - re.low, value.im - im.high - im.low].map(f64::abs)
    }

    /// Relative to the sum of the terms' magnitudes.
    pub fn error_of(&self, value: Complex64) -> f64 {
        let [re, im] = self.errors_of_parts(value);
        let distance = re.hypot(im);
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
