//! LAPACK's kinds of hard matrix. But for the factors, none takes much longer to make than to store.

use std::f64::consts::TAU;

use fastrand::Rng;
use num_complex::Complex64;

use super::matrix::Matrix;
use super::reflector::Reflector;
use crate::array::Limits;
use crate::call::{Call, Data, Diag, Family};
use crate::check::factors::Factor;
use crate::check::patterns::generator;

/// The order of the Wilkinson matrices that are glued together.
const GLUED_BLOCK: usize = 21;

/// Makes the matrices of one item of a batch.
pub struct Maker<'a> {
    call: &'a Call,
    batch: usize,
    pub random: Rng,
    limits: Limits,
}

/// The step at which a matrix that is singular, indefinite or not finite shows it. In a batch every other one is sound.
pub fn flaw(call: &Call, batch: usize) -> Option<usize> {
    if !matches!(call.data, Data::Singular | Data::Indefinite | Data::NaN | Data::Infinite) || batch % 2 == 1
    {
        return None;
    }
    let (steps, turn) = (call.steps(), call.seed + batch as u64 / 2);
    Some([steps / 2, steps - 1, generator(turn).usize(..steps), 0][turn as usize % 4])
}

/// Of [`Data::RankDeficient`].
pub fn deficient_rank(call: &Call) -> usize {
    call.steps() * 3 / 4
}

/// Only the lower triangle of the result has a meaning.
fn cholesky(mut a: Matrix) -> Matrix {
    for step in 0..a.rows {
        let root = a[(step, step)].re.sqrt();
        a.column_mut(step).iter_mut().for_each(|entry| *entry /= root);
        let pivots = a.column(step).to_vec();
        for column in step + 1..a.rows {
            (column..a.rows).for_each(|row| a[(row, column)] -= pivots[row] * pivots[column].conj());
        }
    }
    a
}

/// Only the upper triangle of the result has a meaning.
fn r_of_qr(mut a: Matrix) -> Matrix {
    (0..a.columns)
        .for_each(|step| Reflector::clearing(&a.column(step)[step..]).reflect_columns(&mut a, step));
    a
}

impl<'a> Maker<'a> {
    pub fn new(call: &'a Call, operand: char, batch: usize) -> Self {
        let random = generator((batch as u64) << 40 | call.seed << 8 | operand as u64);
        Self { call, batch, random, limits: Limits::of(call.precision()) }
    }

    /// With both parts in (-1, 1).
    pub fn uniform(&mut self, rows: usize, columns: usize) -> Matrix {
        let is_complex = self.call.precision().is_complex();
        let mut part = || 2.0 * self.random.f64() - 1.0;
        Matrix::in_turn(rows, columns, |_, _| Complex64::new(part(), if is_complex { part() } else { 0.0 }))
    }

    /// As near to overflow or underflow as LAPACK's tests go.
    pub fn scale(&self) -> f64 {
        let tiny = self.limits.least_normal / self.limits.roundoff / 8.0;
        match self.call.data {
            Data::Huge => 1.0 / tiny,
            Data::Tiny => tiny,
            _ => 1.0,
        }
    }

    pub fn general(&mut self, rows: usize, columns: usize) -> Matrix {
        let count = rows.min(columns);
        let mut matrix = match self.spectrum(count) {
            Some(values) => {
                let half_mixed = self.mixed(Matrix::diagonal(rows, columns, &values)).adjoint();
                self.mixed(half_mixed).adjoint()
            }
            None => self.patterned(rows, columns),
        };
        match flaw(self.call, self.batch) {
            // A later zero must not take the first one's place in `info`.
            Some(step) if self.call.data == Data::Singular => {
                let by_rows = self.call.family() == Family::Gels && rows < columns;
                let is_zero = |line| line == step || line == count - 1;
                matrix = matrix.map(|i, j, entry| entry * f64::from(!is_zero(if by_rows { i } else { j })));
            }
            Some(step) => matrix[(self.random.usize(..rows), step)] = self.not_finite().into(),
            None => {}
        }
        matrix
    }

