//! Eigenvalues and eigenvectors of Hermitian matrices.
//!
//! A small matrix takes one launch. Any other is scaled and made tridiagonal, divide and conquer solves that, and the
//! reflectors take its eigenvectors back. The SVD shares the divide and conquer, and the way to launch a reduction.

pub(super) mod copies;
mod divide;
mod reduction;
mod resident;
mod small;
pub(super) mod tasks;
mod team;
mod tiling;

pub use divide::{BIDIAGONAL, TRIDIAGONAL, Tree};
pub use reduction::REDUCTION;
pub use resident::RESIDENT;
pub use small::{LITTLE, SMALL, TINY};

use self::reduction::Reduction;
use super::qr::Reflecting;
use super::scaling::{SCALING, measure, rescale};
use super::workspace::{Needs, Part};
use super::{build, spare_builds};
use crate::engines::prove_last_resort;
use crate::error::Result;
use crate::kernel::{Target, files};
use crate::model::{Stack, Triangle};
use crate::runtime::Call;

pub(super) const COMMON: &str = files!("common/phase", "solvers/numbers", "solvers/eigen/common");
const SUMS: &str = files!("solvers/eigen/sums");

/// The option for shuffles in a warp, and for ordering memory between groups.
fn has_ptx(on: Target) -> (&'static str, usize) {
    ("HAS_PTX", (on.device.ptx_level >= Some((7, 0))).into())
}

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
    let order = lower.rows();
    spare_builds(call, [lower]);
    build(call, &[&SCALING])?;
    prove_last_resort(call)?;
    let reduction = Reduction::new(call, order, lower.count)?;
    let tree = call.in_reals(|call| {
        build(call, &[&SCALING])
            .and_then(|()| Tree::new(call, &TRIDIAGONAL, order, [vectors.is_some(), false]))
    })?;

    let mut needs = Needs::default();
    let real_vectors = copies::part_for(call, order, vectors.is_some())?;
    let own = needs.add([Part::integers(1, 1), Part::reals(order, 2), real_vectors]);
    let for_reduction = needs.add(reduction.parts(call));
    let for_tree = needs.add(tree.parts());
    let reflecting = vectors.map(|_| Reflecting::new(call, &mut needs, order - 1, order)).transpose()?;
    needs.lend(call, lower.count, |call, items, lent| {
        let [exponents, bands, real_vectors] = lent.get(own);
        let [lower, values, info] = [lower, values, info].map(|stack| stack.items(items.clone()));
        let vectors = vectors.map(|stack| stack.items(items.clone()));
        let bands = [bands.with_columns(0..1), bands.submatrix(0..order - 1, 1..2)];

        measure(call, lower.hermitian(Triangle::Lower), exponents, Some(info))?;
        let reflectors = reduction.run(call, lower, exponents, lent.get(for_reduction), bands)?;
        let of_bands = [vectors.map(|vectors| copies::real_form(vectors, real_vectors)), None];
        call.in_reals(|call| {
            tree.solve(call, bands, values, of_bands, info, lent.get(for_tree))?;
            rescale(call, values, values, Some(exponents), None)
        })?;
        let Some((vectors, reflecting)) = vectors.zip(reflecting.as_ref()) else { return Ok(()) };
        copies::widen(call, real_vectors, vectors)?;
        reflecting.run(call, lent, reflectors, false, vectors.with_rows(1..order))
    })
}
