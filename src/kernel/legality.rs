//! Which shapes a kernel can be built with, and what they ask of a device.

use super::{Kernel, Shape, Stage, table};
use crate::cl::DeviceInfo;
use crate::model::{Engine, Precision, Style};

const WARP: usize = 32;
const PACK_GROUP_SIZE: usize = 256;
/// Private arrays lie on the stacks of a CPU driver's threads.
const MOST_STACK_BYTES: usize = 1 << 20;
const MOST_REGISTER_BYTES: usize = 512;

impl Kernel {
    /// The values worth trying for each field, in the order of [`Shape::FIELDS`]. A field with none
    /// has to keep its shipped value.
    pub fn choices(self, style: Style) -> [&'static [usize]; 6] {
        use Kernel::*;
        const FIXED: &[usize] = &[];
        const FEW: &[usize] = &[1, 2, 4, 8, 16];
        const SIDE: &[usize] = &[1, 2, 4, 8, 16, 32, 64, 128, 256];
        const LINE: &[usize] = &[1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024];
        const BLOCK: &[usize] = &[1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96];
        const DEPTH: &[usize] = &[16, 32, 64, 96, 128, 192, 256, 384, 512];
        match (self, self.style_in(style)) {
            (Givens | Combine | MatvecThin | Tensor | TensorSmall, _) => [FIXED; 6],
            (Map | Rotm, Style::Gpu) => [LINE, FIXED, FEW, FIXED, FEW, &[1, 2, 4]],
            (Map | Rotm, Style::Cpu) => [FIXED, FIXED, FEW, FIXED, LINE, FEW],
            (Dot | Sum | Norm | Largest, Style::Gpu) => [LINE, FIXED, FEW, FIXED, FIXED, &[1, 2, 4]],
            (Dot | Sum | Norm | Largest, Style::Cpu) => [FIXED, FIXED, FEW, FIXED, FIXED, FEW],
            (Matvec | MatvecShort | MatvecTransposed | MatvecSymmetric, Style::Gpu) => {
                [SIDE, SIDE, FEW, FEW, FIXED, FIXED]
            }
            (MatvecShortTransposed, _) => [FIXED, FIXED, SIDE, FIXED, LINE, FEW],
            (Matvec | MatvecShort, Style::Cpu) => [FIXED, FIXED, LINE, FEW, FIXED, FEW],
            (MatvecTransposed | MatvecSymmetric, Style::Cpu) => [FIXED, FIXED, LINE, FEW, SIDE, FEW],
            (RankUpdate | RankUpdateShort, Style::Gpu) => [SIDE, SIDE, FEW, FEW, FEW, &[1, 2, 4]],
            (RankUpdate | RankUpdateShort, Style::Cpu) => [FIXED, FIXED, LINE, FIXED, SIDE, FEW],
            (Trsv, Style::Gpu) => [SIDE, FEW, FIXED, FIXED, FEW, FIXED],
            (Trsv, Style::Cpu) => [FIXED, FIXED, FIXED, FIXED, LINE, FEW],
            (Trsm, Style::Gpu) => [SIDE, SIDE, FEW, FEW, DEPTH, FIXED],
            (Trsm, Style::Cpu) => [FIXED, FIXED, FEW, &[1, 2, 3, 4], DEPTH, FEW],
            (CopyMatrix, Style::Gpu) => [SIDE, SIDE, FEW, FIXED, FIXED, FIXED],
            (CopyMatrix, Style::Cpu) => [FIXED, FIXED, SIDE, FIXED, SIDE, FEW],
            (Kronecker, Style::Gpu) => [LINE, FIXED, FEW, FIXED, SIDE, FIXED],
            (Kronecker, Style::Cpu) => [FIXED, FIXED, LINE, FIXED, SIDE, FEW],
            (_, Style::Gpu) => [SIDE, SIDE, FEW, FEW, &[8, 16, 32, 64], &[1, 2, 4]],
            (_, Style::Cpu) => [BLOCK, BLOCK, &[1, 2, 3, 4, 5, 6], &[2, 4, 5, 6, 8, 12, 14], DEPTH, FEW],
        }
    }

    /// Says why a shape cannot be used, if it cannot.
    pub fn check(
        self,
        shape: Shape,
        style: Style,
        precision: Precision,
        device: &DeviceInfo,
    ) -> Result<(), String> {
        let style = self.style_in(style);
        let shipped = table::shipped(self, style, precision, device).values();
        for (index, (value, choices)) in shape.values().into_iter().zip(self.choices(style)).enumerate() {
            let field = Shape::FIELDS[index];
            match choices {
                _ if value == shipped[index] || choices.contains(&value) => {}
                // A small device may need a smaller group than the one that we ship.
                [] if index == 0
                    && value < shipped[0]
                    && value.is_power_of_two()
                    && self.engine().is_none() => {}
                [] => return Err(format!("{field} must be {}", shipped[index])),
                _ => return Err(format!("{field} must be one of {choices:?}")),
            }
        }
        match self.broken_rule(shape, style, precision) {
            Some(rule) => Err(rule.to_owned()),
            None => {
                self.broken_limit(shape, style, precision, device.max_group_size, device).map_or(Ok(()), Err)
            }
        }
    }

