//! NVIDIA's tensor cores from Ampere on, straight from the operands: any offset, leading dimension and structure.

use crate::device::Costs;
use crate::engines::engine::Engine;
use crate::engines::plan::{Pace, Plan, Region};
use crate::engines::shared::{nvidia, small_batches, stages};
use crate::engines::task::Task;
use crate::kernel::{Description, Kernel, Shape, Target, files};
use crate::model::Precision;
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

const LARGE_DESIGN: Design = Design {
    warps: [2, 2],
    warp_tile: [32, 32],
    stages: 3,
    registers: 128,
    share: 1.0,
    lone_slowdown: 1.2,
    ends: 4500.0,
};
const MEDIUM_DESIGN: Design =
    Design { warp_tile: [32, 16], stages: 4, share: 0.89, lone_slowdown: 1.12, ..LARGE_DESIGN };
const SMALL_DESIGN: Design =
    Design { warp_tile: [16, 16], registers: 96, share: 0.78, lone_slowdown: 1.22, ..MEDIUM_DESIGN };
/// A box of halves has 64 lines, so no tile is smaller than that.
const SMALL_HALF_DESIGN: Design =
    Design { warps: [2, 4], share: 0.6, lone_slowdown: 1.05, ends: 7400.0, ..MEDIUM_DESIGN };
/// One is multiplied while another is filled.
const LEAST_STAGES: usize = 2;
/// Of the architecture's rate for writing C. It also stands for the ends that other groups do not hide.
const WRITING_SHARE: f64 = 0.78;
/// What finding the diagonal, and mending, add to a group's ends.
const STRUCTURE_CYCLES: f64 = 12000.0;

/// Takes symmetric and triangular operands too.
static ANY: Kernel = Kernel::new("mma", |on| describe(on, &ANY));
static SMALL: Kernel = Kernel::new("mma_small", |on| describe(on, &SMALL));
static MEDIUM: Kernel = Kernel::new("mma_medium", |on| describe(on, &MEDIUM));
static LARGE: Kernel = Kernel::new("mma_large", |on| describe(on, &LARGE));
static BATCH: Kernel = Kernel::new("mma_batch", |on| {
    small_batches::describe_warps(on, on.precision == Precision::Half && has_cores(on))
});
static KERNELS: [&Kernel; 5] = [&ANY, &LARGE, &MEDIUM, &SMALL, &BATCH];
static FOR_BATCHES_OF_HALVES: [&Kernel; 4] = [&LARGE, &MEDIUM, &SMALL, &BATCH];

/// Those that gain enough to be worth a build.
fn for_plain_products(precision: Precision) -> &'static [&'static Kernel] {
    static IN_SINGLE: [&Kernel; 1] = [&MEDIUM];
    static IN_COMPLEX_SINGLE: [&Kernel; 2] = [&MEDIUM, &SMALL];
    static IN_OTHERS: [&Kernel; 3] = [&LARGE, &MEDIUM, &SMALL];
    match precision {
        Precision::Single => &IN_SINGLE,
        Precision::ComplexSingle => &IN_COMPLEX_SINGLE,
        Precision::Double | Precision::ComplexDouble | Precision::Half => &IN_OTHERS,
    }
}

fn design(kernel: &Kernel, precision: Precision) -> Design {
    use Precision::*;
    let [large, medium, small] = match precision {
        Half => [
            Design { warp_tile: [64, 64], registers: 255, lone_slowdown: 1.5, ends: 9000.0, ..LARGE_DESIGN },
            Design { share: 0.78, ends: 7300.0, ..LARGE_DESIGN },
            SMALL_HALF_DESIGN,
        ],
        // Real doubles take the most copying for each multiplication, which small tiles feel.
        Double => [
            LARGE_DESIGN,
            Design { warp_tile: [16, 32], share: 0.86, ..MEDIUM_DESIGN },
            Design { share: 0.72, ..SMALL_DESIGN },
        ],
        Single | ComplexSingle | ComplexDouble => {
            [Design { stages: 4, ..LARGE_DESIGN }, MEDIUM_DESIGN, SMALL_DESIGN]
        }
    };
    if *kernel == ANY {
        let share = if precision == ComplexDouble { 0.63 } else { 0.8 };
        let plain = if precision == Half { small } else { Design { share, ..MEDIUM_DESIGN } };
        Design { ends: plain.ends + STRUCTURE_CYCLES, ..plain }
    } else if *kernel == LARGE {
        large
    } else if *kernel == MEDIUM {
        medium
    } else {
        small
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
    let (width, depth) = (2, 128 / on.precision.element_bytes() * on.precision.parts());
    let stages = stages_on(on, kernel);
    let slices = match on.precision == Precision::Half {
        true => files!("gemm/nvidia/put_halves", "gemm/mma/halves"),
        false => files!("gemm/mma/doubles"),
    };
    let sources = [
        nvidia::WARP,
        nvidia::STINTS,
        files!("gemm/gpu/mend", "gemm/nvidia/shifted"),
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

/// So many times as long as a step of operands that are aligned to 32 bytes.
fn narrowing_of_halves(task: &Task, design: &Design, shape: Shape) -> f64 {
    let off_bounds = |elements| task.aligned_to(elements).iter().filter(|&&is_aligned| !is_aligned).count();
    // As `HAS_PAIRS` in `mma/fetch.cl`. Only whole steps are copied so, and the others pass through registers.
    let has_pairs = task.is_plain() && shape.tile_columns() == shape.depth && task.depth() >= 2 * shape.depth;
    let splits_sectors = [task.a_lines, task.b_lines].map(|lines| f64::from(lines.step % 16 != 0));
    match off_bounds(8) {
        0 => 1.0 + 0.3 * (splits_sectors[0] + splits_sectors[1]),
        operands if has_pairs && off_bounds(2) == 0 => [1.7, 2.5][operands - 1],
        operands => [4.9, 6.8][operands - 1] * design.share,
    }
}

fn pace(call: &Call, task: &Task, design: Design, shape: Shape) -> Pace {
    let precision = call.precision();
    // Operands off the bounds of 16 bytes are copied in narrow pieces.
    let narrowing = match precision {
        Precision::Half => narrowing_of_halves(task, &design, shape),
        _ if task.aligned_to(16 / precision.element_bytes()) == [true; 2] => 1.0,
        _ => 1.45,
    };
    let access = if precision == Precision::Half { 8 } else { 2 / precision.parts() };
    let ragged = if task.is_c_aligned_to(access) { 1.0 } else { 1.8 };
    // Where both operands outgrow the cache, it falls behind the kernels that read panels.
    let costs = &call.device().architecture.costs;
    let lesser_bytes = task.rows().min(task.columns()) * task.depth() * precision.element_bytes();
    let scattering = if lesser_bytes > costs.cache_bytes { 1.15 } else { 1.0 };
    let resident_groups = costs.registers / (design.registers * shape.group_size());
    Pace {
        lone_slowdown: design.lone_slowdown,
        ends: design.ends,
        write_rate: costs.write_rate * WRITING_SHARE / ragged,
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
        match [task.a_lines, task.b_lines].iter().all(nvidia::is_within_32_bits) {
            false => &[],
            true if task.is_plain() && task.is_batch() && call.precision() == Precision::Half => {
                &FOR_BATCHES_OF_HALVES
            }
            true if task.is_plain() => for_plain_products(call.precision()),
            true => &KERNELS[..1],
        }
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        if *kernel == BATCH {
            return small_batches::plan_warps(call, task, (kernel, shape));
        }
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
