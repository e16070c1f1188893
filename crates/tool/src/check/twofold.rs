//! Sums of products in twice double precision.

#[derive(Clone, Copy, Default)]
pub struct Twofold {
    pub high: f64,
    /// What rounding has taken from `high`.
    pub low: f64,
}

impl Twofold {
    /// A product of floats is exact as a double, so only one of doubles needs `rounds`.
    #[inline(always)]
    pub fn add_product(&mut self, a: f64, b: f64, rounds: bool) {
        let (old, product) = (self.high, a * b);
        self.high = old + product;
        let added = self.high - old;
        if rounds {
            self.low += a.mul_add(b, -product);
        }
        self.low += (old - (self.high - added)) + (product - added);
    }

    pub fn value(self) -> f64 {
        self.high + self.low
    }
}
