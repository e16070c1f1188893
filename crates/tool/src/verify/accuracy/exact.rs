//! A matrix product that is precise enough to measure the error of one in doubles.

use num_complex::Complex64;

use crate::check::View;

/// A complex sum carried in twice double precision.
#[derive(Clone, Copy, Default)]
pub struct Exact {
    high: [f64; 2],
    low: [f64; 2],
    /// The entry of |A||B|.
    pub size: f64,
}

impl Exact {
    fn add_product(&mut self, part: usize, a: f64, b: f64) {
        let (old, product) = (self.high[part], a * b);
        let sum = old + product;
        let added = sum - old;
        self.low[part] += a.mul_add(b, -product) + ((old - (sum - added)) + (product - added));
        self.high[part] = sum;
    }

    pub fn value(&self) -> Complex64 {
        Complex64::new(self.high[0] + self.low[0], self.high[1] + self.low[1])
    }

    pub fn distance_from(&self, value: Complex64) -> f64 {
        (value.re - self.high[0] - self.low[0]).hypot(value.im - self.high[1] - self.low[1])
    }
}

/// By columns.
pub fn exact_product(a: View, b: View) -> Vec<Exact> {
    let is_complex = a.operand.precision.is_complex();
    let with_modulus = |value: Complex64| (value, if is_complex { value.norm() } else { value.re.abs() });
    let mut sums = vec![Exact::default(); a.rows() * b.columns()];
    let mut from_a = Vec::new();
    for p in 0..a.columns() {
        from_a.clear();
        from_a.extend((0..a.rows()).map(|row| with_modulus(a.at(row, p))));
        for (column, sums) in sums.chunks_mut(a.rows()).enumerate() {
            let (y, y_size) = with_modulus(b.at(p, column));
            for (sum, &(x, x_size)) in sums.iter_mut().zip(&from_a) {
                sum.size += x_size * y_size;
                sum.add_product(0, x.re, y.re);
                if is_complex {
                    sum.add_product(0, -x.im, y.im);
                    sum.add_product(1, x.re, y.im);
                    sum.add_product(1, x.im, y.re);
                }
            }
        }
    }
    sums
}
