//! Shapes and costs for each kind of processor. An entry holds only what differs from its parent's: a
//! device falls back to its architecture, that to its vendor, and that to the default.

use crate::cl::Report;
use crate::model::{Precision, Style};

pub(super) const NVIDIA_ID: u32 = 0x10DE;
const AMD_ID: u32 = 0x1002;
pub(super) const INTEL_ID: u32 = 0x8086;
pub(super) const LLVMPIPE_NAME: &str = "llvmpipe";

const ANY: usize = usize::MAX;

/// The first that fits a device is its entry.
static ENTRIES: &[&Architecture] = &[
    &HOPPER, &A100, &B200, &AMPERE, &V100, &NVIDIA, &RDNA_3, &RDNA, &CDNA, &VEGA_20, &GCN, &XE_HPC, &XE,
    &LLVMPIPE, &ARM_CPU,
];

#[derive(Clone, Copy, Debug)]
pub struct Architecture {
    pub name: &'static str,
    fits: fn(&Report) -> bool,
    parent: Option<&'static Self>,
    /// For the GPU style: a kernel's name, the letters of precisions, and a shape in place of its own.
    shapes: &'static [(&'static str, &'static str, [usize; 6])],
    /// The most that each field may be in the shapes of the GPU style that `shapes` leaves out.
    pub shape_limits: [usize; 6],
    pub costs: Costs,
    /// How fast the slowest device of the kind may be, as a share of what the costs say.
    pub least_speed: f64,
    /// Zero leaves it to the width of the device's vectors.
    pub vector_registers: usize,
}

/// What ranks the ways of running a call on a GPU. Times are in cycles. Rates are for a cycle of one
/// compute unit, in bytes or in multiply-adds of reals.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub launch: f64,
    /// The host's time for a call, which hides as much of the device's.
    pub host: f64,
    /// What it adds to that if a call has workspace.
    pub workspace: f64,
    /// From a group's start to its first step, and from its last step to its end.
    pub group_ends: f64,
    /// The wait for memory in each step of a kernel that does not fetch far ahead.
    pub step_latency: f64,
    pub survey_rate: f64,
    pub pack_rate: f64,
    pub combine_rate: f64,
    pub write_rate: f64,
    /// Of the one group that adds up a tile's partial results.
    pub finish_rate: f64,
    /// Of the memory, for operands that are read once.
    pub stream_rate: f64,
    /// The same for a kernel that wastes most of what it fetches. It only bounds the length of a launch.
    pub scattered_rate: f64,
    /// Of single and of double precision, before the instructions that feed them.
    pub fma_rates: [f64; 2],
    /// Of the rate for doubles, as the estimate has the portable engine reach it in its shape here.
    pub share_of_doubles: f64,
    /// Of half, single and double precision, as the best kernel of each engine reaches them. Zero is for no cores.
    pub tensor_rates: [f64; 3],
    pub mma_rates: [f64; 3],
    /// Of bytes, as the residues engine reaches them with `wgmma`, with `mma.sync`, and with an instruction for dot products.
    pub byte_rates: [f64; 3],
    /// Of the memory, for that engine's other stages.
    pub memory_rate: f64,
    /// Of the whole device.
    pub cache_bytes: usize,
    /// Of four bytes each, in a compute unit.
    pub registers: usize,
    /// Groups for each compute unit that keep the memory busy through a matrix-vector product.
    pub streaming_groups: usize,
    /// Partial results that one group adds up in the time of a launch.
    pub partials_per_launch: usize,
    /// The side of the largest matrix that is read in less time than a second launch takes.
    pub one_launch_side: usize,
}

/// What `clblas tune` has measured, in billions of operations or of bytes in a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// Of the portable engine.
    pub floats: f64,
    pub doubles: f64,
    /// Of the residues engine's best tile.
    pub bytes: f64,
    /// Of a copy.
    pub memory: f64,
}

impl Rates {
    /// Of `memory`, as the residues engine's other stages reach it.
    pub const SHARE_OF_A_COPY: f64 = 0.75;
    /// The fields' names in tuning files.
    pub const FIELDS: [&str; 4] = ["floats", "doubles", "bytes", "memory"];

    pub fn from_values([floats, doubles, bytes, memory]: [f64; 4]) -> Self {
        Self { floats, doubles, bytes, memory }
    }

