//! The SVD of the square that a matrix comes down to, once it is scaled and, if it is tall, factored.

use super::Sides;
use super::bidiagonal::Reduction;
use super::bisection;
use super::jacobi::{self, JACOBI};
use super::vectors::Vectors;
use crate::error::Result;
use crate::model::{Scalar, Stack, Triangle};
use crate::ops::solvers::build;
use crate::ops::solvers::qr::Factoring;
use crate::ops::solvers::scaling::{SCALING, measure, rescale};
use crate::ops::solvers::workspace::{Claim, Lent, Needs, Part};
use crate::ops::stacks::{ELEMENTS, copy};
use crate::runtime::Call;

pub struct Square<'a> {
    exponent: Claim<1>,
    tau: Claim<1>,
    factoring: Option<(Claim<3>, Factoring<'a>)>,
    method: Method,
}

enum Method {
    Jacobi(Claim<1>),
    Values(Reduction),
    Vectors(Reduction, Vectors),
}

impl<'a> Square<'a> {
    /// Builds the kernels and claims the memory for matrices like `a`, which is not wide.
    pub fn new(call: &mut Call<'a>, needs: &mut Needs, a: Stack, wanted_sides: [bool; 2]) -> Result<Self> {
        let (n, sides) = (a.columns(), wanted_sides.into_iter().filter(|&wanted| wanted).count());
        build(call, &[&SCALING, &ELEMENTS])?;
        call.in_reals(|call| build(call, &[&SCALING]))?;
        let factoring = (a.rows() > n).then(|| Factoring::new(call, a)).transpose()?;
        let factoring = factoring.map(|factoring| (needs.add(factoring.parts(a)), factoring));
        let method = if jacobi::fits(call, [n, n], wanted_sides.map(|wanted| usize::from(wanted) * n)) {
            build(call, &[&JACOBI])?;
            Method::Jacobi(needs.add([Part::values(n, n)]))
        } else {
            let reduction = Reduction::new(call, needs, n, sides > 0)?;
            call.in_reals(|call| bisection::prepare(call, n))?;
            match sides {
                0 => Method::Values(reduction),
                _ => Method::Vectors(reduction, Vectors::new(call, needs, n, wanted_sides)?),
            }
        };
        Ok(Self {
            exponent: needs.add([Part::integers(1, 1)]),
            tau: needs.add([Part::values(n, 1)]),
            factoring,
            method,
        })
    }

    /// Decomposes `a` over its [`Self::exponent`] or, if that is tall, the R of its QR, which is left in `a` and
    /// [`Self::tau`]. The `sides` are square.
    pub fn decompose(
        &self,
        call: &mut Call,
        lent: Lent,
        a: Stack,
        values: Stack,
        sides: Sides,
        info: Stack,
    ) -> Result<()> {
        measure(call, a, self.exponent(lent), Some(info))?;
        let (reduction, vectors) = match &self.method {
            Method::Jacobi(claim) => {
                let [square] = lent.get(*claim);
                self.take(call, lent, a, square)?;
                return jacobi::decompose(call, square, values, sides, info, jacobi::Info::Kept);
            }
            Method::Values(reduction) => (reduction, None),
            Method::Vectors(reduction, vectors) => (reduction, Some(vectors)),
        };
        self.take(call, lent, a, reduction.matrix(lent))?;
        let bands = reduction.reduce(call, lent)?;
        call.in_reals(|call| bisection::find_values(call, bands, values))?;
        let Some(vectors) = vectors else { return Ok(()) };
        vectors.find(call, lent, bands, sides, info)?;
        reduction.transform_back(call, lent, sides)
    }

    fn take(&self, call: &mut Call, lent: Lent, a: Stack, square: Stack) -> Result<()> {
        let exponent = Some(self.exponent(lent));
        let Some((claim, factoring)) = &self.factoring else {
            return rescale(call, a, square, None, exponent);
        };
        rescale(call, a, a, None, exponent)?;
        factoring.run(call, a, self.tau(lent), lent.get(*claim))?;
        copy(call, Scalar::ONE, a.with_rows(0..a.columns()).triangle(Triangle::Upper), square)
    }

    pub fn exponent<'b>(&self, lent: Lent<'b>) -> Stack<'b> {
        lent.get(self.exponent)[0]
    }

    pub fn tau<'b>(&self, lent: Lent<'b>) -> Stack<'b> {
        lent.get(self.tau)[0]
    }

    /// Makes the `values` those of the matrix as it was given.
    pub fn scale_back(&self, call: &mut Call, lent: Lent, values: Stack) -> Result<()> {
        call.in_reals(|call| rescale(call, values, values, Some(self.exponent(lent)), None))
    }
}
