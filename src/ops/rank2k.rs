//! The sum of a product and its transpose.

use super::gemm::gemm;
use super::rearrange::copy_matrix;
use super::scratch::{COLUMN_ALIGNMENT, pieces, with_scratch};
use super::write_only::{forbids_passes, through_blocks};
use crate::engines::{Product, prove_last_resort};
use crate::error::Result;
use crate::model::{Matrix, Mirror, Precision, Scalar};
use crate::runtime::Call;

/// `c = alpha * a * b + beta * c`, plus the transpose of the first term, or for a Hermitian `c` its adjoint.
pub fn rank2k_update(call: &mut Call, product: Product) -> Result<()> {
    if !product.is_empty_sum() {
        prove_last_resort(call)?;
    }
    if call.precision() == Precision::Half && !product.is_empty_sum() {
        return in_one_pass(call, product);
    }
    let Product { alpha, a, b, beta, c } = product;
    let (alpha, a, b) = match c.mirror {
        Mirror::Hermitian => (alpha.conjugated(), b.adjoint(), a.adjoint()),
        _ => (alpha, b.transposed(), a.transposed()),
    };
    let passes = [product, Product { alpha, a, b, beta: Scalar::ONE, c }];
    if forbids_passes(beta, &c)? {
        return through_blocks(call, c, |call, rows, columns, c| {
            passes.iter().try_for_each(|pass| gemm(call, pass.part(rows.clone(), columns.clone(), c)))
        });
    }
    passes.into_iter().try_for_each(|pass| gemm(call, pass))
}

/// As one product of twice the depth, from copies of the operands. A half cannot hold a sum between two passes: it
/// would round it, or overflow where the whole does not.
fn in_one_pass(call: &mut Call, product: Product) -> Result<()> {
    let (left, right) = (product.a, product.b.transposed());
    let (order, depth) = (left.rows(), left.columns());
    let step = (2 * depth).next_multiple_of(COLUMN_ALIGNMENT);
    let line_bytes = 2 * step * call.precision().element_bytes();
    with_scratch(call, line_bytes..=order * line_bytes, |call, buffer, bytes| {
        let most = bytes / line_bytes;
        let side_by_side = |call: &mut Call, first_line: usize, halves: [Matrix; 2]| {
            let both =
                Matrix::dense(buffer, first_line * step, 2 * depth, halves[0].rows(), step).transposed();
            copy_matrix(call, Scalar::ONE, halves[0], both.with_columns(0..depth))?;
            copy_matrix(call, Scalar::ONE, halves[1], both.with_columns(depth..2 * depth)).map(|()| both)
        };
        for rows in pieces(order, most) {
            let a = side_by_side(call, 0, [left, right].map(|lines| lines.with_rows(rows.clone())))?;
            let stored = if product.c.is_lower() { 0..rows.end } else { rows.start..order };
            for columns in pieces(order, most).filter(|columns| stored.contains(&columns.start)) {
                let b =
                    side_by_side(call, most, [right, left].map(|lines| lines.with_rows(columns.clone())))?;
                let c = product.c.submatrix(rows.clone(), columns);
                gemm(call, Product { a, b: b.transposed(), c, ..product })?;
            }
        }
        Ok(())
    })
}
