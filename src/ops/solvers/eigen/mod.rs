//! Eigenvalues and eigenvectors of Hermitian matrices.
//!
//! A small matrix takes one launch. Any other is scaled and made tridiagonal, divide and conquer solves that, and the
//! reflectors take its eigenvectors back.

mod divide;
mod reduction;
mod small;
mod team;
mod tiling;

pub use divide::{DIVIDE, Tree};
pub use reduction::REDUCTION;
pub use small::{SMALL, TINY};

use self::reduction::Reduction;
use super::build;
use super::qr::Reflecting;
use super::scaling::{SCALING, measure, rescale};
use super::workspace::{Needs, Part};
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::files;
use crate::model::{Stack, Triangle};
use crate::runtime::Call;

const COMMON: &str = files!("solvers/numbers", "solvers/eigen/common");

/// `a` is the whole square, of which only `triangle` is read. `values` is a column of reals.
pub fn eigen(
    call: &mut Call,
    a: Stack,
    triangle: Triangle,
    wants_vectors: bool,
    values: Stack,
    info: Stack,
) -> Result<()> {
    let lower = if triangle == Triangle::Lower { a } else { a.adjoint() };
    let problem = Problem { lower, vectors: wants_vectors.then_some(a), values, info };
    call.retrying(|call| match small::kernel_for(call, a.rows()) {
        Some(kernel) => small::solve(call, kernel, problem),
        None => in_stages(call, problem),
    })
}

#[derive(Clone, Copy)]
struct Problem<'a> {
    /// A square whose lower triangle holds the matrix.
    lower: Stack<'a>,
    vectors: Option<Stack<'a>>,
    values: Stack<'a>,
    info: Stack<'a>,
}

fn in_stages(call: &mut Call, Problem { lower, vectors, values, info }: Problem) -> Result<()> {
    let (order, is_complex) = (lower.rows(), call.precision().is_complex());
    let wanted = if vectors.is_some() { order } else { 0 };
    build(call, &[&SCALING])?;
    prove_last_resort(call)?;
    let reduction = Reduction::new(call, order)?;
    let tree =
        call.in_reals(|call| build(call, &[&SCALING]).and_then(|()| Tree::new(call, order, wanted)))?;

    let mut needs = Needs::default();
    // The real eigenvectors of a real matrix go straight to their place.
    let real_vectors = Part::reals(order, if is_complex { wanted } else { 0 });
    let own = needs.add([Part::integers(1, 1), Part::reals(order, 2), real_vectors, reduction.part()]);
    let for_tree = needs.add(tree.parts());
    let reflecting = vectors.map(|_| Reflecting::new(call, &mut needs, order - 1, order)).transpose()?;
    needs.lend(call, lower.count, |call, items, lent| {
        let [exponents, bands, real_vectors, work] = lent.get(own);
        let [lower, values, info] = [lower, values, info].map(|stack| stack.items(items.clone()));
        let vectors = vectors.map(|stack| stack.items(items.clone()));
        let bands = [bands.with_columns(0..1), bands.submatrix(0..order - 1, 1..2)];

        measure(call, lower.hermitian(Triangle::Lower), exponents, Some(info))?;
        let reflectors = reduction.run(call, lower, exponents, work, bands)?;
        let of_bands = vectors.map(|vectors| match (is_complex, vectors.first.transposed) {
            (false, _) => vectors,
            (true, false) => real_vectors,
            (true, true) => real_vectors.transposed(),
        });
        call.in_reals(|call| {
            tree.solve(call, bands, values, of_bands, info, lent.get(for_tree))?;
            rescale(call, values, values, Some(exponents), None)
        })?;
        let Some((vectors, reflecting)) = vectors.zip(reflecting.as_ref()) else { return Ok(()) };
        if is_complex {
            reduction::widen(call, real_vectors, vectors)?;
        }
        reflecting.run(call, lent, reflectors, false, vectors.with_rows(1..order))
    })
}