    /// Positive definite but for its flaw, unless it is for an eigenvalue problem.
    pub fn hermitian(&mut self, order: usize) -> Matrix {
        let is_definite = self.call.family() != Family::Syevd;
        let mut matrix = match self.spectrum(order) {
            Some(mut values) => {
                values.iter_mut().filter(|_| !is_definite && self.random.bool()).for_each(|it| *it = -*it);
                let same = self.random.clone();
                let half_mixed = self.mixed(Matrix::diagonal(order, order, &values)).adjoint();
                self.random = same;
                self.mixed(half_mixed)
            }
            None => self.patterned(order, order),
        };
        if is_definite && self.spectrum(order).is_none() {
            // A random matrix has no eigenvalue as large as this.
            let shift = 2.0 * (order as f64).sqrt() + 2.0;
            (0..order).for_each(|index| matrix[(index, index)] += shift * self.grade(index, order).powi(2));
        }
        if let Some(step) = flaw(self.call, self.batch) {
            let earlier = self.random.usize(..=step);
            match self.call.data {
                Data::Singular => {
                    matrix = matrix.map(|i, j, entry| entry * f64::from(i != step && j != step))
                }
                // Unless it is on the diagonal, this shows only as the factorisation gets there.
                Data::Indefinite => {
                    let bound = (matrix[(step, step)].re * matrix[(earlier, earlier)].re).sqrt();
                    matrix[(step, earlier)] = (-1.5 * bound).into();
                }
                _ => matrix[(step, earlier)] = self.not_finite().into(),
            }
        }
        matrix.mirrored()
    }

    /// L and U as getrf leaves them, or for other routines a triangle and its adjoint.
    pub fn factors(&mut self, order: usize) -> Matrix {
        let (call, family) = (self.call, self.call.family());
        let (is_lu, is_cholesky) = (
            matches!(family, Family::Getrs | Family::Getri),
            matches!(family, Family::Potrs | Family::Potri),
        );
        let mut matrix = if Data::FACTORS.contains(&call.data) {
            let [lower, upper] = [if is_lu { Diag::Unit } else { call.diag }, call.diag]
                .map(|diag| Factor::new(&Call { diag, ..call.clone() }, order, &mut self.random.clone()));
            Matrix::new(order, order, |i, j| if i > j { lower.at(i, j) } else { upper.at(i, j) })
        } else if !matches!(call.data, Data::Ill | Data::HalfIll) {
            self.sound_triangles(order, is_cholesky)
        } else if is_cholesky {
            cholesky(self.hermitian(order)).mirrored()
        } else {
            let upper = if call.diag == Diag::Unit {
                self.ill_unit_triangle(order)
            } else {
                r_of_qr(self.general(order, order))
            };
            let lower = if is_lu { self.sound_triangles(order, false) } else { upper.adjoint() };
            Matrix::new(order, order, |i, j| if i > j { lower[(i, j)] } else { upper[(i, j)] })
        };
        let scale = if is_cholesky { self.scale().sqrt() } else { self.scale() };
        matrix = matrix.map(|i, j, entry| match () {
            () if call.diag == Diag::Unit || (is_lu && i > j) => entry,
            () if is_cholesky && i == j => (entry.re * scale).into(),
            () => entry * scale,
        });
        if let Some(step) = flaw(call, self.batch) {
            let (earlier, last) = (self.random.usize(..=step), order - 1);
            let (places, value) = match call.data {
                Data::Singular => ([(step, step), (last, last)], 0.0),
                _ => ([(step, earlier), (earlier, step)], self.not_finite()),
            };
            places.into_iter().for_each(|place| matrix[place] = value.into());
        }
        matrix
    }

    /// Two that share a diagonal. A triangle that is simply random is singular to working precision.
    fn sound_triangles(&mut self, order: usize, is_positive: bool) -> Matrix {
        let small = if self.call.data == Data::Diagonal { 0.0 } else { 0.5 / (order as f64).sqrt() };
        self.uniform(order, order).map(|i, j, entry| match () {
            () if i != j => entry * small,
            () if is_positive => entry + 2.0,
            () => entry + 1f64.copysign(entry.re),
        })
    }

