//! The reference: matrices of complex doubles, and the plainest formulas.

use std::ops::{Add, Index, Mul};

use clblas::Side;
use clblas::num_complex::Complex64;

pub const ZERO: Complex64 = Complex64::ZERO;
pub const ONE: Complex64 = Complex64::ONE;

#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub elements: Vec<Complex64>,
}

impl Host {
    pub fn new(rows: usize, columns: usize, mut element: impl FnMut(usize, usize) -> Complex64) -> Self {
        Self {
            rows,
            columns,
            elements: (0..rows * columns).map(|at| element(at / columns, at % columns)).collect(),
        }
    }

    pub fn column(elements: &[Complex64]) -> Self {
        Self::new(elements.len(), 1, |i, _| elements[i])
    }

    pub fn identity(order: usize) -> Self {
        Self::column(&vec![ONE; order]).as_diagonal()
    }

    pub fn as_diagonal(&self) -> Self {
        Self::new(self.rows, self.rows, |i, j| if i == j { self[(i, 0)] } else { ZERO })
    }

    pub fn map(&self, mut element: impl FnMut(usize, usize, Complex64) -> Complex64) -> Self {
        Self::new(self.rows, self.columns, |i, j| element(i, j, self[(i, j)]))
    }

    pub fn corner(&self, rows: usize, columns: usize) -> Self {
        Self::new(rows, columns, |i, j| if i < self.rows && j < self.columns { self[(i, j)] } else { ZERO })
    }

    pub fn t(&self) -> Self {
        Self::new(self.columns, self.rows, |i, j| self[(j, i)])
    }

    pub fn conjugate(&self) -> Self {
        self.map(|_, _, element| element.conj())
    }

    pub fn adjoint(&self) -> Self {
        self.t().conjugate()
    }

    pub fn band(&self, below: usize, above: usize) -> Self {
        self.map(|i, j, element| if i <= j + below && j <= i + above { element } else { ZERO })
    }

    pub fn triangle(&self, is_lower: bool) -> Self {
        self.corner(0, 0).corner(self.rows, self.columns).with_triangle(is_lower, self)
    }

    /// With that triangle taken from `other`.
    pub fn with_triangle(&self, is_lower: bool, other: &Self) -> Self {
        self.map(|i, j, own| if i == j || (i > j) == is_lower { other[(i, j)] } else { own })
    }

    pub fn with_unit_diagonal(&self, is_unit: bool) -> Self {
        self.map(|i, j, element| if i == j && is_unit { ONE } else { element })
    }

    pub fn symmetric(&self, is_lower: bool) -> Self {
        self.t().with_triangle(is_lower, self)
    }

    pub fn hermitian(&self, is_lower: bool) -> Self {
        self.adjoint().with_triangle(is_lower, self).map(|i, j, it| if i == j { it.re.into() } else { it })
    }

    pub fn on(&self, side: Side, other: &Self) -> Self {
        if side == Side::Left { self * other } else { other * self }
    }

    pub fn swap_rows(&self, first: usize, second: usize) -> Self {
        let source = |i| {
            if i == first {
                second
            } else if i == second {
                first
            } else {
                i
            }
        };
        self.map(|i, j, _| self[(source(i), j)])
    }

    /// `tolerance` is relative to the largest element that is expected, or to 1.
    #[track_caller]
    pub fn assert_near(&self, expected: &Self, tolerance: f64) {
        assert_eq!((self.rows, self.columns), (expected.rows, expected.columns));
        let limit = tolerance * expected.elements.iter().map(|it| it.norm()).fold(1.0, f64::max);
        for (at, (found, expected)) in self.elements.iter().zip(&expected.elements).enumerate() {
            let (i, j) = (at / self.columns, at % self.columns);
            assert!(
                (found - expected).norm() <= limit,
                "element ({i}, {j}) is {found} but must be {expected}"
            );
        }
    }
}

impl Index<(usize, usize)> for Host {
    type Output = Complex64;

    fn index(&self, (row, column): (usize, usize)) -> &Complex64 {
        &self.elements[row * self.columns + column]
    }
}

impl Mul for &Host {
    type Output = Host;

    fn mul(self, other: Self) -> Host {
        assert_eq!(self.columns, other.rows);
        Host::new(self.rows, other.columns, |i, j| {
            (0..self.columns).map(|k| self[(i, k)] * other[(k, j)]).sum()
        })
    }
}

impl Mul<&Host> for Host {
    type Output = Host;

    fn mul(self, other: &Host) -> Host {
        &self * other
    }
}

impl Mul<&Host> for Complex64 {
    type Output = Host;

    fn mul(self, matrix: &Host) -> Host {
        matrix.map(|_, _, element| self * element)
    }
}

impl Add for Host {
    type Output = Host;

    fn add(self, other: Host) -> Host {
        assert_eq!((self.rows, self.columns), (other.rows, other.columns));
        self.map(|i, j, element| element + other[(i, j)])
    }
}
