//! Triangular solves and products in place. Large ones are halved until most of the work is an
//! ordinary product. Solves substitute and never invert, which keeps them backward stable.

use std::ops::Range;

use super::gemm::{gemm, multiply_in_place};
use super::{Product, matvec};
use crate::cl::Mem;
use crate::engines::combine::scale_output;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Matrix, Scalar, Style, Vector};
use crate::runtime::{Call, Workspace};

const DIVIDE: &str = files!("common/divide");

pub static TRSM: Kernel = Kernel::new("trsm", |on| match (on.style, on.precision.parts()) {
    (Style::Cpu, element) => Description {
        shape: [1, 1, 8 / element, if on.has_many_registers() { 2 } else { 1 }, 128 / element, on.width()],
        choices: [FIXED, FIXED, FEW, &[1, 2, 3, 4], DEPTHS, FEW],
        stint: "MOST_ROWS",
        rule: Some((
            |shape| shape.stint.is_multiple_of(shape.item_rows),
            "depth must be a multiple of item_rows",
        )),
        memory: |shape, parts| shape.stint * (shape.stint * parts / 2 + shape.tile_columns() * shape.width),
        ..Description::new(on, c"trsm", &[WIDE, DIVIDE, files!("common/transpose", "level3/trsm_cpu")])
            .without_half(on)
    },
    (Style::Gpu, element) => Description {
        shape: [16, 16, on.by_size([2, 2, 1]), 2, 128, element],
        choices: [SIDE, SIDE, FEW, FEW, DEPTHS, FIXED],
        stint: "MOST_ROWS",
        rule: Some((
            |shape| shape.group_rows * shape.item_rows <= 64,
            "group_rows * item_rows must be at most 64",
        )),
        memory: |shape, parts| {
            let rows = shape.group_rows * shape.item_rows;
            rows * (rows + shape.tile_columns() + 6) * parts
        },
        ..Description::new(on, c"trsm", &[WIDE, DIVIDE, files!("level3/trsm_gpu")]).without_half(on)
    },
});

pub static TRSV: Kernel = Kernel::new("trsv", |on| match on.style {
    Style::Cpu => Description {
        shape: [1, 1, 1, 1, 512, on.width()],
        choices: [FIXED, FIXED, FIXED, FIXED, LINE, FEW],
        stint: "MOST_ROWS",
        ..Description::new(on, c"trsv", &[WIDE, DIVIDE, files!("level2/trsv_cpu")]).without_half(on)
    },
    Style::Gpu => Description {
        options: vec![("NVIDIA_ATOMICS", on.device.groups_can_cooperate.into())],
        shape: [
            on.by_size([64, 32, 32]),
            on.by_size([4, 8, 8]),
            1,
            1,
            on.by_size([8, 8, 4]),
            on.precision.parts(),
        ],
        choices: [SIDE, FEW, FIXED, FIXED, FEW, FIXED],
        stint: "ROWS_AT_ONCE",
        rule: Some((
            |shape| shape.group_rows >= shape.group_columns.max(shape.stint),
            "group_rows must be at least group_columns and depth",
        )),
        memory: |shape, parts| shape.group_rows * (2 * shape.group_rows + 7) * parts,
        shrunk: |shape| shape.halved().map(|half| Shape { stint: half.stint.min(half.group_rows), ..half }),
        ..Description::new(on, c"trsv", &[WIDE, DIVIDE, files!("level2/trsv_gpu")]).without_half(on)
    },
});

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

/// `b = alpha * inverse(a) * b`.
pub fn triangular_solve(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, b);
    }
    let program = call.program(&TRSM)?;
    if a.rows() <= program.shape.stint {
        let abreast = program.shape.tile_columns() * program.shape.width / call.precision().parts();
        let span = match call.style() {
            Style::Gpu => abreast,
            Style::Cpu => b.columns().div_ceil(2 * call.device().compute_units).next_multiple_of(abreast),
        };
        return call.launch(program, b.columns().div_ceil(span), &[&a, &b, &[alpha, Scalar::ZERO], &span]);
    }
    let halves = Halves::new(a, program.shape.stint);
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

/// A narrow band is solved row after row, which in one launch could outlast a display's watchdog.
fn most_rows_in_a_launch(call: &Call) -> usize {
    /// Of all loops together, with nothing unrolled.
    const TURNS_PER_ROW: usize = 64;
    call.device().loop_limit.map_or(1 << 16, |limit| limit / TURNS_PER_ROW)
}

/// `x = inverse(a) * x`.
pub fn triangular_solve_vector(call: &mut Call, a: Matrix, x: Vector) -> Result<()> {
    const STRIPS_FOR_ONE_GROUP: usize = 4;
    let program = call.program(&TRSV)?;
    let for_one_group = match call.style() {
        Style::Cpu => program.shape.stint,
        Style::Gpu => (program.shape.group_rows * STRIPS_FOR_ONE_GROUP).max(64),
    };

    let is_brief = call.style() == Style::Cpu || x.len <= most_rows_in_a_launch(call);
    let groups_can_cooperate =
        call.style() == Style::Gpu && call.device().groups_can_cooperate && !program.is_plain;

    if x.len > for_one_group && is_brief && groups_can_cooperate {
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
    if x.len <= for_one_group || (a.bandwidth() <= for_one_group && is_brief) {
        return call.launch(program, 1, &[&a, &x, &Mem::NULL]);
    }
    let halves = Halves::new(a, for_one_group);
    let (leading, trailing) = (x.slice(halves.leading), x.slice(halves.trailing));
    triangular_solve_vector(call, halves.leading_triangle, leading)?;
    matvec(call, Scalar::MINUS_ONE, halves.coupling, leading, Scalar::ONE, trailing)?;
    triangular_solve_vector(call, halves.trailing_triangle, trailing)
}
