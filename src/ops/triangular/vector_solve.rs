//! Solves against one vector, or a few.

use super::halves::Halves;
use crate::cl::Mem;
use crate::combine::scale_output;
use crate::error::Result;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Shape, WIDE, files};
use crate::model::{Matrix, Scalar, Style, Vector};
use crate::ops::{Product, gemm, matvec};
use crate::runtime::{Call, Grid, Workspace};

pub const DIVIDE: &str = files!("common/divide");

pub static TRSV: Kernel = Kernel::new("trsv", |on| match on.style {
    Style::Cpu => Description {
        shape: [1, 1, 1, 1, 512, on.width()],
        choices: [FIXED, FIXED, FIXED, FIXED, LINE, FEW],
        ..Description::new(on, c"trsv", &[WIDE, DIVIDE, files!("level2/trsv_cpu")]).without_half(on)
    },
    Style::Gpu => Description {
        options: vec![
            ("GROUPS_COOPERATE", on.device.groups_can_cooperate.into()),
            ("HAS_PTX", (on.device.ptx_level >= Some((7, 0))).into()),
        ],
        shape: [
            on.by_size([64, 32, 32]),
            on.by_size([4, 8, 8]),
            1,
            1,
            on.by_size([8, 8, 4]),
            on.precision.parts(),
        ],
        choices: [SIDE, FEW, FIXED, FIXED, FEW, FIXED],
        rule: Some((
            |shape| shape.group_rows >= shape.group_columns.max(shape.depth),
            "group_rows must be at least group_columns and depth",
        )),
        memory: |shape, parts| shape.group_rows * (2 * shape.group_rows + 9) * parts,
        shrunk: |shape| shape.halved().map(|half| Shape { depth: half.depth.min(half.group_rows), ..half }),
        ..Description::new(
            on,
            c"trsv",
            &[WIDE, DIVIDE, files!("level2/relay", "level2/substitute", "level2/trsv_gpu")],
        )
        .without_half(on)
    },
});

/// Rows are solved one after the other, so a launch cannot be cut into parts afterwards.
fn most_rows_in_a_launch(call: &Call, a: &Matrix) -> usize {
    /// Of all loops together, with nothing unrolled.
    const TURNS_PER_ROW: usize = 64;
    /// The wait for the row before.
    const CYCLES_PER_ROW: f64 = 300.0;
    let device = call.device();
    let waiting = Grid::taking(1, CYCLES_PER_ROW * device.compute_units as f64);
    let row = [waiting, Grid::moving(1, a.rows().min(a.bandwidth()))].map(|part| part.length(call.target()));
    let in_time = (1.0 / (row[0] + row[1])) as usize;
    device.loop_limit.map_or(1 << 16, |limit| limit / TURNS_PER_ROW).min(in_time)
}

fn groups_cooperate(call: &Call) -> bool {
    call.style() == Style::Gpu && call.device().groups_can_cooperate
}

/// The largest triangle that is best solved for each of so many columns apart, although each then reads all of it.
/// While their blocks are few, that takes no longer than the chain of blocks in one column does.
pub(super) fn most_rows_by_vectors(call: &Call, columns: usize) -> usize {
    const ROWS_FOR_A_UNIT: usize = 128;
    /// With more, tiles are faster.
    const MOST_COLUMNS: usize = 16;
    match (ROWS_FOR_A_UNIT * call.device().compute_units / columns).checked_ilog2() {
        _ if columns == 1 => usize::MAX,
        Some(power) if groups_cooperate(call) && columns <= MOST_COLUMNS => 1 << power,
        _ => 0,
    }
}

/// `x = inverse(a) * x`.
pub fn triangular_solve_vector(call: &mut Call, a: Matrix, x: Vector) -> Result<()> {
    solve_vectors(call, a, Matrix::from_row(x).transposed())
}

/// `b = inverse(a) * b`, for each column by itself.
pub(super) fn solve_vectors(call: &mut Call, a: Matrix, b: Matrix) -> Result<()> {
    const STRIPS_FOR_ONE_GROUP: usize = 4;
    let program = call.program(&TRSV)?;
    let for_one_group = match call.style() {
        Style::Cpu => program.shape.depth,
        Style::Gpu => (program.shape.group_rows * STRIPS_FOR_ONE_GROUP).max(64),
    };
    let (order, vectors, x) = (a.rows(), b.columns(), b.first_column());
    let spacing = if b.transposed { 1 } else { b.step as usize };
    // Its launches follow others, so it has to retry by itself.
    let launch = |call: &mut Call, board: Mem| {
        call.retrying(|call| {
            let program = call.program(&TRSV)?;
            let blocks = order.div_ceil(program.shape.group_rows) * vectors;
            let (groups, board) = match board.is_null() || program.is_plain {
                true => (vectors, Mem::NULL),
                false => (blocks.min(call.device().compute_units * if vectors > 1 { 4 } else { 2 }), board),
            };
            call.launch(program, Grid::in_one_piece(groups), &[&a, &x, &vectors, &spacing, &board])
        })
    };
    let is_brief = call.style() == Style::Cpu || order <= most_rows_in_a_launch(call, &a);

    if order > for_one_group && is_brief && groups_cooperate(call) && !program.is_plain {
        let places = 1 + order * vectors;
        let bytes = places * call.precision().value_bytes();
        let solved = call.with_workspace(bytes..=bytes, |call, Workspace { buffer: board, .. }| {
            scale_output(call, Scalar::ZERO, Matrix::dense(board, 0, places, 1, places))?;
            launch(call, board)
        })?;
        if solved {
            return Ok(());
        }
    }
    if order <= for_one_group || (a.bandwidth() <= for_one_group && is_brief) {
        return launch(call, Mem::NULL);
    }
    let halves = Halves::new(a, for_one_group);
    let (leading, trailing) = halves.cut(b);
    solve_vectors(call, halves.leading_triangle, leading)?;
    let (alpha, a, beta) = (Scalar::MINUS_ONE, halves.coupling, Scalar::ONE);
    match vectors {
        1 => matvec(call, alpha, a, leading.first_column(), beta, trailing.first_column())?,
        _ => gemm(call, Product { alpha, a, b: leading, beta, c: trailing })?,
    }
    solve_vectors(call, halves.trailing_triangle, trailing)
}
