//! NVIDIA's tensor cores from Ampere on, straight from the operands: any offset, leading dimension and structure.

use crate::device::Costs;
use crate::engines::engine::Engine;
use crate::engines::plan::{Pace, Plan, Region};
use crate::engines::shared::{nvidia, stages};
use crate::engines::task::Task;
use crate::kernel::{Description, Kernel, Shape, Target, files};
use crate::model::{Matrix, Precision};
use crate::runtime::Call;
use crate::settings::Settings;

/// A kernel's tile and ring, and the figures that were fitted to it.
struct Design {
    /// Down the tile and across it.
    warps: [usize; 2],
    /// The reals down, and the columns, of one warp.
    warp_tile: [usize; 2],
    stages: usize,
    registers: usize,
    /// Of the architecture's rate.
    share: f64,
    lone_slowdown: f64,
    ends: f64,
}

const MEDIUM_DESIGN: Design = Design {
    warps: [2, 2],
    warp_tile: [32, 16],
    stages: 4,
    registers: 128,
    share: 0.79,
    lone_slowdown: 1.34,
    ends: 8200.0,
};
const SMALL_DESIGN: Design = Design {
    warp_tile: [16, 16],
    registers: 96,
    share: 0.66,
    lone_slowdown: 1.54,
    ends: 7500.0,
    ..MEDIUM_DESIGN
};
const LARGE_DESIGN: Design = Design {
    warps: [4, 2],
    warp_tile: [32, 32],
    share: 1.0,
    lone_slowdown: 0.85,
    ends: 5000.0,
    ..MEDIUM_DESIGN
};
/// A box of halves has 64 lines, so no tile is smaller than that.
const SMALL_HALF_DESIGN: Design =
    Design { warps: [2, 4], share: 0.75, lone_slowdown: 0.9, ends: 7400.0, ..MEDIUM_DESIGN };
/// One is multiplied while another is filled.
const LEAST_STAGES: usize = 2;
/// What finding the diagonal, and mending, add to a group's ends.
const STRUCTURE_CYCLES: f64 = 12000.0;

fn medium_design(precision: Precision) -> Design {
    match precision {
        Precision::Half => Design {
            warp_tile: [32, 32],
            stages: 3,
            share: 0.73,
            lone_slowdown: 1.22,
            ends: 6000.0,
            ..MEDIUM_DESIGN
        },
        // A complex term takes half the reads for each multiplication.
        _ if precision.is_complex() => {
            Design { share: 0.86, lone_slowdown: 1.42, ends: 7000.0, ..MEDIUM_DESIGN }
        }
        _ => MEDIUM_DESIGN,
    }
}

/// Takes symmetric and triangular operands too.
static ANY: Kernel = Kernel::new("mma", |on| describe(on, &ANY));
static SMALL: Kernel = Kernel::new("mma_small", |on| describe(on, &SMALL));
static MEDIUM: Kernel = Kernel::new("mma_medium", |on| describe(on, &MEDIUM));
static LARGE: Kernel = Kernel::new("mma_large", |on| describe(on, &LARGE));
static KERNELS: [&Kernel; 4] = [&ANY, &LARGE, &MEDIUM, &SMALL];

/// Those that gain enough to be worth a build.
fn for_plain_products(precision: Precision) -> &'static [&'static Kernel] {
    match precision {
        Precision::Single => &KERNELS[2..3],
        Precision::ComplexSingle | Precision::ComplexDouble => &KERNELS[2..],
        Precision::Double | Precision::Half => &KERNELS[1..],
    }
}

fn design(kernel: &Kernel, precision: Precision) -> Design {
    let is_half = precision == Precision::Half;
    if *kernel == ANY {
        let plain = if is_half { SMALL_HALF_DESIGN } else { MEDIUM_DESIGN };
        Design { ends: plain.ends + STRUCTURE_CYCLES, ..plain }
    } else if *kernel == SMALL {
        if is_half { SMALL_HALF_DESIGN } else { SMALL_DESIGN }
    } else if *kernel == LARGE {
        Design { ends: if is_half { 7400.0 } else { LARGE_DESIGN.ends }, ..LARGE_DESIGN }
    } else {
        medium_design(precision)
    }
}

/// Only on Hopper have we seen a kernel get more local memory than the driver admits to.
fn stages_on(on: Target, kernel: &Kernel) -> usize {
    let Design { warps: [down, across], warp_tile: [rows, columns], stages, .. } =
        design(kernel, on.precision);
    let stage_bytes = 128 * (down * rows / on.precision.parts() + across * columns);
    if nvidia::is_hopper(on) { stages } else { stages.min(on.device.local_bytes / stage_bytes) }
}

