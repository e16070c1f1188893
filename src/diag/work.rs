/// How much a call does, in the unit that limits its speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Work {
    /// Floating-point operations. A complex multiply-add is eight.
    Flops(f64),
    /// Bytes read and written.
    Bytes(f64),
}

impl Work {
    pub fn amount(self) -> f64 {
        let (Self::Flops(amount) | Self::Bytes(amount)) = self;
        amount
    }

    /// The unit of `amount` divided by nanoseconds.
    pub fn rate_unit(self) -> &'static str {
        match self {
            Self::Flops(_) => "GFLOP/s",
            Self::Bytes(_) => "GB/s",
        }
    }
}
