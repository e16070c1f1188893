//! The CPU kernel that multiplies in vector registers, whoever packs for it.

use crate::engines::task::JOB;
use crate::kernel::choices::*;
use crate::kernel::{Description, Shape, Target, WIDE, files};

/// Strips of B that the direct engine packs at a time.
const MOST_SLAB_STRIPS: usize = 8;
/// Up to so many register tiles read a transposed B where it lies, if it spans at most so many bytes.
pub const FEW_TILES: usize = 4;
pub const CACHED_BYTES: usize = 3 << 20;

/// Without a `pack` kernel it packs as it goes.
pub fn describe(on: Target, pack: Option<&'static str>) -> Description {
    const TILES: &[usize] = &[1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96];
    // Sums take three quarters of the registers.
    let vectors = if on.has_many_registers() { 4 } else { 2 };
    // Of a block: the bytes down a column, and the terms of a step. The direct engine has its panels on the stack too,
    // and processors with narrow vectors tend to have small second caches.
    let bytes = if pack.is_some() && on.vectors_in(64) == 1 { 1024 } else { 512 };
    let depth = if pack.is_some() && !on.precision.is_double() { 384 } else { 256 };
    let sources = [
        WIDE,
        JOB,
        files!("common/rota", "common/transpose"),
        files!("gemm/cpu/registers", "gemm/cpu/panels", "gemm/cpu/structure"),
        pack.unwrap_or(""),
        files!(
            "gemm/cpu/reach",
            "gemm/cpu/operands",
            "gemm/cpu/put_sums",
            "gemm/cpu/mend",
            "gemm/cpu/strip",
            "gemm/cpu/multiply"
        ),
    ];
    Description {
        options: vec![
            ("PACKED", pack.is_some().into()),
            ("ONE_ADDRESS_SPACE", on.device.has_one_address_space.into()),
            ("MOST_SLAB_STRIPS", MOST_SLAB_STRIPS),
            ("FEW_TILES", FEW_TILES),
            ("CACHED_BYTES", CACHED_BYTES),
        ],
        shape: [on.vectors_in(bytes) / vectors, 64 * on.precision.parts(), vectors, 6, depth, on.width()],
        choices: [TILES, TILES, &[1, 2, 3, 4, 5, 6], &[2, 4, 5, 6, 8, 12, 14], DEPTHS, FEW],
        memory: if pack.is_some() {
            waiting_sums
        } else {
            |shape, parts| waiting_sums(shape, parts) + own_panels(shape)
        },
        ..Description::new(on, c"multiply", &sources)
    }
}

fn waiting_sums(shape: Shape, parts: usize) -> usize {
    shape.tile_rows() * shape.tile_columns() / parts
}

fn own_panels(shape: Shape) -> usize {
    let slab_columns = shape.group_columns.min(MOST_SLAB_STRIPS) * shape.item_columns;
    shape.tile_rows() * shape.depth + slab_columns * (shape.depth + 2 * shape.width)
}