    pub fn values(self) -> [f64; 4] {
        [self.floats, self.doubles, self.bytes, self.memory]
    }
}

/// Fitted to the FMA engines on an H200, and scaled by a device's compute units.
const DEFAULT: Architecture = Architecture {
    name: "default",
    fits: |_| true,
    parent: None,
    shapes: &[],
    shape_limits: [ANY; 6],
    costs: Costs {
        launch: 13000.0,
        host: 0.0,
        workspace: 0.0,
        group_ends: 6000.0,
        step_latency: 500.0,
        survey_rate: 10.0,
        pack_rate: 8.5,
        combine_rate: 18.0,
        write_rate: 21.0,
        finish_rate: 18.0,
        stream_rate: f64::INFINITY,
        scattered_rate: 4.0,
        fma_rates: [188.0, 108.0],
        share_of_doubles: Costs::FMA_SHARE,
        tensor_rates: [0.0; 3],
        mma_rates: [0.0; 3],
        byte_rates: [0.0, 0.0, 210.0],
        memory_rate: 4.0,
        cache_bytes: 50 << 20,
        registers: 1 << 16,
        streaming_groups: 24,
        partials_per_launch: 8192,
        one_launch_side: 1100,
    },
    // The compute unit of a phone's GPU may have 8 lanes.
    least_speed: 1.0 / 16.0,
    vector_registers: 0,
};

/// All but the GPUs for computing, which have entries of their own, do doubles at 1/32 or 1/64 of their rate for floats.
const NVIDIA: Architecture = Architecture {
    // One warp solves a block.
    shapes: &[("trsv", "s", [32, 8, 1, 1, 8, 1])],
    costs: Costs { fma_rates: [188.0, 3.0], ..DEFAULT.costs },
    least_speed: 0.25,
    ..DEFAULT.child("NVIDIA", |report| report.vendor_id == NVIDIA_ID)
};

const V100: Architecture = Architecture {
    costs: Costs { fma_rates: [94.0, 54.0], ..NVIDIA.costs },
    ..NVIDIA.child("NVIDIA P100 or V100", |report| matches!(report.compute_capability, Some((6 | 7, 0))))
};

/// It stands for all later GPUs too. Like the A100's, its rates are Hopper's scaled to the cores, and never timed.
const AMPERE: Architecture = Architecture {
    costs: Costs { mma_rates: [200.0, 0.0, 0.0], byte_rates: [0.0, 700.0, 210.0], ..NVIDIA.costs },
    ..NVIDIA.child("NVIDIA Ampere or later", |report| report.compute_capability >= Some((8, 0)))
};

const B200: Architecture = Architecture {
    costs: Costs {
        fma_rates: DEFAULT.costs.fma_rates,
        byte_rates: [0.0, 2000.0, 210.0],
        memory_rate: 20.0,
        ..AMPERE.costs
    },
    ..AMPERE.child("NVIDIA B200", |report| report.compute_capability == Some((10, 0)))
};

const A100: Architecture = Architecture {
    costs: Costs {
        fma_rates: [94.0, 54.0],
        mma_rates: [500.0, 0.0, 59.0],
        byte_rates: [0.0, 1250.0, 210.0],
        memory_rate: 9.0,
        ..NVIDIA.costs
    },
    ..NVIDIA.child("NVIDIA A100", |report| report.compute_capability == Some((8, 0)))
};

/// Fitted to the times of every kernel and split on 400 calls, on an H100 and an H200.
const HOPPER: Architecture = Architecture {
    costs: Costs {
        launch: 8400.0,
        host: 12000.0,
        workspace: 800.0,
        group_ends: 4700.0,
        step_latency: 550.0,
        survey_rate: 11.0,
        pack_rate: 7.2,
        combine_rate: 17.3,
        write_rate: 14.0,
        finish_rate: 27.0,
        stream_rate: 14.0,
        fma_rates: [184.0, 102.0],
        tensor_rates: [2000.0, 265.0, 105.0],
        mma_rates: [680.0, 104.0, 92.0],
        byte_rates: [3900.0, 2200.0, 250.0],
        memory_rate: 12.5,
        ..NVIDIA.costs
    },
    ..NVIDIA.child("NVIDIA Hopper", |report| report.compute_capability == Some((9, 0)))
};

