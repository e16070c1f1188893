//! The kernels that factor and expand one tile in each group.

use crate::kernel::choices::*;
use crate::kernel::{Description, Kernel, Shape, Target, WIDE, files};
use crate::model::Style;
use crate::ops::solvers::{NUMBERS, REFLECTOR};
use crate::ops::stacks::STACK;

const TILES: &str = files!("solvers/qr/tile");

/// In the GPU style a work-item holds 256 bytes, or half as many where NVIDIA's compiler would spill.
pub static TILE: Kernel = Kernel::new("qr_tile", |on| match on.device.ptx_level {
    Some(_) => describe(on, [[8, 32, 32], [8, 32, 32], [16, 16, 8]]),
    None => describe(on, [[8, 32, 64], [8, 32, 32], [16, 16, 16]]),
});

/// For a batch of small matrices on a GPU, of which a compute unit can then take more at a time.
pub static SMALL_TILE: Kernel = Kernel::new("qr_small_tile", |on| {
    let usual = describe(on, [[2, 32, 32], [2, 32, 32], [4, 32, 16]]);
    Description { is_used: usual.is_used && on.is_gpu_style(), ..usual }
});

/// The most rows and columns of a tile.
pub fn extent(style: Style, shape: Shape) -> [usize; 2] {
    [shape.group_rows * shape.depth, if style == Style::Cpu { shape.depth } else { shape.group_columns }]
}

/// `gpu_shapes` are a group's rows and columns and the depth, for values of 4, 8 and 16 bytes.
fn describe(on: Target, gpu_shapes: [[usize; 3]; 3]) -> Description {
    let [rows, columns, depth] =
        std::array::from_fn(|field| on.by_size(gpu_shapes.map(|shape| shape[field])));
    match on.style {
        Style::Cpu => Description {
            shape: [on.by_size([32, 16, 16]), 1, 1, 1, 32, on.width()],
            choices: [&[2, 4, 8, 16, 32, 64], FIXED, FIXED, FIXED, &[16, 32, 64], FEW],
            memory: |shape, parts| (shape.group_rows * shape.depth * parts + shape.width) * (shape.depth + 4),
            shrunk: |shape| {
                (shape.group_rows > 2).then_some(Shape { group_rows: shape.group_rows / 2, ..shape })
            },
            ..Description::new(
                on,
                c"factor",
                &[WIDE, STACK, NUMBERS, REFLECTOR, TILES, files!("solvers/qr/tile_cpu")],
            )
        },
        Style::Gpu => Description {
            shape: [rows, columns, 1, 1, depth, on.precision.parts()],
            choices: [SIDE, &[1, 2, 4, 8, 16, 32], FIXED, FIXED, &[4, 8, 16, 32, 64], FIXED],
            rule: Some((
                |shape| shape.group_rows * shape.depth >= 2 * shape.group_columns,
                "group_rows * depth must be at least twice group_columns",
            )),
            memory: |shape, parts| {
                let values =
                    shape.group_rows * (2 * shape.depth + 10) + shape.group_size() + shape.group_columns;
                (values + 6) * parts
            },
            ..Description::new(
                on,
                c"factor",
                &[STACK, NUMBERS, REFLECTOR, TILES, files!("solvers/qr/tile_gpu")],
            )
        }
        .with_register_limit(128),
    }
    .without_half(on)
    .with_entries(&[c"expand"])
}
