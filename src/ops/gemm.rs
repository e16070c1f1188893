//! Matrix products as tasks for the engines. One that is too deep for them is halved here.

use super::matvec;
use super::write_only::{forbids_passes, through_blocks};
use crate::cl::Mem;
use crate::combine::scale_output;
use crate::diag::log;
use crate::engines::{self, BatchEntry, Outcome, Product, Task, is_worth_singling_out};
use crate::error::Result;
use crate::model::{Matrix, Scalar};
use crate::runtime::Call;

/// `c = alpha * a * b + beta * c`, on the stored elements of `c`.
pub fn gemm(call: &mut Call, product: Product) -> Result<()> {
    let Product { alpha, a, b, beta, c } = product;
    if product.is_empty_sum() {
        return scale_output(call, beta, c);
    }
    if call.settings().engine.is_none() && c.is_general() && call.output_precision() == call.precision() {
        // A part of a mirrored matrix is not mirrored about its own diagonal.
        let suits_matvec = |m: &Matrix| m.is_general() || (m.rows() == m.columns() && m.shift == 0);
        if c.columns() == 1 && suits_matvec(&a) && b.is_general() {
            return matvec(call, alpha, a, b.first_column(), beta, c.first_column());
        }
        if c.rows() == 1 && suits_matvec(&b) && a.is_general() {
            return gemm(call, product.transposed());
        }
    }
    on_engines(call, product, false)
}

/// One that `continues` adds to an earlier part of the same sums.
fn on_engines(call: &mut Call, product: Product, continues: bool) -> Result<()> {
    let Product { beta, c, .. } = product;
    if engines::run(call, &Task { continues, ..Task::new(product) })? == Outcome::Enqueued {
        return Ok(());
    }
    if forbids_passes(beta, &c)? {
        return through_blocks(call, c, |call, rows, columns, c| gemm(call, product.part(rows, columns, c)));
    }
    engines::prove_last_resort(call)?;
    let [first, second] = product.depth_halves();
    on_engines(call, first, continues)?;
    on_engines(call, second, true)
}

/// `count` products, whose operands lie `strides` apart in the order a, b, c.
pub fn gemm_strided(call: &mut Call, first: Product, strides: [usize; 3], count: usize) -> Result<()> {
    if count == 1 || (first.is_empty_sum() && first.beta == Scalar::ONE) {
        return gemm(call, first);
    }
    let alpha = if first.is_empty_sum() { Scalar::ZERO } else { first.alpha };
    let task = Task::batch(Product { alpha, ..first }, count, strides, Mem::NULL);
    if !is_worth_singling_out(call, &Task::new(first)) && engines::run(call, &task)? == Outcome::Enqueued {
        return Ok(());
    }
    let (Product { a, b, beta, c, .. }, [a_stride, b_stride, c_stride]) = (first, strides);
    (0..count).try_for_each(|index| {
        let offsets = [(a, a_stride), (b, b_stride), (c, c_stride)]
            .map(|(view, stride)| view.offset as usize + index * stride);
        gemm(call, BatchEntry { alpha, beta, offsets }.product(first))
    })
}

/// A product for each entry. The views of `shape` are at offset 0, and its scalars are not used.
pub fn gemm_batched(call: &mut Call, shape: Product, entries: &[BatchEntry]) -> Result<()> {
    if let Some(strides) = BatchEntry::common_strides(entries) {
        return gemm_strided(call, entries[0].product(shape), strides, entries.len());
    }
    let outcome = match call.upload(&BatchEntry::table(entries, &shape, call.precision())) {
        _ if is_worth_singling_out(call, &Task::new(shape)) => Outcome::MustBeCut,
        Ok(table) => engines::run(call, &Task::batch(shape, entries.len(), [0; 3], table.handle()))?,
        Err(error) => {
            log::info(format_args!("no room for a batch's table, so its products run one by one: {error}"));
            Outcome::MustBeCut
        }
    };
    match outcome {
        Outcome::Enqueued => Ok(()),
        Outcome::MustBeCut => entries.iter().try_for_each(|entry| gemm(call, entry.product(shape))),
    }
}
