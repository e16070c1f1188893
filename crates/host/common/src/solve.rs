//! A call of LAPACK as a device does it, and where its operands lie on the way there and back.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::call::{Block, Shape, Transpose};
use crate::routine::{Method, Solver};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Vectors {
    None,
    Thin,
    All,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Solve {
    pub solver: Solver,
    pub lower: bool,
    pub unit_diagonal: bool,
    pub on_right: bool,
    pub transpose: Transpose,
    /// The left and the right ones. Eigenvectors count as left.
    pub vectors: [Vectors; 2],
    /// M, N and K, as the C interface has them. A square matrix has both M and N. K is 0 where there is none.
    pub sizes: [usize; 3],
    pub rcond: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    A,
    /// The right-hand sides, or the C of ormqr.
    B,
    Pivots,
    Tau,
    Values,
    U,
    Vt,
    /// `info`, and then the rank.
    Status,
}

/// An operand in the staging memory, and at the same place in the device's buffer.
#[derive(Clone, Copy)]
pub struct Area {
    pub slot: Slot,
    /// Its address counts from the start of either.
    pub block: Block,
    /// What the device needs of it, and what the program gets back.
    pub load: Option<Shape>,
    pub store: Option<Shape>,
}

/// A slot with its rows and columns, and with what is loaded and what is stored.
type Operand = (Slot, [usize; 2], Option<Shape>, Option<Shape>);

impl Area {
    pub fn bytes(&self) -> Range<usize> {
        self.block.address..self.block.address_of(0, self.block.columns)
    }
}

impl Solve {
    /// Whether its bytes can be counted. No device has the memory for one whose bytes cannot.
    pub fn is_within_limits(&self) -> bool {
        self.sizes.iter().all(|&size| size <= 1 << 28)
    }

    /// The last is the status.
    pub fn areas(&self) -> Vec<Area> {
        const ALIGNMENT: usize = 256;
        let (precision, mut end) = (self.solver.precision, 0);
        let place = |(slot, [rows, columns], load, store): Operand| {
            let element_bytes = match slot {
                Slot::Pivots | Slot::Status => size_of::<i32>(),
                Slot::Values => precision.real_bytes(),
                _ => precision.bytes(),
            };
            let block = Block { address: 0, rows, columns, ld: rows, element_bytes }.staged_at(end);
            end += block.staged_bytes().next_multiple_of(ALIGNMENT);
            Area { slot, block, load, store }
        };
        self.operands().into_iter().map(place).collect()
    }

    pub fn staged_bytes(&self) -> usize {
        self.areas().last().map_or(0, |last| last.bytes().end)
    }

    fn operands(&self) -> Vec<Operand> {
        use {Method::*, Slot::*};
        let ([m, n, k], [left, right]) = (self.sizes, self.vectors);
        let (shorter, longer, order) = (m.min(n), m.max(n), if self.on_right { n } else { m });
        // In place of a unit diagonal there may be that of another factor, on which another thread is at work.
        let triangle = match (self.lower, self.unit_diagonal) {
            (true, false) => Shape::Lower,
            (false, false) => Shape::Upper,
            (true, true) => Shape::BelowDiagonal,
            (false, true) => Shape::AboveDiagonal,
        };
        let (full, half) = (Some(Shape::Full), Some(triangle));
        let a = |load, store| (A, [m, n], load, store);
        let b = (B, [longer, k], full, full);
        let given = |slot, len| (slot, [len, 1], full, None);
        let made = |slot| (slot, [shorter, 1], None, full);
        let count = |vectors, all| if vectors == Vectors::All { all } else { shorter };
        let mut operands = match self.solver.method {
            Potrf | Potri | Trtri => vec![a(half, half)],
            Potrs | Trtrs => vec![a(half, None), b],
            Posv => vec![a(half, half), b],
            Getrf => vec![a(full, full), made(Pivots)],
            Getrs => vec![a(full, None), given(Pivots, n), b],
            Gesv => vec![a(full, full), made(Pivots), b],
            Getri => vec![a(full, full), given(Pivots, n)],
            Geqrf => vec![a(full, full), made(Tau)],
            Orgqr => vec![a(full, full), given(Tau, k)],
            Ormqr => vec![(A, [order, k], Some(Shape::Lower), None), given(Tau, k), (B, [m, n], full, full)],
            Gels => vec![a(full, full), b],
            Syev | Syevd | Syevr => vec![a(half, full.filter(|_| left != Vectors::None)), made(Values)],
            Gesvd | Gesdd => {
                let u = (left != Vectors::None).then_some((U, [m, count(left, m)], None, full));
                let vt = (right != Vectors::None).then_some((Vt, [count(right, n), n], None, full));
                [a(full, None), made(Values)].into_iter().chain(u).chain(vt).collect()
            }
            Gelsd => vec![a(full, None), b, made(Values)],
        };
        operands.push((Status, [2, 1], full, full));
        operands
    }

    /// Real additions and multiplications, about as LAPACK counts them.
    #[inline]
    pub fn operations(&self) -> u64 {
        use Method::*;
        let [m, n, k] = self.sizes.map(|size| size as u64);
        let times = |factors: [u64; 3]| factors.into_iter().fold(1, u64::saturating_mul).min(1 << 56);
        let (shorter, longer, sides) = (m.min(n), m.max(n), times([m, n, k]));
        let lu = times([longer, shorter, shorter]) - times([shorter; 3]) / 3;
        let wanted = self.vectors.iter().filter(|&&vectors| vectors != Vectors::None).count() as u64;
        let real = match self.solver.method {
            Potrf | Trtri => lu / 2,
            Getrf | Potri => lu,
            Trtrs => sides,
            Potrs | Getrs => 2 * sides,
            Posv => lu / 2 + 2 * sides,
            Gesv => lu + 2 * sides,
            Getri | Geqrf => 2 * lu,
            Orgqr | Ormqr => 3 * sides,
            Gels => 2 * lu + 4 * sides,
            Syev | Syevd | Syevr => (2 + 5 * wanted) * lu,
            Gesvd | Gesdd => (4 + 3 * wanted) * lu,
            Gelsd => 4 * lu + 8 * sides,
        };
        real * if self.solver.precision.is_complex() { 4 } else { 1 }
    }

    /// The least size that bounds the arithmetic for each element that is moved.
    #[inline]
    pub fn narrowest(&self) -> usize {
        use Method::*;
        let [m, n, k] = self.sizes;
        let has_given_factors = matches!(self.solver.method, Potrs | Trtrs | Getrs | Orgqr | Ormqr);
        m.min(n).min(if has_given_factors { k } else { usize::MAX })
    }
}