/// The shapes of AMD's and Intel's GPUs were chosen with their compilers, by `tests/offline_compilers.rs`, and have
/// never been timed. Their costs are the default's, with the rates scaled to the arithmetic units that they have.
const GCN: Architecture = Architecture {
    // Two waves on each SIMD take at most 128 registers, and 8 KB of local memory for each wave.
    shapes: &[
        ("direct", "sd", [16, 16, 1, 2, 8, 2]),
        ("direct_small", "dz", [8, 8, 1, 2, 16, 2]),
        ("direct_medium", "dz", [16, 8, 1, 4, 16, 2]),
        ("direct_large", "dz", [16, 16, 2, 4, 8, 2]),
        ("portable", "sch", [16, 16, 2, 4, 16, 4]),
        ("portable", "dz", [16, 16, 2, 4, 8, 2]),
    ],
    costs: Costs { fma_rates: [94.0, 6.0], share_of_doubles: 0.357, ..DEFAULT.costs },
    least_speed: 0.25,
    ..DEFAULT.child("AMD GCN", |report| report.is_gpu && report.vendor_id == AMD_ID)
};

/// The Radeon VII does doubles at 1/4 of the rate for floats, and the MI50 at 1/2. Slow doubles hide the instructions
/// that feed them, so here and on RDNA they count for more than that.
const VEGA_20: Architecture = Architecture {
    costs: Costs { fma_rates: [94.0, 47.0], ..GCN.costs },
    ..GCN.child("AMD Vega 20", |report| ["gfx906", "vega20"].iter().any(|chip| report.name.contains(chip)))
};

const CDNA: Architecture = Architecture {
    costs: Costs { fma_rates: [94.0, 54.0], memory_rate: 7.0, ..GCN.costs },
    ..GCN.child("AMD CDNA", |report| {
        ["gfx908", "gfx90a", "gfx94", "gfx95"].iter().any(|chip| report.name.contains(chip))
    })
};

/// ROCm names a chip `gfx1100`, and Mesa by its family or in the same way. A compute unit is a pair of AMD's own, and does
/// doubles at 1/16 of the rate for floats.
const RDNA: Architecture = Architecture {
    costs: Costs { fma_rates: [188.0, 16.0], byte_rates: [0.0, 0.0, 400.0], memory_rate: 6.0, ..GCN.costs },
    ..GCN.child("AMD RDNA", |report| {
        ["gfx10", "gfx11", "gfx12", "navi"].iter().any(|chip| report.name.contains(chip))
    })
};

/// From the third generation on, doubles have half that rate.
const RDNA_3: Architecture = Architecture {
    costs: Costs { fma_rates: [188.0, 8.0], ..RDNA.costs },
    ..RDNA.child("AMD RDNA 3 or later", |report| {
        ["gfx11", "gfx12", "navi3", "navi4"].iter().any(|chip| report.name.contains(chip))
    })
};

const XE: Architecture = Architecture {
    // A thread of 16 work-items has 64 registers of four bytes for each.
    shapes: &[
        ("direct_large", "sch", [16, 16, 1, 4, 8, 4]),
        ("portable", "sch", [16, 16, 1, 4, 16, 4]),
        ("residues_dots", "sdcz", [16, 16, 1, 4, 32, 4]),
        ("lu_small", "s", [128, 1, 1, 1, 16, 1]),
        ("lu_small", "d", [128, 1, 1, 1, 8, 1]),
        ("lu_small", "cz", [128, 1, 1, 1, 8, 2]),
    ],
    // The chips that have doubles at all do them at 1/4 of the rate for floats, or much less.
    costs: Costs { fma_rates: [94.0, 6.0], ..DEFAULT.costs },
    least_speed: 0.25,
    ..DEFAULT.child("Intel Xe", |report| report.is_gpu && report.vendor_id == INTEL_ID)
};

const XE_HPC: Architecture = Architecture {
    costs: Costs { fma_rates: [188.0, 188.0], byte_rates: [0.0, 0.0, 400.0], ..XE.costs },
    ..XE.child("Intel Xe for computing", |report| report.name.contains("GPU Max"))
};

