//! gels. A wide matrix is the adjoint of a tall one, whose QR factorisation leaves in memory what LAPACK's LQ would.

use super::factor::Factoring;
use super::reflecting::Reflecting;
use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::{Scalar, Stack, Triangle};
use crate::ops::solvers::build;
use crate::ops::solvers::diagonal::{FIRST_ZERO, find_first_zero};
use crate::ops::solvers::scaling::{EXPONENT, SCALING, measure, rescale};
use crate::ops::solvers::workspace::{Needs, Part};
use crate::ops::stacks::{ELEMENTS, STACK, fill, prepare_to_solve, solve};
use crate::runtime::{Call, Grid};

pub static SHIFTS: Kernel = Kernel::new("gels_shifts", |on| {
    Description::new(on, c"find_shifts", &[STACK, EXPONENT, files!("solvers/qr/shifts")])
        .without_half(on)
        .with_entries(&[c"excuse_zeros"])
});

/// The integers that `kernels/solvers/qr/shifts.cl` has for each problem.
const NUMBERS: usize = 6;

/// `b` has as many rows as the longer side of `a`.
pub fn least_squares(call: &mut Call, a: Stack, is_adjoint: bool, b: Stack, info: Stack) -> Result<()> {
    let is_wide = a.rows() < a.columns();
    let tall = if is_wide { a.adjoint() } else { a };
    let order = tall.columns();
    build(call, &[&SCALING, &SHIFTS, &FIRST_ZERO, &ELEMENTS])?;
    prepare_to_solve(call, b.with_rows(0..order))?;
    let (factoring, mut needs) = (Factoring::new(call, tall)?, Needs::default());
    let own = needs.add([Part::values(order, 1), Part::integers(NUMBERS, 1)]);
    let for_factoring = needs.add(factoring.parts(tall));
    let reflecting = Reflecting::new(call, &mut needs, order, b.columns())?;
    needs.lend(call, a.count, |call, items, lent| {
        let [tau, numbers] = lent.get(own);
        let [tall, b, info] = [tall, b, info].map(|stack| stack.items(items.clone()));
        let r = tall.with_rows(0..order).triangle(Triangle::Upper);
        let (top, rest) = (b.with_rows(0..order), b.with_rows(order..b.rows()));
        let is_overdetermined = is_wide == is_adjoint;
        let scales = Scales::moderate(call, tall, if is_overdetermined { b } else { top }, numbers)?;
        factoring.run(call, tall, tau, lent.get(for_factoring))?;
        find_first_zero(call, r, info)?;
        if is_overdetermined {
            reflecting.run(call, lent, [tall, tau], true, b)?;
            solve(call, Scalar::ONE, r, top)?;
            scales.undo(call, r, [top, rest], info)
        } else {
            solve(call, Scalar::ONE, r.adjoint(), top)?;
            fill(call, Scalar::ZERO, Scalar::ZERO, rest)?;
            reflecting.run(call, lent, [tall, tau], false, b)?;
            scales.undo(call, r, [b, b.with_rows(0..0)], info)
        }
    })
}

/// The powers of two that keep A and B away from overflow and underflow.
struct Scales<'a>(Stack<'a>);

impl<'a> Scales<'a> {
    fn numbers(&self) -> [Stack<'a>; NUMBERS] {
        std::array::from_fn(|row| self.0.with_rows(row..row + 1))
    }

    fn moderate(call: &mut Call, a: Stack, b: Stack, numbers: Stack<'a>) -> Result<Self> {
        let [a_exponent, b_exponent, a_shift, b_shift, ..] = Self(numbers).numbers();
        measure(call, a, a_exponent, None)?;
        measure(call, b, b_exponent, None)?;
        call.with_entry(&SHIFTS, c"find_shifts", |call, program| {
            call.launch(program, Grid::moving(a.count, numbers.elements()), &[&numbers])
        })?;
        rescale(call, a, a, None, Some(a_shift))?;
        rescale(call, b, b, None, Some(b_shift))?;
        Ok(Self(numbers))
    }

    fn undo(self, call: &mut Call, r: Stack, [solution, residual]: [Stack; 2], info: Stack) -> Result<()> {
        let [_, _, a_shift, b_shift, solution_divisor, residual_divisor] = self.numbers();
        rescale(call, r, r, Some(a_shift), None)?;
        rescale(call, solution, solution, Some(b_shift), Some(solution_divisor))?;
        rescale(call, residual, residual, Some(b_shift), Some(residual_divisor))?;
        call.with_entry(&SHIFTS, c"excuse_zeros", |call, program| {
            call.launch(program, Grid::moving(r.count, r.count), &[&self.0, &info])
        })
    }
}
