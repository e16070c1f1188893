//! A launch's groups, and how many of them may go to the device at one time.

use crate::kernel::Target;

/// Kernels count groups in 32 bits, and ROCm counts work-items so.
pub const MOST_IN_A_GRID: usize = u32::MAX as usize;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub groups: usize,
    load: Load,
}

/// What all groups together have to do.
#[derive(Clone, Copy, Debug)]
enum Load {
    Elements(usize),
    Products(f64),
    Cycles(f64),
}

impl Grid {
    /// Groups that read and write so many elements in all.
    pub fn moving(groups: usize, elements: usize) -> Self {
        Self { groups, load: Load::Elements(elements) }
    }

    /// Groups that form so many products of elements, and have to fetch a factor for each.
    pub fn multiplying(groups: usize, products: f64) -> Self {
        Self { groups, load: Load::Products(products) }
    }

    /// Groups that would keep one compute unit busy for so long.
    pub fn taking(groups: usize, cycles: f64) -> Self {
        Self { groups, load: Load::Cycles(cycles) }
    }

    /// Groups that wait for each other, or that have next to nothing to do.
    pub fn in_one_piece(groups: usize) -> Self {
        Self::taking(groups, 0.0)
    }

    /// How much of the longest launch that the device may get it would fill.
    pub fn length(self, Target { device, precision, .. }: Target) -> f64 {
        const SHARE_OF_FULL_RATE: f64 = 1.0 / 16.0;
        let (Some(longest), costs) = (device.longest_launch, &device.architecture.costs) else { return 0.0 };
        let cycles = match self.load {
            Load::Elements(count) => count as f64 * precision.element_bytes() as f64 / costs.scattered_rate,
            Load::Products(count) => {
                let rate = costs.fma_rates[usize::from(precision.is_double())] * SHARE_OF_FULL_RATE;
                count * precision.parts().pow(2) as f64 / rate
            }
            Load::Cycles(cycles) => cycles,
        };
        cycles / (longest * device.compute_units as f64)
    }

    /// The most groups for one launch. Each compute unit gets as many as the others, and at least one.
    pub(super) fn largest_part(self, on: Target, group_size: usize) -> usize {
        let (length, units) = (self.length(on), on.device.compute_units);
        let in_time =
            if length <= 1.0 { self.groups } else { (self.groups as f64 / length) as usize / units * units };
        in_time.max(units).min(MOST_IN_A_GRID / group_size)
    }
}
