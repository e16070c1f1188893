//! The routines that write a matrix without summing anything.

use super::axpby;
use super::scratch::with_scratch;
use crate::combine::scale_output;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Matrix, Scalar, Style, Vector};
use crate::runtime::{Call, Grid};

pub static COPY_MATRIX: Kernel = Kernel::new("copy_matrix", |on| match on.style {
    Style::Cpu => Description {
        shape: [1, 1, on.vectors_in(1024), 1, 128, on.width()],
        choices: [FIXED, FIXED, SIDE, FIXED, SIDE, FEW],
        memory: |shape, _| (shape.tile_rows() + shape.width) * shape.depth,
        ..Description::new(
            on,
            c"copy_matrix",
            &[WIDE, files!("common/transpose", "extensions/copy_matrix_cpu")],
        )
    },
    Style::Gpu => Description {
        shape: [32, 8, on.by_size([2, 1, 1]), 1, 1, on.precision.parts()],
        choices: [SIDE, SIDE, FEW, FIXED, FIXED, FIXED],
        rule: Some((
            |shape| shape.group_columns <= shape.group_rows * shape.item_rows,
            "group_columns must be at most group_rows * item_rows",
        )),
        memory: |shape, parts| (shape.group_rows * shape.item_rows).pow(2) * parts,
        shrunk: |shape| {
            shape
                .halved()
                .or((shape.item_rows > 1).then_some(Shape { item_rows: shape.item_rows / 2, ..shape }))
        },
        ..Description::new(on, c"copy_matrix", &[WIDE, files!("extensions/copy_matrix_gpu")])
    },
});

pub static KRONECKER: Kernel = Kernel::new("kronecker", |on| {
    let (source, shape, choices) = match on.style {
        Style::Cpu => (
            files!("extensions/kronecker_cpu"),
            [1, 1, on.vectors_in(16 << 10), 1, 16, on.width()],
            [FIXED, FIXED, LINE, FIXED, SIDE, FEW],
        ),
        Style::Gpu => (
            files!("extensions/kronecker_gpu"),
            [256, 1, 2, 1, 16, on.precision.parts()],
            [LINE, FIXED, FEW, FIXED, SIDE, FIXED],
        ),
    };
    Description { shape, choices, ..Description::new(on, c"kronecker", &[WIDE, source]).without_half(on) }
});

/// `to = alpha * from`.
pub fn copy_matrix(call: &mut Call, alpha: Scalar, from: Matrix, to: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, to);
    }
    let (from, to) = if to.transposed { (from.transposed(), to.transposed()) } else { (from, to) };
    if let (Some(x), Some(y), false) = (as_vector(from), as_vector(to), from.conjugated) {
        return call.retrying(|call| axpby(call, alpha, x, Scalar::ZERO, y));
    }
    call.retrying(|call| copy_in_tiles(call, alpha, from, to))
}

fn copy_in_tiles(call: &mut Call, alpha: Scalar, from: Matrix, to: Matrix) -> Result<()> {
    let program = call.program(&COPY_MATRIX)?;
    let (side, scalars) = (program.strip(), [alpha, Scalar::ZERO]);
    let tiles = |rows, columns| {
        Grid::moving(to.rows().div_ceil(rows) * to.columns().div_ceil(columns), 2 * to.stored_elements())
    };
    match call.style() {
        Style::Cpu => call.launch(program, tiles(side, program.shape.depth), &[&from, &to, &scalars]),
        Style::Gpu => {
            let rows = stretched_rows(side, &from);
            call.launch(program, tiles(rows, side * side / rows), &[&from, &to, &scalars, &rows])
        }
    }
}

/// The elements of a dense matrix, column after column, if they are evenly spaced.
fn as_vector(matrix: Matrix) -> Option<Vector> {
    let (rows, columns) = (matrix.rows(), matrix.columns());
    let has_no_padding = !matrix.transposed && matrix.step == rows as i64;
    match rows {
        1 => Some(matrix.transposed().first_column()),
        _ => {
            (columns == 1 || has_no_padding).then(|| Vector { len: rows * columns, ..matrix.first_column() })
        }
    }
}

/// The height of a tile that has the area of a square of `side`, and that the matrix fills.
fn stretched_rows(side: usize, from: &Matrix) -> usize {
    /// A straight copy reads and writes down the columns, and gains from longer runs.
    const STRAIGHT_STRETCH: usize = 4;
    let area = side * side;
    let usual = if from.transposed { side } else { side * STRAIGHT_STRETCH };
    usual.max(area / from.columns().next_power_of_two()).min(from.rows().next_power_of_two()).min(area)
}

/// `c = alpha * a (x) b`. The transpose of a Kronecker product is the product of the transposes, so the kernel
/// need only see the storage, once all three are in one order.
pub fn kronecker(call: &mut Call, alpha: Scalar, a: Matrix, b: Matrix, c: Matrix) -> Result<()> {
    if alpha == Scalar::ZERO {
        return scale_output(call, Scalar::ZERO, c);
    }
    if a.transposed != c.transposed {
        return with_reordered(call, a, |call, a| kronecker(call, alpha, a, b, c));
    }
    if b.transposed != c.transposed {
        return with_reordered(call, b, |call, b| kronecker(call, alpha, a, b, c));
    }
    // Rows that lie in one piece, as row-major state vectors do, are quicker taken as columns.
    let are_rows = [a, b, c].iter().all(|matrix| matrix.stored_rows == 1 && matrix.step == 1);
    let as_columns =
        [a, b, c].map(|row| Matrix::dense(row.buffer, row.offset as usize, row.stored_columns, 1, 1));
    let [a, b, c] = if are_rows { as_columns } else { [a, b, c] };
    call.retrying(|call| {
        let program = call.program(&KRONECKER)?;
        let strips = c.stored_rows.div_ceil(program.strip());
        call.launch(
            program,
            Grid::moving(strips * c.stored_columns.div_ceil(program.shape.depth), 2 * c.stored_elements()),
            &[&a, &b, &c, &[alpha, Scalar::ZERO]],
        )
    })
}

/// Runs `launches` with a copy of a dense matrix in the other order.
fn with_reordered(
    call: &mut Call,
    matrix: Matrix,
    launches: impl Fn(&mut Call, Matrix) -> Result<()>,
) -> Result<()> {
    let (rows, columns) = (matrix.stored_columns, matrix.stored_rows);
    let bytes = rows * columns * call.precision().element_bytes();
    with_scratch(call, bytes..=bytes, |call, buffer, _| {
        let copy = Matrix { transposed: !matrix.transposed, ..Matrix::dense(buffer, 0, rows, columns, rows) };
        copy_matrix(call, Scalar::ONE, matrix, copy)?;
        launches(call, copy)
    })
}
