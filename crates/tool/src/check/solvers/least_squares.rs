//! The tests of a solution of least squares and least norm.

use anyhow::{Result, ensure};

use super::hard::deficient_rank;
use super::inputs::is_consistent;
use super::matrix::{Matrix, length};
use super::outcome::Outcome;
use super::reflector::Reflector;
use super::spectral::is_affordable;
use crate::call::Data;

impl Outcome<'_> {
    pub fn check_gels(&self, a: &Matrix) -> Result<()> {
        self.check_least_squares(a, if a.norm() == 0.0 { 0 } else { a.rows.min(a.columns) }, 0.0)
    }

    pub fn check_gelsd(&self, a: &Matrix) -> Result<()> {
        let (call, rank, values) = (self.item.call, self.integer('k'), self.singular_values(a)?);
        self.check_against_host(a, &values)?;
        let rcond = call.scalars(0)[0].re;
        let count_above =
            |share: f64| values.iter().filter(|&&value| value > share * values[0]).count() as i32;
        let [fewest, most] = match rcond {
            // Machine precision is a rounding to some, and a unit of the last place to others.
            ..0.0 => [2.02, 0.98].map(|roundings| count_above(roundings * self.epsilon())),
            _ => [1.0, -1.0].map(|sign| count_above(rcond * (1.0 + sign * 4.0 * self.epsilon()))),
        };
        ensure!((fewest..=most).contains(&rank), "the rank is {rank}, but S and rcond make it {fewest}");
        if call.data == Data::RankDeficient && (self.epsilon().sqrt() / 2.0..0.1).contains(&rcond) {
            ensure!(
                rank as usize == deficient_rank(call),
                "the rank is {rank}, not {}",
                deficient_rank(call)
            );
        }
        let dropped = values.get(rank as usize).filter(|_| rank > 0).map_or(0.0, |value| value / values[0]);
        self.check_least_squares(a, rank as usize, dropped)
    }

    /// `dropped` is the largest singular value that counts as zero, relative to the first.
    fn check_least_squares(&self, a: &Matrix, rank: usize, dropped: f64) -> Result<()> {
        let (call, stored, scale) = (self.item.call, self.after('b'), a.unit_scale());
        let probes = self.probes(stored.columns);
        let b = &self.item.before('b').resized(a.rows, stored.columns) * &probes;
        let x = &stored.resized(a.columns, stored.columns) * &probes;
        if rank == 0 {
            ensure!(x.norm() == 0.0, "A has rank 0, but X is not zero");
            return Ok(());
        }
        let (a, b, count) = (a.scaled(scale), b.scaled(scale), a.rows.max(a.columns) as f64);
        let (adjoint, residual) = (a.adjoint(), &a * &x - &b);
        let size = a.norm() * x.norm() + b.norm();
        if rank == a.rows || (rank == a.columns && is_consistent(call)) {
            self.hold("A X - B", &residual, a.norm() * x.norm(), count)?;
        } else {
            let count = count + dropped / self.epsilon();
            self.hold("A^H (A X - B)", &(&adjoint * &residual), adjoint.norm() * size, count)?;
        }
        // LAPACK leaves these rows scaled if it has scaled B.
        let is_scaled = self.effect.is_from_peer && matches!(call.data, Data::Huge | Data::Tiny);
        if rank == a.columns && rank < a.rows && !is_scaled {
            let below = (&stored.rest(a.columns, 0) * &probes).scaled(scale);
            let error =
                Matrix::new(1, x.columns, |_, j| length(below.column(j)) - length(residual.column(j)));
            self.hold("the length of B below X - that of the residual", &error, size, count)?;
        }
        if rank < a.columns && is_affordable(&a) { self.check_least_norm(adjoint, x, rank) } else { Ok(()) }
    }

    /// X has the least norm if it lies in the span of A's rows, which QR with pivoting finds.
    fn check_least_norm(&self, mut adjoint: Matrix, x: Matrix, rank: usize) -> Result<()> {
        let count = adjoint.rows.max(adjoint.columns) as f64;
        // Of the columns, from some row down.
        let longest = |it: &Matrix, row: usize| {
            let columns = (0..it.columns).map(|column| &it.column(column)[row..]);
            let longest = columns.map(|column| (length(column), column)).max_by(|a, b| a.0.total_cmp(&b.0));
            longest.unwrap_or_default().1.to_vec()
        };
        let (first, mut last, mut outside) = (length(&longest(&adjoint, 0)), 0.0, x.clone());
        for step in 0..rank {
            let pivot = longest(&adjoint, step);
            let reflector = Reflector::clearing(&pivot);
            [adjoint, outside] = [adjoint, outside].map(|it| reflector.times(it));
            last = length(&pivot);
        }
        // Rounding and what is dropped each tilt the span by their size over that of the least that is kept.
        let tilt = (first * count + length(&longest(&adjoint, rank)) / self.epsilon()) / last;
        self.hold("the part of X outside the span of A's rows", &outside.rest(rank, 0), x.norm(), tilt)
    }
}
