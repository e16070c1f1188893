//! The square matrix that every SVD comes down to, and the working memory for its decomposition.

use std::ops::Range;

use super::Sides;
use super::bidiagonal::{REFLECT, Reduction};
use super::bisection::{self, BISECT};
use super::golub_kahan::{GolubKahan, HALVES};
use super::jacobi::{self, JACOBI};
use crate::error::Result;
use crate::model::{Scalar, Stack, Triangle};
use crate::ops::solvers::eigen::Tree;
use crate::ops::solvers::scaling::{SCALING, rescale};
use crate::ops::solvers::workspace::{Part, joined, with_parts};
use crate::ops::solvers::{build, qr};
use crate::ops::stacks::{ELEMENTS, copy};
use crate::runtime::Call;

#[derive(Clone, Copy)]
pub enum Square<'a> {
    Small(Stack<'a>),
    Large(Reduction<'a>, Option<&'a GolubKahan<'a>>),
}

/// Lends `launches` room for `count` squares of order `n`, a portion at a time.
pub fn with_square(
    call: &mut Call,
    count: usize,
    n: usize,
    wanted_sides: [bool; 2],
    launches: impl Fn(&mut Call, Range<usize>, Square) -> Result<()>,
) -> Result<()> {
    build(call, &[&SCALING, &ELEMENTS])?;
    call.in_reals(|call| build(call, &[&SCALING]))?;
    if jacobi::fits(call, [n, n], wanted_sides.map(|wanted| usize::from(wanted) * n)) {
        build(call, &[&JACOBI])?;
        return with_parts(call, count, [Part::values(n, n)], |call, items, [matrix]| {
            launches(call, items, Square::Small(matrix))
        });
    }
    build(call, &[&REFLECT])?;
    call.in_reals(|call| build(call, &[&BISECT]))?;
    let sides = wanted_sides.into_iter().filter(|&wanted| wanted).count();
    if sides == 0 {
        return with_parts(call, count, Reduction::parts(n), |call, items, parts| {
            launches(call, items, Square::Large(Reduction::new(parts), None))
        });
    }
    build(call, &[&HALVES])?;
    let tree = call.in_reals(|call| Tree::new(call, 2 * n, n))?;
    let parts: [Part; 14] = joined(Reduction::parts(n), GolubKahan::parts(n, sides, &tree));
    with_parts(call, count, parts, |call, items, [bordered, products, taus, chain, rest @ ..]| {
        let reduction = Reduction::new([bordered, products, taus, chain]);
        launches(call, items, Square::Large(reduction, Some(&GolubKahan::new(&tree, rest))))
    })
}

impl Square<'_> {
    /// Becomes `a` over its exponent. If that is tall, it is factored in place, and this becomes its R.
    pub fn take(self, call: &mut Call, a: Stack, exponents: Stack, tau: Stack) -> Result<()> {
        let matrix = match self {
            Self::Small(matrix) => matrix,
            Self::Large(reduction, _) => reduction.matrix(),
        };
        if a.rows() == a.columns() {
            return rescale(call, a, matrix, None, Some(exponents));
        }
        rescale(call, a, a, None, Some(exponents))?;
        qr(call, a, tau)?;
        copy(call, Scalar::ONE, a.with_rows(0..a.columns()).triangle(Triangle::Upper), matrix)
    }

    /// The `sides` are square. `info` changes only if this fails.
    pub fn decompose(self, call: &mut Call, values: Stack, sides: Sides, info: Stack) -> Result<()> {
        match self {
            Self::Small(matrix) => jacobi::decompose(call, matrix, values, sides, info, jacobi::Info::Kept),
            Self::Large(reduction, golub_kahan) => {
                reduction.reduce(call)?;
                call.in_reals(|call| bisection::find_values(call, reduction.chain(), values))?;
                let Some(golub_kahan) = golub_kahan else { return Ok(()) };
                golub_kahan.find_vectors(call, reduction.chain(), sides, info)?;
                reduction.transform_back(call, sides)
            }
        }
    }
}
