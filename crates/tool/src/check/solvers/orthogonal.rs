//! The tests of a QR factorisation, and of the routines that form or apply its Q.

use anyhow::{Result, bail};

use super::matrix::Matrix;
use super::outcome::Outcome;
use super::reflector::Reflector;
use crate::call::Side;
use crate::check::show;

/// Q, as the product of its reflectors.
struct Unitary(Vec<Reflector>);

impl Unitary {
    fn times(&self, is_adjoint: bool, matrix: Matrix) -> Matrix {
        match is_adjoint {
            true => self.0.iter().fold(matrix, |matrix, reflector| reflector.adjoint_times(matrix)),
            false => self.0.iter().rfold(matrix, |matrix, reflector| reflector.times(matrix)),
        }
    }
}

impl Outcome<'_> {
    pub fn check_qr(&self, a: &Matrix) -> Result<()> {
        let (stored, rows) = (self.after('a'), a.rows);
        if let Some(place @ (step, _)) = stored.find(|i, j, entry| i == j && entry.im != 0.0) {
            bail!("the diagonal entry R({step}, {step}) is {}, not real", show(stored[place]));
        }
        let (q, r) = (Unitary(Reflector::stored(&stored, &self.after('t'))), stored.upper(rows));
        self.hold_equal("Q R - A", |x| q.times(false, &r * &x), a, rows)?;
        let probes = self.probes(rows);
        let error = q.times(true, q.times(false, probes.clone())) - &probes;
        self.hold("Q^H Q - I", &error, 1.0, rows as f64)
    }

    fn given_q(&self) -> Unitary {
        Unitary(Reflector::stored(&self.item.before('a'), &self.item.before('t')))
    }

    pub fn check_formed_q(&self) -> Result<()> {
        let (q, got) = (self.given_q(), self.after('a'));
        let probes = self.probes(got.columns);
        let error = &got * &probes - &q.times(false, probes.resized(got.rows, probes.columns));
        self.hold("Q - its reflectors' product", &error, 1.0, got.rows as f64)?;
        self.hold_orthonormal("Q", &got)
    }

    pub fn check_applied_q(&self) -> Result<()> {
        let (q, is_right) = (self.given_q(), self.item.call.side == Side::Right);
        // A product on the right is the adjoint of one on the left.
        let [c, got] =
            [self.item.before('c'), self.after('c')].map(|it| if is_right { it.adjoint() } else { it });
        let probes = self.probes(c.columns);
        let wanted = q.times(self.item.call.trans_a.transposes() != is_right, &c * &probes);
        self.hold("C - its product with Q", &(&got * &probes - &wanted), c.norm(), c.rows as f64)
    }
}
