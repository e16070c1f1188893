//! The shapes that we ship. A row is
//! `[group_rows, group_columns, item_rows, item_columns, depth, width]`.

use super::{Kernel, Shape};
use crate::cl::DeviceInfo;
use crate::model::{Precision, Style};

/// The shape for a device without limits. `style` is the kernel's own.
pub fn shipped(kernel: Kernel, style: Style, precision: Precision, device: &DeviceInfo) -> Shape {
    Shape::from_values(match style {
        Style::Gpu => gpu(kernel, precision),
        Style::Cpu if device.is_gpu => frugal_cpu(kernel, precision, device),
        Style::Cpu => cpu(kernel, precision, device),
    })
}

/// Measured on Hopper GPUs. Groups stay within the 256 work-items that most GPUs allow.
fn gpu(kernel: Kernel, precision: Precision) -> [usize; 6] {
    use Kernel::*;
    let (element, sixteen_bytes) = (precision.parts(), 16 / precision.real_bytes());
    let by_size = |four, eight, sixteen| match precision.value_bytes() {
        4 => four,
        8 => eight,
        _ => sixteen,
    };
    let by_real = |single, double| if precision.is_double() { double } else { single };
    match kernel {
        Map | Rotm => [128, 1, 2, 1, 1, sixteen_bytes],
        Dot | Sum | Norm | Largest => [256, 1, 4, 1, 1, sixteen_bytes],
        Givens => [1, 1, 1, 1, 1, element],
        Combine => [256, 1, 1, 1, 1, element],
        Matvec => [32, 8, by_size(4, 2, 2), 4, 1, element],
        MatvecShort => [16, 16, 1, by_size(16, 8, 4), 1, element],
        MatvecTransposed | MatvecShortTransposed => [64, 4, by_size(4, 2, 2), 4, 1, element],
        MatvecSymmetric => [32, 8, by_size(2, 2, 1), by_size(16, 8, 8), 1, element],
        MatvecThin => [256, 1, 1, 1, 8, element],
        RankUpdate => [128, 2, 2, by_size(2, 1, 1), by_size(2, 4, 4), sixteen_bytes],
        RankUpdateShort => [16, 16, 2, by_size(2, 1, 1), 2, sixteen_bytes],
        Trsv => [by_size(64, 32, 32), by_size(4, 8, 8), 1, 1, by_size(8, 8, 4), element],
        Trsm => [16, 16, by_size(2, 2, 1), 2, 128, element],
        CopyMatrix => [32, 8, by_size(2, 1, 1), 1, 1, element],
        Kronecker => [256, 1, 2, 1, 16, element],
        Direct => [16, 16, 1, 2, 16, 2],
        DirectSmall => [8, 8, 1, 2, 32, 2],
        DirectMedium => by_real([8, 8, 1, 4, 16, 4], [8, 8, 2, 4, 16, 2]),
        DirectLarge => by_real([8, 16, 2, 4, 16, 4], [8, 16, 4, 4, 8, 2]),
        DirectTall => by_real([32, 4, 1, 4, 16, 4], [32, 4, 2, 4, 8, 2]),
        DirectWide => by_real([4, 32, 1, 4, 16, 4], [4, 32, 2, 4, 8, 2]),
        Portable | Vector => by_real([16, 8, 2, 8, 16, 4], [16, 8, 4, 8, 8, 2]),
        Tensor if precision == Precision::Half => [4, 64, 32, 2, 64, 2],
        Tensor => by_real([4, 64, 16, 2, 32, 2], [8, 32, 4, 4, 16, 4]),
        TensorSmall => by_real([4, 32, 16, 2, 32, 2], [16, 16, 2, 4, 16, 4]),
    }
}

/// Measured with AVX-512. Narrower vectors get the register tile that their number of registers allows.
fn cpu(kernel: Kernel, precision: Precision, device: &DeviceInfo) -> [usize; 6] {
    use Kernel::*;
    let vector_bytes = device.vector_bytes.clamp(16, 64).next_power_of_two();
    let (element, width) = (precision.parts(), vector_bytes / precision.real_bytes());
    let has_32_registers = vector_bytes == 64 || device.is_arm;
    let vectors = if has_32_registers { 4 } else { 2 };
    let vectors_in = |bytes: usize| bytes / vector_bytes;
    // Processors with narrow vectors tend to have small second caches too.
    let block_rows = vectors_in(if vector_bytes == 64 { 1024 } else { 512 }) / vectors;
    let depth = if precision.is_double() { 256 } else { 384 };
    match kernel {
        Map | Rotm => [1, 1, 4, 1, 512, width],
        Dot | Sum | Norm | Largest => [1, 1, 4, 1, 1, width],
        Givens => [1, 1, 1, 1, 1, element],
        Combine | MatvecThin => [1, 1, 4096, 1, 1, element],
        Matvec | MatvecShort => [1, 1, vectors_in(16 << 10), 8, 1, width],
        MatvecTransposed => [1, 1, vectors_in(32 << 10).min(1024), 8 / element, 32 * element, width],
        MatvecShortTransposed => [1, 1, vectors_in(1024), 1, 256, width],
        MatvecSymmetric => [1, 1, vectors_in(16 << 10), 8 / element, 16 * element, width],
        RankUpdate | RankUpdateShort => [1, 1, vectors_in(16 << 10), 1, 64, width],
        Trsv => [1, 1, 1, 1, 512, width],
        Trsm => [1, 1, 8 / element, vectors / 2, 128 / element, width],
        CopyMatrix => [1, 1, vectors_in(1024), 1, 128, width],
        Kronecker => [1, 1, vectors_in(16 << 10), 1, 16, width],
        DirectWide => [4, 16, 1, 12, 128, width],
        Vector => [block_rows, 64, vectors, 6, depth, width],
        _ => [block_rows, 32, vectors, 6, 128, width],
    }
}

/// A GPU reserves private memory for every work-item that it could run, so CPU kernels get little there.
fn frugal_cpu(kernel: Kernel, precision: Precision, device: &DeviceInfo) -> [usize; 6] {
    let [group_rows, group_columns, item_rows, item_columns, depth, width] = cpu(kernel, precision, device);
    [group_rows.min(2), group_columns.min(2), item_rows.min(16), item_columns, depth.min(16), width]
}
