use super::kernels;
use crate::cl::Report;
use crate::device::Capabilities;
use crate::kernel::{Description, Shape, Target};
use crate::model::{Precision, Style};

/// With SSE, NEON, AVX2 and AVX-512.
fn for_every_cpu(test: impl Fn(Target)) {
    for (vector_bytes, is_arm_cpu) in [(16, false), (16, true), (32, false), (64, false)] {
        let device =
            Capabilities::new(Report { vector_bytes, is_arm_cpu, max_group_size: 1, ..Report::default() });
        for precision in Precision::ALL {
            test(Target { style: Style::Cpu, precision, device: &device });
        }
    }
}

fn described(name: &str, on: Target) -> Description {
    kernels().iter().find(|kernel| kernel.name == name).unwrap().on(on)
}

#[test]
fn sums_take_three_quarters_of_the_registers() {
    for_every_cpu(|on| {
        let registers = if on.device.is_arm_cpu || on.device.vector_bytes == 64 { 32 } else { 16 };
        for (name, parts) in [("direct", 1), ("vector", 1), ("trsm", on.precision.parts())] {
            let shape = Shape::from_values(described(name, on).shape);
            assert_eq!(shape.width * on.precision.real_bytes(), on.device.vector_bytes, "{name}");
            assert_eq!(4 * shape.item_rows * shape.item_columns * parts, 3 * registers, "{name}");
        }
    });
}

/// Some systems give a thread 512 KB.
#[test]
fn shipped_shapes_need_at_most_400_kilobytes_of_stack() {
    for_every_cpu(|on| {
        for kernel in kernels() {
            let own = kernel.on(on);
            let reals = (own.memory)(Shape::from_values(own.shape), on.precision.parts());
            let bytes = reals * on.precision.real_bytes();
            assert!(!own.is_used || bytes <= 400 << 10, "{} needs {bytes} bytes", kernel.name);
        }
    });
}

#[test]
fn shapes_from_tuning_files_of_version_1_are_legal() {
    let products =
        [[1, 1, 1, 2, 16], [4, 16, 1, 12, 128], [1, 4, 6, 14, 256], [96, 1, 1, 5, 64], [2, 96, 2, 6, 64]];
    let solves = [[1, 1, 8, 1, 128], [1, 1, 4, 2, 64], [1, 1, 16, 4, 256], [1, 1, 1, 3, 16]];
    for_every_cpu(|on| {
        for (name, shapes) in
            [("direct", &products[..]), ("direct_wide", &products), ("vector", &products), ("trsm", &solves)]
        {
            for &[down, across, rows, columns, depth] in shapes {
                let shape = Shape::from_values([down, across, rows, columns, depth, on.width()]);
                assert_eq!(described(name, on).check(shape, on), Ok(()), "{name}: {shape}");
            }
        }
    });
}
