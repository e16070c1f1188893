//! Triangular solves and products in place. Large ones are halved until most of the work is an
//! ordinary product. Solves substitute and never invert, which keeps them backward stable.

use std::ops::Range;

use super::combine::scale_output;
use super::gemm::{Product, gemm, multiply_in_place};
use super::matvec;
use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::{Kernel, groups_can_cooperate};
use crate::model::{Matrix, Scalar, Style, Vector};
use crate::runtime::{Call, Workspace};

/// A triangle cut in two. The `leading` rows depend on nothing else; the `trailing` ones depend on
/// them through `coupling`.
struct Halves {
    leading: Range<usize>,
    trailing: Range<usize>,
    leading_triangle: Matrix,
    trailing_triangle: Matrix,
    coupling: Matrix,
}

impl Halves {
    /// The cut is at a multiple of `unit`, which is less than the order.
    fn new(a: Matrix, unit: usize) -> Self {
        let order = a.rows();
        let cut = order.div_ceil(unit).div_ceil(2) * unit;
        let (leading, trailing) = if a.is_lower() { (0..cut, cut..order) } else { (cut..order, 0..cut) };
        Self {
            leading_triangle: a.block(leading.clone(), leading.clone()),
            trailing_triangle: a.block(trailing.clone(), trailing.clone()),
            coupling: a.block(trailing.clone(), leading.clone()),
            leading,
            trailing,
        }
    }

    /// The leading and trailing rows of `b`.
    fn cut(&self, b: Matrix) -> (Matrix, Matrix) {
        (b.row_block(self.leading.clone()), b.row_block(self.trailing.clone()))
    }
}

/// `b = alpha * inverse(a) * b`.
pub fn triangular_solve(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, b);
    }
    let program = call.program(Kernel::Trsm)?;
    if a.rows() <= program.shape.depth {
        let abreast = program.shape.tile_columns() * program.shape.width / call.precision().parts();
        let span = match call.style() {
            Style::Gpu => abreast,
            Style::Cpu => b.columns().div_ceil(2 * call.device().compute_units).next_multiple_of(abreast),
        };
        return call.launch(program, b.columns().div_ceil(span), &[&a, &b, &[alpha, Scalar::ZERO], &span]);
    }
    let halves = Halves::new(a, program.shape.depth);
    let (leading, trailing) = halves.cut(b);
    triangular_solve(call, alpha, halves.leading_triangle, leading)?;
    gemm(
        call,
        Product { alpha: Scalar::MINUS_ONE, a: halves.coupling, b: leading, beta: alpha, c: trailing },
    )?;
    triangular_solve(call, Scalar::ONE, halves.trailing_triangle, trailing)
}

/// `b = alpha * a * b`.
pub fn triangular_multiply(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, b);
    }
    if multiply_in_place(call, Product { alpha, a, b, beta: Scalar::ZERO, c: b })? {
        return Ok(());
    }
    let halves = Halves::new(a, a.rows().next_power_of_two() / 2);
    let (leading, trailing) = halves.cut(b);
    triangular_multiply(call, alpha, halves.trailing_triangle, trailing)?;
    gemm(call, Product { alpha, a: halves.coupling, b: leading, beta: Scalar::ONE, c: trailing })?;
    triangular_multiply(call, alpha, halves.leading_triangle, leading)
}

/// `x = inverse(a) * x`.
pub fn triangular_solve_vector(call: &mut Call, a: Matrix, x: Vector) -> Result<()> {
    const BLOCKS_FOR_ONE_GROUP: usize = 4;
    let program = call.program(Kernel::Trsv)?;
    let for_one_group = match call.style() {
        Style::Cpu => program.shape.depth,
        Style::Gpu => (program.shape.group_rows * BLOCKS_FOR_ONE_GROUP).max(64),
    };

    if x.len > for_one_group && call.style() == Style::Gpu && groups_can_cooperate(call.device()) {
        let groups = x.len.div_ceil(program.shape.group_rows).min(2 * call.device().compute_units);
        let bytes = 2 * call.precision().value_bytes();
        let solved = call.with_workspace(bytes..=bytes, |call, Workspace { buffer: progress, .. }| {
            scale_output(call, Scalar::ZERO, Matrix::dense(progress, 0, 2, 1, 2))?;
            call.launch(program, groups, &[&a, &x, &progress])
        })?;
        if solved {
            return Ok(());
        }
    }
    if x.len.min(a.bandwidth()) <= for_one_group {
        return call.launch(program, 1, &[&a, &x, &Mem::NULL]);
    }
    let halves = Halves::new(a, for_one_group);
    let (leading, trailing) = (x.slice(halves.leading), x.slice(halves.trailing));
    triangular_solve_vector(call, halves.leading_triangle, leading)?;
    matvec(call, Scalar::MINUS_ONE, halves.coupling, leading, Scalar::ONE, trailing)?;
    triangular_solve_vector(call, halves.trailing_triangle, trailing)
}
