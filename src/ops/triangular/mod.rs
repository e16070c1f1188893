//! Triangular solves and products in place. Large ones are halved until most of the work is an
//! ordinary product. Solves substitute and never invert, which keeps them backward stable.

mod matrix_solve;
mod vector_solve;

use std::ops::Range;

pub use matrix_solve::{TRSM, triangular_solve};
pub use vector_solve::{TRSV, triangular_solve_vector};

use super::gemm::{gemm, multiply_in_place};
use super::{Product, rounded_once, triangular_matvec};
use crate::engines::combine::scale_output;
use crate::engines::{Task, forced, takes_guarded_engine};
use crate::error::Result;
use crate::kernel::files;
use crate::model::{Matrix, Precision, Scalar};
use crate::runtime::Call;

const DIVIDE: &str = files!("common/divide");
/// From this order on, in reals, a product is halved if a guarded engine would take the square between the halves.
/// Halving packs B again, which smaller ones would feel when their operands are turned away.
const LEAST_HALVED_ORDER: usize = 7680;
/// Such a cut leaves whole tiles.
const EVEN_UNIT: usize = 128;

/// A triangle cut in two. The `leading` rows depend on nothing else; the `trailing` ones depend on
/// them through `coupling`.
struct Halves<'a> {
    leading: Range<usize>,
    trailing: Range<usize>,
    leading_triangle: Matrix<'a>,
    trailing_triangle: Matrix<'a>,
    coupling: Matrix<'a>,
}

impl<'a> Halves<'a> {
    /// The cut is at a multiple of `unit`, which is less than the order.
    fn new(a: Matrix<'a>, unit: usize) -> Self {
        let order = a.rows();
        let cut = order.div_ceil(unit).div_ceil(2) * unit;
        let (leading, trailing) = if a.is_lower() { (0..cut, cut..order) } else { (cut..order, 0..cut) };
        Self {
            leading_triangle: a.submatrix(leading.clone(), leading.clone()),
            trailing_triangle: a.submatrix(trailing.clone(), trailing.clone()),
            coupling: a.submatrix(trailing.clone(), leading.clone()),
            leading,
            trailing,
        }
    }

    /// The leading and trailing rows of `b`.
    fn cut<'b>(&self, b: Matrix<'b>) -> (Matrix<'b>, Matrix<'b>) {
        (b.with_rows(self.leading.clone()), b.with_rows(self.trailing.clone()))
    }
}

/// `b = alpha * a * b`.
pub fn triangular_multiply(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, b);
    }
    if b.columns() == 1 && forced(call.settings()).is_none() {
        return triangular_matvec(call, alpha, a, b.first_column(), None);
    }
    let halved = |unit| {
        let halves = Halves::new(a, unit);
        let (leading, trailing) = halves.cut(b);
        let update = Product { alpha, a: halves.coupling, b: leading, beta: Scalar::ONE, c: trailing };
        (halves, update)
    };
    let is_better_halved = a.rows() * call.precision().parts() >= LEAST_HALVED_ORDER
        && takes_guarded_engine(call, &Task::new(halved(EVEN_UNIT).1));
    if !is_better_halved && multiply_in_place(call, Product { alpha, a, b, beta: Scalar::ZERO, c: b })? {
        return Ok(());
    }
    if call.precision() == Precision::Half {
        return rounded_once::triangular_multiply(call, alpha, a, b);
    }
    let (halves, update) =
        halved(if is_better_halved { EVEN_UNIT } else { a.rows().next_power_of_two() / 2 });
    triangular_multiply(call, alpha, halves.trailing_triangle, update.c)?;
    gemm(call, update)?;
    triangular_multiply(call, alpha, halves.leading_triangle, update.b)
}
