//! How much a call has to compute, and how much to move.

use super::{Access, Call, Family, Job, Operand, Side};

impl Call {
    /// Floating-point operations, for level 3 and the solvers. A complex multiply-add is 8.
    pub fn operations(&self) -> Option<f64> {
        let [m, n, k, ..] = self.sizes.map(|size| size as f64);
        let order_of_a = if self.side == Side::Left { m } else { n };
        let multiply_adds = match self.family() {
            Family::Gemm => m * n * k,
            Family::Gemmt | Family::Syrk => n * n * k / 2.0,
            Family::Syr2k => n * n * k,
            Family::Symm => m * n * order_of_a,
            Family::Trmm | Family::Trsm => m * n * order_of_a / 2.0,
            Family::Convgemm => {
                let [down, across] = self.window.counts(self.image());
                let factors = [down, across, self.window.tap_count(), self.sizes[3]];
                factors.iter().fold(k, |product, &factor| product * factor as f64)
            }
            _ => self.multiply_adds_of_solver()?,
        };
        Some(multiply_adds * self.batch_count as f64 * if self.precision().is_complex() { 8.0 } else { 2.0 })
    }

    /// The leading terms of the textbook's methods. Where those iterate, only the reduction and its vectors count.
    fn multiply_adds_of_solver(&self) -> Option<f64> {
        use Family::*;
        let [m, n, k, ..] = self.sizes.map(|size| size as f64);
        let (short, long, cube) = (m.min(n), m.max(n), n.powi(3));
        let lu = short * short * (long / 2.0 - short / 6.0);
        // Of so many reflectors of this length, applied to one vector.
        let reflecting = |length: f64, count: f64| count * (2.0 * length - count);
        let vectors = |job: Job, length: f64| {
            job.count(length as usize, self.steps()) as f64 * reflecting(length, short)
        };
        Some(match self.family() {
            Potrf | Trtri => cube / 6.0,
            Potri => cube / 3.0,
            Getri => cube * 2.0 / 3.0,
            Potrs | Getrs => n * n * k,
            Posv => cube / 6.0 + n * n * k,
            Gesv => cube / 3.0 + n * n * k,
            Getrf => lu,
            Geqrf => 2.0 * lu,
            Orgqr => 2.0 * m * n * k - (m + n) * k * k + k.powi(3) * 2.0 / 3.0,
            Ormqr if self.side == Side::Left => n * reflecting(m, k),
            Ormqr => m * reflecting(n, k),
            Gels => 2.0 * lu + k * (reflecting(long, short) + short * short / 2.0),
            Syevd => cube * 2.0 / 3.0 + if self.jobs[0] == Job::None { 0.0 } else { cube },
            Gesvd => 4.0 * lu + vectors(self.jobs[0], m) + vectors(self.jobs[1], n),
            Gelsd => 4.0 * lu + k * (reflecting(m, short) + reflecting(n, short)),
            _ => return None,
        })
    }

    /// The bytes that have to be read plus those that have to be written.
    pub fn traffic(&self) -> usize {
        let passes = |operand: &Operand| match operand.access {
            Access::Scratch => 0,
            Access::Read | Access::Write => 1,
            Access::Update => 2,
        };
        let bytes = |operand: &Operand| operand.stored_count() * operand.precision.element_bytes();
        self.operands().iter().map(|operand| passes(operand) * bytes(operand)).sum()
    }
}
