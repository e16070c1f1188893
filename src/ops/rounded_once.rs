//! Products in half precision that the others form in two passes. A half cannot hold a sum between those: it would
//! round it, or overflow where the whole does not. So operands are copied to where one pass can read them.

use super::scratch::{pieces, with_scratch};
use super::{Product, copy_matrix, gemm};
use crate::error::Result;
use crate::model::{Matrix, Scalar};
use crate::runtime::Call;

const HALF_BYTES: usize = size_of::<u16>();
/// Tensor cores are quickest on columns that start at a multiple of so many halves.
const ALIGNMENT: usize = 8;

/// Adds `alpha * a * b` and its transpose to `beta * c`, as one product of twice the depth.
pub fn rank2k_update(call: &mut Call, product: Product) -> Result<()> {
    let (left, right) = (product.a, product.b.transposed());
    let (order, depth) = (left.rows(), left.columns());
    let step = (2 * depth).next_multiple_of(ALIGNMENT);
    let line_bytes = 2 * step * HALF_BYTES;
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

/// `b = alpha * a * b`, from a copy of some columns at a time.
pub fn triangular_multiply(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    let step = b.rows().next_multiple_of(ALIGNMENT);
    let column_bytes = step * HALF_BYTES;
    with_scratch(call, column_bytes..=b.columns() * column_bytes, |call, buffer, bytes| {
        pieces(b.columns(), bytes / column_bytes).try_for_each(|columns| {
            let (copy, c) =
                (Matrix::dense(buffer, 0, b.rows(), columns.len(), step), b.with_columns(columns));
            copy_matrix(call, Scalar::ONE, c, copy)?;
            gemm(call, Product { alpha, a, b: copy, beta: Scalar::ZERO, c })
        })
    })
}
