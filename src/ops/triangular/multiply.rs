//! Products in place.

use super::halves::Halves;
use crate::combine::scale_output;
use crate::engines::{self, Outcome, Product, Task, is_worth_singling_out, takes_guarded_engine};
use crate::error::Result;
use crate::model::{Matrix, Precision, Scalar};
use crate::ops::scratch::{COLUMN_ALIGNMENT, pieces, with_scratch};
use crate::ops::{copy_matrix, gemm, triangular_matvec};
use crate::runtime::Call;

/// From this order on, in reals, a product is halved if a guarded engine would take the square between the halves.
/// Halving packs B again, which smaller ones would feel when their operands are turned away.
const LEAST_HALVED_ORDER: usize = 7680;
/// Such a cut leaves whole tiles.
const EVEN_UNIT: usize = 128;

/// `b = alpha * a * b`.
pub fn triangular_multiply(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, b);
    }
    if b.columns() == 1 && call.settings().engine.is_none() {
        return triangular_matvec(call, alpha, a, b.first_column(), None);
    }
    let halved = |unit| {
        let halves = Halves::new(a, unit);
        let (leading, trailing) = halves.cut(b);
        let update = Product { alpha, a: halves.coupling, b: leading, beta: Scalar::ONE, c: trailing };
        (halves, update)
    };
    let is_better_halved = a.rows() > 2 * EVEN_UNIT && {
        let square = Task::new(halved(EVEN_UNIT).1);
        (a.rows() * call.precision().parts() >= LEAST_HALVED_ORDER && takes_guarded_engine(call, &square))
            || is_worth_singling_out(call, &square)
    };
    let in_place = Task { in_place: true, ..Task::new(Product { alpha, a, b, beta: Scalar::ZERO, c: b }) };
    if !is_better_halved && engines::run(call, &in_place)? == Outcome::Enqueued {
        return Ok(());
    }
    engines::prove_last_resort(call)?;
    if call.precision() == Precision::Half {
        return from_copies(call, alpha, a, b);
    }
    let (halves, update) =
        halved(if is_better_halved { EVEN_UNIT } else { a.rows().next_power_of_two() / 2 });
    triangular_multiply(call, alpha, halves.trailing_triangle, update.c)?;
    gemm(call, update)?;
    triangular_multiply(call, alpha, halves.leading_triangle, update.b)
}

/// Copies some columns at a time. Halves cannot hold a sum between the two parts of a triangle.
fn from_copies(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    let step = b.rows().next_multiple_of(COLUMN_ALIGNMENT);
    let column_bytes = step * call.precision().element_bytes();
    with_scratch(call, column_bytes..=b.columns() * column_bytes, |call, buffer, bytes| {
        pieces(b.columns(), bytes / column_bytes).try_for_each(|columns| {
            let (copy, c) =
                (Matrix::dense(buffer, 0, b.rows(), columns.len(), step), b.with_columns(columns));
            copy_matrix(call, Scalar::ONE, c, copy)?;
            gemm(call, Product { alpha, a, b: copy, beta: Scalar::ZERO, c })
        })
    })
}
