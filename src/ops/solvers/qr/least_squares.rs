//! gels. A wide matrix is the adjoint of a tall one, whose QR factorisation leaves in memory what LAPACK's LQ would.

use std::ffi::CStr;

use super::factor::Factoring;
use super::reflecting::Reflecting;
use crate::error::Result;
use crate::kernel::{Description, Kernel, files};
use crate::model::{Scalar, Stack, Triangle};
use crate::ops::solvers::diagonal::{FIRST_ZERO, find_first_zero};
use crate::ops::solvers::scaling::{EXPONENT, SCALING, measure, rescale};
use crate::ops::solvers::spare_builds;
use crate::ops::solvers::workspace::{Lent, Needs, Part};
use crate::ops::solvers::{build, factor_and_solve};
use crate::ops::stacks::{ELEMENTS, STACK, fill, prepare_to_solve, solve};
use crate::runtime::{Bind, Call, Grid};

pub static SHIFTS: Kernel = Kernel::new("gels_shifts", |on| {
    Description::new(on, c"find_shifts", &[STACK, EXPONENT, files!("solvers/qr/shifts")])
        .without_half(on)
        .with_entries(&[c"excuse_zeros"])
});

/// The integers that `kernels/solvers/qr/shifts.cl` has.
const NUMBERS: usize = 6;

/// One problem, whose `b` has as many rows as the longer side of `a`. Unless `info` is 0, `b` stays as it was.
pub fn least_squares(call: &mut Call, a: Stack, is_adjoint: bool, b: Stack, info: Stack) -> Result<()> {
    let is_wide = a.rows() < a.columns();
    let (tall, is_overdetermined) = (if is_wide { a.adjoint() } else { a }, is_wide == is_adjoint);
    let order = tall.columns();
    let r = tall.with_rows(0..order).triangle(Triangle::Upper);
    let given_rows = if is_overdetermined { 0..b.rows() } else { 0..order };
    spare_builds(call, [a, b]);
    build(call, &[&SCALING, &SHIFTS, &FIRST_ZERO, &ELEMENTS])?;
    prepare_to_solve(call, b.with_rows(0..order))?;
    let (factoring, mut needs) = (Factoring::new(call, tall)?, Needs::default());
    let own = needs.add([Part::values(order, 1), Part::integers(NUMBERS, 1)]);
    let for_factoring = needs.add(factoring.parts(tall));
    let reflecting = Reflecting::new(call, &mut needs, order, b.columns())?;

    let factor = |call: &mut Call, lent: Lent| {
        let [tau, numbers] = lent.get(own);
        let scales = Scales::find(call, tall, b.with_rows(given_rows.clone()), numbers)?;
        rescale(call, tall, tall, None, Some(scales.a_shift))?;
        factoring.run(call, tall, tau, lent.get(for_factoring))?;
        find_first_zero(call, r, info)?;
        launch_on_numbers(call, c"excuse_zeros", &[&numbers, &info])
    };
    let solve_portion = |call: &mut Call, lent: Lent, portion: Stack| {
        let [tau, numbers] = lent.get(own);
        let (scales, given) = (Scales::in_numbers(numbers), portion.with_rows(given_rows.clone()));
        let (top, rest) = (portion.with_rows(0..order), portion.with_rows(order..b.rows()));
        rescale(call, given, given, None, Some(scales.b_shift))?;
        let solution = if is_overdetermined {
            reflecting.run(call, lent, [tall, tau], true, portion)?;
            solve(call, Scalar::ONE, r, top)?;
            rescale(call, rest, rest, Some(scales.b_shift), Some(scales.residual_divisor))?;
            top
        } else {
            solve(call, Scalar::ONE, r.adjoint(), top)?;
            fill(call, Scalar::ZERO, Scalar::ZERO, rest)?;
            reflecting.run(call, lent, [tall, tau], false, portion)?;
            portion
        };
        rescale(call, solution, solution, Some(scales.b_shift), Some(scales.solution_divisor))?;
        let is_last = portion.first == b.first.with_columns(b.columns() - portion.columns()..b.columns());
        if is_last { rescale(call, r, r, Some(scales.a_shift), None) } else { Ok(()) }
    };
    factor_and_solve(call, needs, (b.first, info), factor, solve_portion)
}

/// The powers of two that keep A and B away from overflow and underflow.
struct Scales<'a> {
    exponents: [Stack<'a>; 2],
    a_shift: Stack<'a>,
    b_shift: Stack<'a>,
    solution_divisor: Stack<'a>,
    residual_divisor: Stack<'a>,
}

impl<'a> Scales<'a> {
    fn in_numbers(numbers: Stack<'a>) -> Self {
        let [a_exponent, b_exponent, a_shift, b_shift, solution_divisor, residual_divisor] =
            std::array::from_fn(|row| numbers.with_rows(row..row + 1));
        Self { exponents: [a_exponent, b_exponent], a_shift, b_shift, solution_divisor, residual_divisor }
    }

    fn find(call: &mut Call, a: Stack, b: Stack, numbers: Stack<'a>) -> Result<Self> {
        let scales = Self::in_numbers(numbers);
        measure(call, a, scales.exponents[0], None)?;
        measure(call, b, scales.exponents[1], None)?;
        launch_on_numbers(call, c"find_shifts", &[&numbers])?;
        Ok(scales)
    }
}

fn launch_on_numbers(call: &mut Call, entry: &CStr, values: &[&dyn Bind]) -> Result<()> {
    call.with_entry(&SHIFTS, entry, |call, program| call.launch(program, Grid::in_one_piece(1), values))
}
