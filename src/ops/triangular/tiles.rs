//! A GPU's substitution in tiles, which trsm and Cholesky's method share.

use std::ffi::CStr;

use super::DIVIDE;
use crate::cl::Mem;
use crate::error::Result;
use crate::kernel::{Description, Shape, Target, files};
use crate::ops::stacks::STACK;
use crate::runtime::{Call, Compiled};

/// The counters on a board beside those of the strips.
const BOARD_S_OWN_COUNTERS: usize = 2;

/// The rows of a tile, which are solved in order, and its columns.
pub fn tile_of(shape: Shape) -> [usize; 2] {
    [shape.group_rows * shape.item_rows, shape.tile_columns()]
}

/// With NVIDIA's copies from Ampere on, a step needs no registers on its way, which leaves them to larger tiles.
pub fn copies_ahead(on: Target) -> bool {
    on.device.ptx_level >= Some((8, 0))
}

/// The first four fields of the usual shape.
pub fn square(on: Target) -> [usize; 4] {
    if copies_ahead(on) { [16, 16, 4, 4] } else { [16, 16, 2, 2] }
}

/// Two steps with up to so many `reals` in each line, and their padding, divisors and flags.
fn held_reals(shape: Shape, parts: usize, reals: usize) -> usize {
    let [rows, columns] = tile_of(shape);
    2 * rows.min(shape.group_size()).min(reals / parts) * (rows + columns + 14) * parts + 16
}

/// A kernel that solves tiles. `before` is what `tile.cl` needs of its own sources, and `after` is the rest.
pub fn describe(
    on: Target,
    entry: &'static CStr,
    before: &[&'static str],
    after: &'static str,
) -> Description {
    let is_hopper = on.device.ptx_level == Some((9, 0));
    let shared = files!(
        "common/arrival",
        "common/phase",
        "level3/tiles/held",
        "level3/tiles/sums_mma",
        "level3/tiles/sums_fma",
        "level3/tiles/strip",
        "level3/tiles/board",
        "level3/tiles/slab"
    );
    let sources = [&[DIVIDE, STACK, shared], before, &[files!("level3/tiles/tile"), after]].concat();
    let corner = if copies_ahead(on) && !on.precision.is_double() { 8 } else { 4 };
    let (step, slab) = match copies_ahead(on) {
        // Hopper has more local memory than its driver admits to.
        true if is_hopper => ([32, 32, 16], 16),
        true => ([32, 16, 8], 16),
        false => ([16, 16, 8], 8),
    };
    let usual = Description {
        options: vec![
            ("GROUPS_COOPERATE", on.device.groups_can_cooperate.into()),
            ("NVIDIA_ATOMICS", (on.device.ptx_level >= Some((7, 0))).into()),
            ("COPIES_AHEAD", copies_ahead(on).into()),
            ("HAS_MMA", (is_hopper && on.precision.is_double() && on.device.may_use_tensor_cores).into()),
            ("LONGEST_STEP", on.by_size(step)),
            ("LONGEST_SLAB", slab / on.precision.parts()),
            ("LONGEST_CORNER", corner),
        ],
        memory: match on.precision.is_double() {
            false => |shape, parts| held_reals(shape, parts, 32),
            true => |shape, parts| held_reals(shape, parts, 16),
        },
        ..Description::new(on, entry, &sources).without_half(on)
    };
    // With real numbers, two groups fit a compute unit.
    usual.with_register_limit(if on.precision.is_complex() { 255 } else { 128 })
}

/// Runs `launches` with a board on which the groups of `program` share so many strips, if they can and one is to be had.
pub fn with_board(
    call: &mut Call,
    program: &Compiled,
    strips: usize,
    launches: impl FnOnce(&mut Call, Mem) -> Result<()>,
) -> Result<bool> {
    if program.is_plain || BOARD_S_OWN_COUNTERS + strips > call.counters() {
        return Ok(false);
    }
    call.with_workspace_if_free(1, |call, workspace| launches(call, workspace.counters))
}