fn describe(on: Target, kernel: &'static Kernel) -> Description {
    let Design { warps: [down, across], warp_tile: [rows, columns], registers, .. } =
        design(kernel, on.precision);
    let (width, depth) =
        (2 * on.precision.parts(), 128 / on.precision.element_bytes() * on.precision.parts());
    let stages = stages_on(on, kernel);
    let slices = match on.precision == Precision::Half {
        true => files!("gemm/nvidia/put_halves", "gemm/mma/halves"),
        false => files!("gemm/mma/doubles"),
    };
    let sources = [
        nvidia::WARP,
        files!("gemm/gpu/put_sums", "gemm/gpu/mend", "gemm/nvidia/finish", "gemm/nvidia/shifted"),
        files!("gemm/mma/instructions", "gemm/mma/boxes", "gemm/mma/operand", "gemm/mma/fetch"),
        slices,
        files!("gemm/mma/multiply"),
    ];
    let is_wanted = *kernel == ANY || for_plain_products(on.precision).contains(&kernel);
    let is_used = has_cores(on) && is_wanted && stages >= LEAST_STAGES;
    let shape = [4 * down, 8 * across, rows / 4 / width, columns / 8, depth, width];
    Description {
        options: vec![
            ("STAGES", stages),
            ("STRUCTURED", (*kernel == ANY).into()),
            ("ON_HOPPER", nvidia::is_hopper(on).into()),
        ],
        ..nvidia::describe(on, is_used, shape, &sources).with_register_limit(registers)
    }
}

fn best_rate(on: Target) -> f64 {
    Costs::rate_for(on.device.architecture.costs.mma_rates, on.precision)
}

fn has_cores(on: Target) -> bool {
    on.device.ptx_level.is_some() && best_rate(on) > 0.0
}

/// The kernel counts in 32 bits.
fn is_readable(lines: &Matrix) -> bool {
    lines.step < 1 << 22 && lines.rows().max(lines.columns()) < 1 << 26
}

fn pace(call: &Call, task: &Task, design: Design, shape: Shape) -> Pace {
    let precision = call.precision();
    // Operands off the bounds of 16 bytes are copied in narrow pieces, and halves through registers.
    let narrowing = match task.aligned_to(16 / precision.element_bytes()) {
        [true, true] => 1.0,
        _ if precision == Precision::Half => 2.5,
        _ => 1.4,
    };
    // Where both operands outgrow the cache, it falls behind the kernels that read panels.
    let costs = &call.device().architecture.costs;
    let lesser_bytes = task.rows().min(task.columns()) * task.depth() * precision.element_bytes();
    let scattering = if lesser_bytes > costs.cache_bytes { 1.15 } else { 1.0 };
    let resident_groups = costs.registers / (design.registers * shape.group_size());
    Pace {
        lone_slowdown: design.lone_slowdown,
        ends: design.ends,
        ..Pace::steady(
            call,
            best_rate(call.target()) * design.share / narrowing / scattering,
            resident_groups,
        )
    }
}

pub struct Mma;

impl Engine for Mma {
    fn name(&self) -> &'static str {
        "mma"
    }

    fn kernels(&self) -> &'static [&'static Kernel] {
        &KERNELS
    }

    fn obstacle(&self, on: Target, settings: &Settings) -> Option<&'static str> {
        let lack =
            "it needs an NVIDIA GPU of compute capability 8.0 or more, with tensor cores for the precision";
        nvidia::obstacle(settings, has_cores(on), lack)
    }

    fn candidates(&self, call: &Call, task: &Task) -> &'static [&'static Kernel] {
        match is_readable(&task.a_lines) && is_readable(&task.b_lines) {
            false => &[],
            true if task.is_plain() => for_plain_products(call.precision()),
            true => &KERNELS[..1],
        }
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        if stages_on(call.target(), kernel) < LEAST_STAGES {
            return None;
        }
        let mut plan = Plan::new(
            call,
            task,
            (kernel, shape),
            pace(call, task, design(kernel, call.precision()), shape),
            stages::FROM_OPERANDS,
        );
        (plan.needs_partial, plan.counters) = (!plan.is_safe_in_place(task), Some(call.counters()));
        plan.truncates = call.precision() == Precision::Half;
        (plan.bytes_of(Region::Partials) <= call.workspace_room()).then_some(plan)
    }
}
