//! What each routine is defined to compute, as equations between its operands before and after.

use anyhow::Result;
use fastrand::Rng;
use num_complex::Complex64;

use super::columns::Pairing;
use super::effect::Effect;
use super::equation::Expression::{self, *};
use super::equation::{Coverage, Equation, sided_product};
use super::tolerance::Tolerance;
use super::values::may_hold_non_finite;
use super::view::View;
use super::{non_finite, scalar_results, solvers};
use crate::call::{Call, Data, Family, Operand, RESULT, Side, Transpose};

/// Products of a batch that a sample looks at.
const SAMPLED_PRODUCTS: usize = 8;

impl<'a> Effect<'a> {
    /// Compares the outputs with what they should be, and describes the first mismatch.
    pub fn check(&self, coverage: Coverage) -> Result<()> {
        let tolerance =
            if self.is_from_peer { Tolerance::for_peers(self.call) } else { Tolerance::of(self.call) };
        match self.call.family() {
            Family::Nrm2 | Family::Asum => return scalar_results::check_norm(self, tolerance),
            family if family.finds_index() => return scalar_results::check_index(self, coverage),
            Family::Rotg => return scalar_results::check_rotg(self, tolerance),
            Family::Rotmg => return scalar_results::check_rotmg(self, tolerance),
            family if self.call.data == Data::Overflowed && may_hold_non_finite(family) => {
                return non_finite::check(self, tolerance);
            }
            _ => {}
        }
        let mut random = Rng::with_seed(self.call.seed);
        let count = self.call.batch_count;
        let step = if coverage == Coverage::Whole { 1 } else { count.div_ceil(SAMPLED_PRODUCTS) };
        let items = (0..count).rev().step_by(step);
        if self.call.family().is_solver() {
            return solvers::check(self, &items.collect::<Vec<_>>());
        }
        for batch in items {
            for output in self.inputs.operands.iter().filter(|operand| operand.is_output()) {
                self.equation(output, batch).test(tolerance, coverage, count.div_ceil(step), &mut random)?;
            }
        }
        Ok(())
    }

    fn equation(&self, output: &'a Operand, batch: usize) -> Equation<'a> {
        let call = self.call;
        let mut label = output.name.to_uppercase().to_string();
        if call.batch_count > 1 {
            label += &format!("[{batch}]");
        }
        let (old, new) = (Plain(self.before(output.name, batch)), self.after(output.name, batch));
        let [alpha, beta] = call.scalars(batch);
        let (got, mut wanted) = if call.changes_nothing(batch) {
            (Plain(new), vec![(Complex64::ONE, old)])
        } else if call.family().solves() && alpha != Complex64::ZERO {
            // The backward error: a small residual is all that a solve can promise.
            label = if call.side == Side::Left { "(op(A) X)" } else { "(X op(A))" }.into();
            (sided_product(call, self.before('a', batch), new), vec![(alpha, old)])
        } else {
            (Plain(new), [self.terms(output.name, batch), vec![(beta_of(call, beta), old)]].concat())
        };
        // A zero scalar means "do not read", except that scal multiplies by it.
        let is_scal = call.family() == Family::Scal;
        wanted.truncate(if is_scal { 1 } else { usize::MAX });
        wanted.retain(|(scale, _)| is_scal || *scale != Complex64::ZERO);
        Equation { label, output, got, wanted }
    }

    /// The new value of the operand `output`, apart from beta times its old one.
    fn terms(&self, output: char, batch: usize) -> Vec<(Complex64, Expression<'a>)> {
        let call = self.call;
        let [alpha, beta] = call.scalars(batch);
        let input = |name| self.before(name, batch);
        let op_a = || input('a').op(call.trans_a);
        let mirror = if call.routine.conjugates { Transpose::Adjoint } else { Transpose::Yes };
        let outer = |left: View<'a>, right: View<'a>| Product(left, right.op(mirror));
        let two_ways = |left, right| {
            let mirrored_alpha = if call.routine.conjugates { alpha.conj() } else { alpha };
            vec![(alpha, outer(left, right)), (mirrored_alpha, outer(right, left))]
        };
        let rotated = |matrix: [[f64; 2]; 2]| {
            let [of_x, of_y] = matrix[usize::from(output == 'y')];
            vec![(of_x.into(), Plain(input('x'))), (of_y.into(), Plain(input('y')))]
        };
        let expression = match call.family() {
            Family::Rot => return rotated([[alpha.re, beta.re], [-beta.re, alpha.re]]),
            Family::Rotm => return rotated(scalar_results::modified_rotation(input('p'))),
            Family::Syr2 => return two_ways(input('x'), input('y')),
            Family::Syr2k => return two_ways(op_a(), input('b').op(call.trans_a)),
            Family::Swap if output == 'x' => Plain(input('y')),
            Family::Dot if output == RESULT => Product(input('x').op(mirror), input('y')),
            Family::Gemv | Family::Symv | Family::Trmv | Family::Trsv => Product(op_a(), input('x')),
            Family::Ger => outer(input('x'), input('y')),
            Family::Syr => outer(input('x'), input('x')),
            Family::Omatcopy => Plain(op_a()),
            Family::Kron => Kronecker(input('a'), input('b')),
            Family::Had => Hadamard(input('x'), input('y')),
            Family::Sum => Total(input('x')),
            Family::Im2col => Unfolded(Pairing(call), input('a')),
            Family::Col2im => Folded(Pairing(call), input('b')),
            Family::Convgemm => Convolved(Pairing(call), input('a'), input('b')),
            Family::Gemm | Family::Gemmt => Product(op_a(), input('b').op(call.trans_b)),
            Family::Syrk => outer(op_a(), op_a()),
            Family::Symm | Family::Trmm | Family::Trsm => sided_product(call, input('a'), input('b')),
            _ => Plain(input('x')),
        };
        vec![(alpha, expression)]
    }
}

/// What the output's old value is scaled by: rot's beta is a sine.
fn beta_of(call: &Call, beta: Complex64) -> Complex64 {
    if call.family() == Family::Rot { Complex64::ZERO } else { beta }
}
