//! A launch's groups, and how many of them may go to the device at one time.

use super::Call;

/// Kernels count groups in 32 bits, and ROCm counts work-items so.
pub const MOST_IN_A_GRID: usize = u32::MAX as usize;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub groups: usize,
    /// What all of them would take on one compute unit.
    pub cycles: f64,
}

impl Grid {
    /// For groups that wait for each other, or that have next to nothing to do.
    pub fn in_one_piece(groups: usize) -> Self {
        Self { groups, cycles: 0.0 }
    }
}

impl Call<'_> {
    /// Groups that read and write so many elements in all.
    pub fn moving(&self, groups: usize, elements: usize) -> Grid {
        let bytes = elements as f64 * self.precision().element_bytes() as f64;
        Grid { groups, cycles: bytes / self.device().architecture.costs.scattered_rate }
    }

    /// Groups that form so many products of elements, and have to fetch a factor for each.
    pub fn multiplying(&self, groups: usize, products: f64) -> Grid {
        const SHARE_OF_FULL_RATE: f64 = 1.0 / 16.0;
        let precision = self.precision();
        let rate = self.device().architecture.costs.fma_rates[usize::from(precision.is_double())];
        Grid { groups, cycles: products * precision.parts().pow(2) as f64 / (rate * SHARE_OF_FULL_RATE) }
    }

    /// How much of the longest launch that the device may get the whole grid would fill.
    pub(super) fn length_of(&self, grid: Grid) -> f64 {
        let device = self.device();
        device.longest_launch.map_or(0.0, |cycles| grid.cycles / (cycles * device.compute_units as f64))
    }

    /// The most groups for one launch. Each compute unit gets as many as the others, and at least one.
    pub(super) fn largest_part(&self, grid: Grid, group_size: usize) -> usize {
        let (length, units) = (self.length_of(grid), self.device().compute_units);
        let in_time =
            if length <= 1.0 { grid.groups } else { (grid.groups as f64 / length) as usize / units * units };
        in_time.max(units).min(MOST_IN_A_GRID / group_size)
    }
}