    fn broken_rule(self, shape: Shape, style: Style, precision: Precision) -> Option<&'static str> {
        use Kernel::*;
        let on_gpu = style == Style::Gpu;
        let held_bytes = shape.item_rows * shape.item_columns * shape.width * precision.real_bytes();
        let rules = [
            (shape.width < precision.parts(), "width must hold a whole element"),
            (
                on_gpu && held_bytes > MOST_REGISTER_BYTES,
                "a work-item would hold more than its registers can",
            ),
            (
                !on_gpu && self.stack_bytes(shape, precision) > MOST_STACK_BYTES,
                "its blocks would need over 1 MiB of stack",
            ),
            (
                self == Trsv && on_gpu && shape.group_columns.max(shape.depth) > shape.group_rows,
                "group_rows must be at least group_columns and depth",
            ),
            (
                self == Trsm && on_gpu && shape.group_rows * shape.item_rows > 64,
                "group_rows * item_rows must be at most 64",
            ),
            (
                self == Trsm && !on_gpu && !shape.depth.is_multiple_of(shape.item_rows),
                "depth must be a multiple of item_rows",
            ),
            (
                self == CopyMatrix && shape.group_columns > shape.group_rows * shape.item_rows,
                "group_columns must be at most group_rows * item_rows",
            ),
            (
                self == Portable && shape.tile_rows().min(shape.tile_columns()) < 8,
                "a tile must be at least 8 by 8",
            ),
        ];
        rules.into_iter().find(|(broken, _)| *broken).map(|(_, rule)| rule)
    }

    fn broken_limit(
        self,
        shape: Shape,
        style: Style,
        precision: Precision,
        most_items: usize,
        device: &DeviceInfo,
    ) -> Option<String> {
        let (items, bytes) = (
            self.group_size(Stage::Main, shape, style, precision),
            self.local_bytes(shape, style, precision),
        );
        if items > most_items {
            Some(format!("a group of {items} work-items is over the limit of {most_items}"))
        } else if bytes > device.local_bytes {
            Some(format!("{bytes} bytes of local memory are over the limit of {}", device.local_bytes))
        } else {
            None
        }
    }

    /// Shrinks a shape until its groups have at most `most_items` and fit in local memory.
    pub(super) fn shrunk(
        self,
        mut shape: Shape,
        style: Style,
        precision: Precision,
        most_items: usize,
        device: &DeviceInfo,
    ) -> Shape {
        while self.engine() != Some(Engine::Tensor)
            && self.broken_limit(shape, style, precision, most_items, device).is_some()
        {
            match shape {
                Shape { group_rows: 1, group_columns: 1, item_rows: 2.., .. }
                    if self == Kernel::CopyMatrix =>
                {
                    shape.item_rows /= 2
                }
                Shape { group_rows: 1, group_columns: 1, depth: 16.., .. } => shape.depth /= 2,
                Shape { group_rows: 1, group_columns: 1, .. } => break,
                _ if shape.group_rows > shape.group_columns => shape.group_rows /= 2,
                _ => shape.group_columns /= 2,
            }
            if self == Kernel::Trsv {
                shape.depth = shape.depth.min(shape.group_rows);
            }
        }
        shape
    }

    /// Work-items in a group. `style` is the kernel's own.
    pub fn group_size(self, stage: Stage, shape: Shape, style: Style, precision: Precision) -> usize {
        let is_tensor = self.engine() == Some(Engine::Tensor);
        match (style, stage) {
            (Style::Cpu, _) => 1,
            (_, Stage::Pack) if is_tensor => PACK_GROUP_SIZE,
            (_, Stage::Main) if is_tensor && !precision.is_double() => shape.group_size() + WARP,
            _ => shape.group_size(),
        }
    }

    /// An upper bound. The tensor engines take more than their device admits to, and so count as none.
    fn local_bytes(self, shape: Shape, style: Style, precision: Precision) -> usize {
        use Kernel::*;
        let (rows, columns) = (shape.group_rows * shape.item_rows, shape.tile_columns());
        let values = match (self, style) {
            (_, Style::Cpu) | (Tensor | TensorSmall, _) => 0,
            (Dot | Sum | Norm | Largest | Combine | MatvecThin, _) => 3 * shape.group_size(),
            (CopyMatrix, _) => rows * rows,
            (Matvec | MatvecShort, _) => rows * shape.group_columns,
            (MatvecTransposed | MatvecSymmetric, _) => {
                (rows * shape.group_columns).max(columns * (shape.group_rows + 1))
            }
            (Trsv, _) => rows * (2 * rows + 7),
            (Trsm, _) => rows * (rows + columns + 6),
            _ if self.engine().is_some() => {
                let padding = if self.is_packed() { 0 } else { 2 * shape.width };
                2 * shape.depth * (shape.tile_rows() + columns + padding) / precision.parts()
            }
            _ => 0,
        };
        values * precision.value_bytes()
    }

    fn stack_bytes(self, shape: Shape, precision: Precision) -> usize {
        let (rows, columns) = (shape.tile_rows(), shape.tile_columns());
        let reals = match self {
            Kernel::Vector => rows * columns,
            Kernel::CopyMatrix => (rows + shape.width) * shape.depth,
            Kernel::Trsm => shape.depth * (shape.depth * precision.parts() / 2 + columns * shape.width),
            _ if self.engine().is_some() => rows * columns + (rows + columns) * shape.depth,
            _ => 2 * rows + columns * shape.depth * precision.parts(),
        };
        reals * precision.real_bytes()
    }
}
