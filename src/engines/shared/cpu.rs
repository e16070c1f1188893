//! The CPU kernel that multiplies in vector registers, whoever packs for it.

use super::JOB;
use crate::kernel::choices::*;
use crate::kernel::{Description, Shape, Target, WIDE, files};

/// Strips of B that the direct engine packs at a time.
const MOST_SLAB_STRIPS: usize = 8;
/// Up to so many register tiles read a transposed B where it lies.
pub const FEW_TILES: usize = 4;

/// Without a `pack` kernel it packs as it goes.
pub fn describe(on: Target, pack: Option<&'static str>) -> Description {
    const TILES: &[usize] = &[1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96];
    // Sums take three quarters of the registers.
    let vectors = if on.has_many_registers() { 4 } else { 2 };
    // Of a block: the bytes down a column, the strips across, and the terms of a step.
    let (bytes, strips, depth) = match pack {
        None => (1024, 48, 256),
        // Processors with narrow vectors tend to have small second caches too.
        Some(_) => (
            if on.vectors_in(64) == 1 { 1024 } else { 512 },
            64,
            if on.precision.is_double() { 256 } else { 384 },
        ),
    };
    let sources = [
        WIDE,
        JOB,
        files!("common/transpose", "gemm/cpu/registers", "gemm/cpu/panels", "gemm/cpu/structure"),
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
        ],
        shape: [on.vectors_in(bytes) / vectors, strips * on.precision.parts(), vectors, 6, depth, on.width()],
        choices: [TILES, TILES, &[1, 2, 3, 4, 5, 6], &[2, 4, 5, 6, 8, 12, 14], DEPTHS, FEW],
        stint: "DEPTH",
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
    (shape.tile_rows() + shape.group_columns.min(MOST_SLAB_STRIPS) * shape.item_columns) * shape.stint
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cl::Report;
    use crate::device::Capabilities;
    use crate::model::{Precision, Style};

    fn for_every_cpu(test: impl Fn(Target)) {
        for (vector_bytes, is_arm_cpu) in [(16, false), (16, true), (32, false), (64, false)] {
            let device = Capabilities::new(Report {
                vector_bytes,
                is_arm_cpu,
                max_group_size: 1,
                ..Report::default()
            });
            for precision in Precision::ALL {
                test(Target { style: Style::Cpu, precision, device: &device });
            }
        }
    }

    #[test]
    fn a_tile_fills_the_registers_and_a_block_fits_the_stack() {
        for_every_cpu(|on| {
            let registers = if on.device.is_arm_cpu || on.device.vector_bytes == 64 { 32 } else { 16 };
            for kernel in [describe(on, None), describe(on, Some(""))] {
                let shape = Shape::from_values(kernel.shape);
                assert_eq!(shape.width * on.precision.real_bytes(), on.device.vector_bytes);
                assert_eq!(4 * shape.item_rows * shape.item_columns, 3 * registers);
                assert_eq!(kernel.check(shape, on), Ok(()));
            }
        });
    }

    /// Version 1 allowed what would fit the stack with both operands packed whole.
    #[test]
    fn shapes_from_tuning_files_of_version_1_are_legal() {
        for_every_cpu(|on| {
            for [down, across, vectors, reals, depth] in [
                [1, 1, 1, 2, 16],
                [4, 16, 1, 12, 128],
                [1, 4, 6, 14, 512],
                [96, 1, 1, 5, 64],
                [2, 96, 2, 6, 64],
            ] {
                let shape = Shape::from_values([down, across, vectors, reals, depth, on.width()]);
                let (rows, columns) = (shape.tile_rows(), shape.tile_columns());
                assert!((rows * columns + (rows + columns) * depth) * on.precision.real_bytes() <= 1 << 20);
                assert_eq!(describe(on, None).check(shape, on), Ok(()), "{shape}");
            }
        });
    }
}
