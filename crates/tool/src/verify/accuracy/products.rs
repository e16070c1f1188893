//! The products that the suite tries. The deeper they are, the fewer entries the host can afford.

use num_complex::Complex64;

use crate::call::{Call, Data, Order};

/// These get their errors printed for each depth.
pub const MEASURED: [Data; 4] = [Data::Uniform, Data::Positive, Data::Wide, Data::Cancelling];
/// These have to come out exactly.
pub const EXACT: [Data; 5] =
    [Data::Identity, Data::LargeIntegers, Data::SparseIntegers, Data::PeakedIntegers, Data::DenseIntegers];

/// How much a device is given.
pub struct Extent {
    /// The side of C, and k.
    depths: &'static [(usize, usize)],
    /// One for each seed of a pattern.
    pub pattern_sizes: &'static [[usize; 3]],
    pub order: usize,
    /// A product in reals, and a workspace in which it is cut through its rows and not through its depth. The first
    /// is for the scaled engine, and the second for the residues engine, whose long side is in floats.
    pub cramped: [([usize; 3], usize); 2],
}

pub const FOR_A_SIMULATOR: Extent = Extent { depths: &[(8, 32)], pattern_sizes: &[], order: 12, ..FOR_A_CPU };

pub const FOR_A_CPU: Extent = Extent {
    depths: &[(64, 32), (32, 1024), (6, 70_000)],
    pattern_sizes: &[[40, 24, 400], [24, 40, 400], [40, 40, 40], [16, 12, 2100]],
    order: 100,
    cramped: [([800, 40, 256], 1 << 20), ([7200, 40, 128], 20 << 20)],
};

/// Most sides are more than a tile's.
pub const FOR_A_GPU: Extent = Extent {
    depths: &[(128, 32), (64, 1024), (24, 32_768), (8, 1_000_000)],
    pattern_sizes: &[
        [131, 70, 400],
        [70, 131, 400],
        [131, 70, 777],
        [70, 131, 777],
        [131, 40, 1500],
        [40, 131, 1500],
        [48, 48, 4099],
        [48, 48, 4099],
        [400, 200, 40],
        [200, 400, 64],
    ],
    order: 200,
    cramped: [([6000, 300, 512], 32 << 20), ([12_000, 300, 256], 128 << 20)],
};

pub fn product(gemm: &Call, data: Data, sizes: [usize; 3]) -> Call {
    Call { data, beta: Complex64::ZERO, ..gemm.clone().with_sizes(&sizes) }
}

/// The products of one pattern, with a seed for each of the sizes.
pub fn probes(gemm: &Call, data: Data, sizes: &[[usize; 3]]) -> Vec<Call> {
    let probe = |(index, &sizes)| Call {
        seed: gemm.seed + index as u64,
        order: Order::ALL[index / 2 % 2],
        ..product(gemm, data, sizes)
    };
    sizes.iter().enumerate().map(probe).collect()
}

/// In the other order, an engine meets the data in its other operand.
pub fn in_both_orders(call: Call) -> impl Iterator<Item = Call> {
    Order::ALL.iter().map(move |&order| Call { order, ..call.clone() })
}

/// All whose results are finite. Those of one kind of data stand together.
pub fn ordinary(gemm: &Call, Extent { depths, pattern_sizes, order, .. }: &Extent) -> Vec<Call> {
    let at_depths = |data| depths.iter().map(move |&(n, k)| product(gemm, data, [n, n, k]));
    let mut calls: Vec<_> = MEASURED.into_iter().flat_map(at_depths).collect();
    let exact = [
        (Data::Identity, [order + 3, *order, *order]),
        (Data::LargeIntegers, [order + 3, *order, 8]),
        (Data::LargeIntegers, [order / 4, order / 4, 40 * order]),
    ];
    calls.extend(exact.into_iter().flat_map(|(data, sizes)| in_both_orders(product(gemm, data, sizes))));
    for &data in Data::PATTERNS.iter().chain(Data::ATTACKS) {
        calls.extend(probes(gemm, data, pattern_sizes));
        // A large term at the end of a long sum shows each rounding that cutting k adds.
        if data == Data::SparsePeaks {
            calls.extend(at_depths(data).map(|call| Call { seed: 0, ..call }));
        }
    }
    // There is a row for each place at which a block of k may end. Complex parts are summed apart, and have no promise.
    if !pattern_sizes.is_empty() && !gemm.precision().is_complex() {
        calls.extend(in_both_orders(product(gemm, Data::CancellingPeaks, [70, 24, 1100])));
    }
    calls
}
