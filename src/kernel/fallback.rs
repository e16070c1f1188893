//! Smaller shapes, for a driver that cannot build or launch one within the limits that it reports.

use super::{Description, Shape, Target};

/// Enough to bring a group of 256 down to one work-item.
const MOST_FALLBACKS: usize = 4;

impl Description {
    /// The shape to try after `failed`. A tuned one gives way to ours.
    pub fn fallback(&self, failed: Shape, on: Target) -> Option<Shape> {
        let own = self.fitted(on, on.device.max_group_size);
        let shapes: Vec<_> = std::iter::successors(Some(own), |shape| self.simplified(*shape, on))
            .take(1 + MOST_FALLBACKS)
            .collect();
        let next = shapes.iter().position(|shape| *shape == failed).map_or(0, |index| index + 1);
        shapes.get(next).copied()
    }

    /// A quarter of the work-items, each with up to a quarter of the registers, as far as that is legal.
    fn simplified(&self, shape: Shape, on: Target) -> Option<Shape> {
        let steps: [&dyn Fn(Shape) -> Option<Shape>; 4] = [
            &self.shrunk,
            &self.shrunk,
            &|shape| Some(Shape { item_rows: shape.item_rows.div_ceil(2), ..shape }),
            &|shape| Some(Shape { item_columns: shape.item_columns.div_ceil(2), ..shape }),
        ];
        let take = |shape, step: &dyn Fn(Shape) -> Option<Shape>| {
            step(shape).filter(|next| self.check(*next, on).is_ok()).unwrap_or(shape)
        };
        Some(steps.into_iter().fold(shape, take)).filter(|simpler| *simpler != shape)
    }
}