/// It takes seconds to compile each few hundred accesses to memory, so these shapes unroll into little code.
const LLVMPIPE: Architecture = Architecture {
    shapes: &[
        ("direct", "sdczh", [8, 8, 1, 1, 8, 2]),
        ("direct_small", "sdczh", [8, 8, 1, 1, 8, 2]),
        ("direct_medium", "sdczh", [8, 8, 1, 1, 8, 2]),
        ("direct_large", "sdczh", [8, 8, 1, 1, 8, 2]),
        ("direct_tall", "sdczh", [8, 8, 1, 1, 8, 2]),
        ("direct_wide", "sdczh", [8, 8, 1, 1, 8, 2]),
        ("portable", "sdczh", [8, 8, 1, 2, 8, 2]),
        ("residues_dots", "sdczh", [16, 16, 1, 4, 32, 4]),
        ("matvec_thin", "sdh", [256, 1, 1, 1, 2, 1]),
        ("matvec_thin", "cz", [256, 1, 1, 1, 2, 2]),
        ("trsv", "sd", [8, 4, 1, 1, 2, 1]),
        ("trsv", "cz", [8, 4, 1, 1, 2, 2]),
        ("trsm", "sd", [4, 8, 1, 1, 64, 1]),
        ("trsm", "cz", [4, 8, 1, 1, 64, 2]),
        ("cholesky_tiles", "sdcz", [8, 8, 1, 1, 1, 2]),
        ("lu_small", "sdcz", [128, 1, 1, 1, 8, 2]),
    ],
    shape_limits: [ANY, ANY, 1, 2, ANY, 2],
    ..DEFAULT.child("llvmpipe", |report| report.name.starts_with(LLVMPIPE_NAME))
};

const ARM_CPU: Architecture =
    Architecture { vector_registers: 32, ..DEFAULT.child("ARM CPU", |report| report.is_arm_cpu) };

/// Whether it is one of AMD's chips that have `v_dot4_u32_u8`.
pub(super) fn has_amd_s_dots(report: &Report) -> bool {
    let chips =
        ["gfx906", "gfx908", "gfx90a", "gfx94", "gfx95", "gfx1011", "gfx1012", "gfx103", "gfx11", "gfx12"];
    report.vendor_id == AMD_ID && chips.iter().any(|chip| report.name.contains(chip))
}

impl Costs {
    /// Of `fma_rates`, as the portable engine reaches them.
    pub const FMA_SHARE: f64 = 0.526;

    /// The rate for floats stays, and so sets the length of a cycle.
    pub fn with_measured(self, rates: Rates) -> Self {
        let per_cycle = |operations: f64| self.fma_rates[0] * Self::FMA_SHARE * operations / rates.floats;
        let best = self.byte_rates.into_iter().fold(0.0, f64::max);
        Self {
            fma_rates: [self.fma_rates[0], per_cycle(rates.doubles) / self.share_of_doubles],
            byte_rates: self.byte_rates.map(|rate| rate / best * per_cycle(rates.bytes)),
            // A multiply-add is two operations.
            memory_rate: per_cycle(2.0 * rates.memory * Rates::SHARE_OF_A_COPY),
            ..self
        }
    }

    /// One of the rates for half, single and double precision.
    pub fn rate_for(rates: [f64; 3], precision: Precision) -> f64 {
        rates[if precision == Precision::Half { 0 } else { 1 + usize::from(precision.is_double()) }]
    }
}

impl Architecture {
    const fn child(&'static self, name: &'static str, fits: fn(&Report) -> bool) -> Self {
        Self { name, fits, parent: Some(self), shapes: &[], ..*self }
    }

    pub(super) fn of(report: &Report) -> &'static Self {
        let fits = |entry: &&'static Self| entry.lineage().all(|entry| (entry.fits)(report));
        ENTRIES.iter().copied().find(fits).unwrap_or(&DEFAULT)
    }

    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |entry| entry.parent)
    }

    pub fn shape(&self, kernel: &str, style: Style, precision: Precision) -> Option<[usize; 6]> {
        let mut rows = self.lineage().flat_map(|entry| entry.shapes).filter(|_| style == Style::Gpu);
        rows.find(|(name, letters, _)| *name == kernel && letters.contains(precision.letter()))
            .map(|row| row.2)
    }
}