    /// An upper one. Its first row and last column give it one large singular value and one small one.
    fn ill_unit_triangle(&mut self, order: usize) -> Matrix {
        let least = self.spectrum(2).map_or(1.0, |values| values[1]).powf(0.25);
        let (size, last) = (1.0 / least - least, order - 1);
        let border = Matrix::new(order, order, |i, j| match (i == 0, j == last) {
            _ if i >= j => f64::from(i == j),
            (true, true) => size * size,
            (false, false) => 0.0,
            _ => size * (2.0 / (order - 2) as f64).sqrt(),
        });
        &self.sound_triangles(order, false).unit_lower(order).adjoint() * &border
    }

    /// A positive infinity on the diagonal would not stop Cholesky's method.
    fn not_finite(&self) -> f64 {
        if self.call.data == Data::NaN { f64::NAN } else { f64::NEG_INFINITY }
    }

    /// The singular values, for the kinds that prescribe them.
    fn spectrum(&self, count: usize) -> Option<Vec<f64>> {
        let roundoff = self.limits.roundoff;
        let value = |index: usize| {
            let falling_to = |least: f64| least.powf(index as f64 / (count - 1).max(1) as f64);
            Some(match self.call.data {
                Data::Ill => falling_to(10.0 * roundoff),
                Data::HalfIll => falling_to((10.0 * roundoff).sqrt()),
                Data::Huge | Data::Tiny => falling_to(0.5) * self.scale(),
                Data::Clustered if index < count / 2 => 1.0 - 4.0 * roundoff * index as f64,
                Data::Clustered => 2.0 * roundoff,
                Data::Repeated => [1.0, 0.5, 0.125][index % 3],
                Data::RankDeficient => falling_to(0.1) * f64::from(index < deficient_rank(self.call)),
                _ => return None,
            })
        };
        (0..count).map(value).collect()
    }

    /// The kinds that prescribe entries.
    fn patterned(&mut self, rows: usize, columns: usize) -> Matrix {
        let glue = self.limits.roundoff.sqrt();
        self.uniform(rows, columns).map(|i, j, entry| match self.call.data {
            Data::Zeros => Complex64::ZERO,
            Data::Ones => Complex64::ONE,
            Data::Identity => f64::from(i == j).into(),
            Data::Integers => Complex64::new((2.0 * entry.re).round(), (2.0 * entry.im).round()),
            Data::Diagonal => entry * f64::from(i == j),
            Data::Triangular => entry * f64::from(if self.call.seed % 2 == 1 { i >= j } else { i <= j }),
            Data::Positive => Complex64::new(entry.re.abs(), entry.im.abs()),
            Data::Graded => entry * self.grade(i, rows) * self.grade(j, columns),
            Data::Glued => Complex64::from(match i.abs_diff(j) {
                0 => (i % GLUED_BLOCK).abs_diff(GLUED_BLOCK / 2) as f64,
                1 if i.max(j) % GLUED_BLOCK == 0 => glue,
                distance => f64::from(distance == 1),
            }),
            _ => entry,
        })
    }

    /// The scale of a row or column. A graded matrix falls through all its digits, or with an odd seed it rises.
    fn grade(&self, index: usize, count: usize) -> f64 {
        if self.call.data != Data::Graded {
            return 1.0;
        }
        let place = if self.call.seed % 2 == 1 { count - 1 - index } else { index };
        self.limits.roundoff.powf(0.5 * place as f64 / count as f64)
    }

    /// `matrix` times a random unitary one, which is made of rounds of rotations between random pairs of columns.
    fn mixed(&mut self, mut matrix: Matrix) -> Matrix {
        let mut columns: Vec<_> = (0..matrix.columns).collect();
        let turns = if self.call.precision().is_complex() { TAU } else { 0.0 };
        for _ in 0..2 * matrix.columns.ilog2() + 1 {
            self.random.shuffle(&mut columns);
            for &[one, other] in columns.as_chunks().0 {
                let (sine, cosine) = (TAU * self.random.f64()).sin_cos();
                let sine = Complex64::from_polar(sine, turns * self.random.f64());
                for row in 0..matrix.rows {
                    let (x, y) = (matrix[(row, one)], matrix[(row, other)]);
                    matrix[(row, one)] = x * cosine + y * sine;
                    matrix[(row, other)] = y * cosine - x * sine.conj();
                }
            }
        }
        matrix
    }
}
