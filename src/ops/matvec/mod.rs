//! Matrix times vector, for every storage and structure.

pub mod thin;
pub mod walk;

use self::thin::{is_thin, thin};
use self::walk::{one_sided, symmetric};
use super::copy;
use crate::cl::Mem;
use crate::combine::scale_output;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Target, WIDE, files};
use crate::model::{Matrix, Mirror, Scalar, Style, Vector};
use crate::runtime::{Call, Grid};

pub static SHORT_TRANSPOSED: Kernel = Kernel::new("matvec_short_transposed", |on| {
    let cpu = Target { style: Style::Cpu, ..on };
    let source = files!("common/output", "common/output_wide", "level2/matvec_short_transposed");
    Description {
        is_used: on.style == Style::Cpu,
        shape: [1, 1, cpu.vectors_in(1024), 1, 256, cpu.width()],
        choices: [FIXED, FIXED, SIDE, FIXED, LINE, FEW],
        ..Description::new(cpu, c"matvec_short_transposed", &[WIDE, source])
    }
});

/// `y = alpha * a * x + beta * y`.
pub fn matvec(call: &mut Call, alpha: Scalar, a: Matrix, x: Vector, beta: Scalar, y: Vector) -> Result<()> {
    let output = Matrix::from_row(y);
    // A part of a mirrored matrix that lies wholly in its stored triangle has no reflection to add.
    let a = if a.is_general() { a.mirrored(Mirror::Zeros) } else { a };
    call.retrying(|call| {
        if alpha == Scalar::ZERO {
            scale_output(call, beta, output)
        } else if is_short_transposed(call, &a) {
            short_transposed(call, [alpha, beta], a, x, output)
        } else if is_thin(call, &a) {
            thin(call, [alpha, beta], a, x, output)
        } else if a.mirror == Mirror::Zeros {
            one_sided(call, [alpha, beta], a, x, output)
        } else {
            symmetric(call, [alpha, beta], a, x, output)
        }
    })
}

/// `x = alpha * a * x`. A copy of `x` goes in the caller's `scratch` buffer, or else in the workspace.
pub fn triangular_matvec(
    call: &mut Call,
    alpha: Scalar,
    a: Matrix,
    x: Vector,
    scratch: Option<Mem>,
) -> Result<()> {
    let through = |call: &mut Call, buffer: Mem| {
        let original = Vector::new(buffer, 0, x.len, 1);
        copy(call, x, original)?;
        matvec(call, alpha, a, original, Scalar::ZERO, x)
    };
    if let Some(scratch) = scratch {
        return through(call, scratch);
    }
    let bytes = x.len * call.precision().element_bytes();
    if call.with_workspace(bytes..=bytes, |call, workspace| through(call, workspace.buffer))? {
        return Ok(());
    }
    // With no room at all, each element is formed by itself, before those that it depends on.
    (0..x.len).try_for_each(|done| {
        let (row, columns) =
            if a.is_lower() { (x.len - 1 - done, 0..x.len - done) } else { (done, done..x.len) };
        let line = a.submatrix(row..row + 1, columns.clone());
        matvec(call, alpha, line, x.slice(columns), Scalar::ZERO, x.slice(row..row + 1))
    })
}

/// Whether each sum runs down a dense column of a few of a CPU's vectors.
fn is_short_transposed(call: &Call, a: &Matrix) -> bool {
    let most_rows = || call.expected_shape(&SHORT_TRANSPOSED).tile_rows() / call.precision().parts();
    call.style() == Style::Cpu && a.transposed && a.is_dense() && a.stored_rows <= most_rows()
}

fn short_transposed(
    call: &mut Call,
    scalars: [Scalar; 2],
    a: Matrix,
    x: Vector,
    output: Matrix,
) -> Result<()> {
    let program = call.program(&SHORT_TRANSPOSED)?;
    let columns = program.shape.depth * program.shape.width / call.precision().parts();
    let grid = Grid::moving(a.stored_columns.div_ceil(columns), a.stored_elements());
    call.launch(program, grid, &[&a, &x, &output, &scalars])
}
