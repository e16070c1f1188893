//! The CPU kernel that multiplies in vector registers, whoever packs for it.

use super::JOB;
use super::estimate::Pace;
use super::plan::Plan;
use super::task::Task;
use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Shape, Target, WIDE, files};
use crate::model::Matrix;
use crate::runtime::Call;

/// Without a `pack` kernel it packs as it goes. A tile has `columns` register tiles across.
pub fn describe(on: Target, pack: Option<&'static str>, columns: usize, depth: usize) -> Description {
    const TILES: &[usize] = &[1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96];
    let vectors = if on.has_many_registers() { 4 } else { 2 };
    // Processors with narrow vectors tend to have small second caches too.
    let rows = on.vectors_in(if on.vectors_in(64) == 1 { 1024 } else { 512 }) / vectors;
    let panels = files!("common/transpose", "gemm/cpu/panels");
    let sources = [
        WIDE,
        JOB,
        panels,
        pack.unwrap_or(""),
        files!("gemm/cpu/put_sums", "gemm/cpu/mend", "gemm/cpu/multiply"),
    ];
    Description {
        options: vec![("PACKED", pack.is_some().into())],
        shape: [rows, columns, vectors, 6, depth, on.width()],
        choices: [TILES, TILES, &[1, 2, 3, 4, 5, 6], &[2, 4, 5, 6, 8, 12, 14], DEPTHS, FEW],
        stint: "DEPTH",
        ..Description::new(on, c"multiply", &sources)
    }
}

pub fn plan(call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Plan {
    let pace = Pace::steady(call, f64::INFINITY, 1);
    Plan::new(call, task, kernel, shape, pace).with_tile(task, even_tile(call, task, shape))
}

/// No model: a lower `rank` wins, and then any split that gives an idle core work.
pub fn cycles(plan: &Plan, rank: u8) -> f64 {
    1e12 * (f64::from(rank) + 1.0 / (1.0 + plan.splits as f64))
}

/// A CPU kernel takes any tile up to its shape's. Equal tiles, in a number that the cores share
/// evenly, keep them all busy to the end.
fn even_tile(call: &Call, task: &Task, shape: Shape) -> (usize, usize) {
    const LEAST_WORK_PER_TILE: usize = 1 << 19;
    let (cores, parts) = (call.device().compute_units, call.precision().parts());
    let (row_unit, column_unit) = (shape.item_rows * shape.width / parts, shape.item_columns);
    let (row_units, column_units) = (task.rows().div_ceil(row_unit), task.columns().div_ceil(column_unit));
    let (mut down, mut across) =
        (row_units.div_ceil(shape.group_rows), column_units.div_ceil(shape.group_columns));

    let work = (task.rows() * task.columns()).saturating_mul(task.depth() * task.count * parts * parts);
    let may_cut = |lines: &Matrix| !task.in_place || lines.is_general();
    loop {
        let tiles = down * across * task.count;
        if tiles.is_multiple_of(cores) || tiles >= 8 * cores || work / (tiles + 1) < LEAST_WORK_PER_TILE {
            break;
        }
        let (rows_can, columns_can) =
            (down < row_units && may_cut(&task.a_lines), across < column_units && may_cut(&task.b_lines));
        match (rows_can, columns_can) {
            (false, false) => break,
            (true, _) if !columns_can || task.rows() / down > task.columns() / across => down += 1,
            _ => across += 1,
        }
    }
    (row_units.div_ceil(down) * row_unit, column_units.div_ceil(across) * column_unit)
}
