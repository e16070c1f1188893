//! Double precision, straight from the operands, in a tile whose size is chosen for each call.

mod cost;
mod tiles;

use self::cost::Problem;
use self::tiles::{MOST_BLOCKS, ROOM_BYTES, TILES, Tile};
use crate::engines::plan::{Pace, Plan};
use crate::engines::shared::{nvidia, stages};
use crate::engines::task::Task;
use crate::kernel::{Description, Entry, Kernel, Shape, Target, files};
use crate::runtime::Call;

/// Takes symmetric and triangular operands.
pub static STRUCTURED: Kernel = Kernel::new("tensor_structured", |on| describe(on, true, true));
static KERNELS: [&Kernel; 2] = [&super::LARGE, &STRUCTURED];

/// Of real terms. A smaller product is quicker in the mma kernel, and weighing the tiles would only hold it up.
const LEAST_TERMS: usize = 1 << 26;
/// The kernel divides their numbers in floats.
const MOST_JOBS: usize = 1 << 20;

pub fn describe(on: Target, is_wanted: bool, is_structured: bool) -> Description {
    let sources = [
        nvidia::WARP,
        files!("gemm/hopper/wgmma", "gemm/gpu/put_sums", "gemm/gpu/mend"),
        files!("gemm/nvidia/copy", "gemm/mma/instructions", "gemm/mma/boxes", "gemm/mma/operand"),
        files!("gemm/mma/doubles", "gemm/hopper/doubles/instructions", "gemm/hopper/doubles/stint"),
        files!("gemm/hopper/doubles/handover", "gemm/hopper/doubles/fetchers", "gemm/hopper/doubles/movers"),
        files!(
            "gemm/hopper/doubles/steps",
            "gemm/hopper/doubles/multipliers",
            "gemm/hopper/doubles/multiply"
        ),
    ];
    let is_used = is_wanted && nvidia::is_hopper(on) && on.precision.is_double();
    // Of the shape, only the number of multipliers and the depth count.
    let usual = nvidia::describe(on, is_used, [8, 32, 4, 4, 16, 2], &sources).with_register_limit(128);
    Description {
        main: Entry { group_size: |shape| 2 * shape.group_size(), ..nvidia::with_wgmma(usual.main) },
        options: vec![
            ("ROOM_BYTES", ROOM_BYTES),
            ("MOST_BLOCKS", MOST_BLOCKS),
            ("STRUCTURED", is_structured.into()),
            // This is for a function of the mma kernel, which it does not call.
            ("ON_HOPPER", 1),
        ],
        ..usual
    }
}

pub fn candidates(call: &Call, task: &Task) -> &'static [&'static Kernel] {
    let sizes = [task.rows(), task.columns(), task.depth(), task.count, call.precision().parts().pow(2)];
    let is_large = sizes.into_iter().fold(1, usize::saturating_mul) >= LEAST_TERMS
        || call.settings().engine == Some("tensor");
    match is_large && [task.a_lines, task.b_lines, task.c].iter().all(nvidia::is_within_32_bits) {
        false => &[],
        true if task.is_plain() => &KERNELS[..1],
        true => &KERNELS[1..],
    }
}

pub fn plan(call: &Call, task: &Task, kernel: (&'static Kernel, Shape)) -> Option<Plan> {
    let problem = Problem::new(call, task);
    let ways = TILES.iter().flat_map(|tile| problem.splits_for(tile).map(move |splits| (tile, splits)));
    let timed = ways.map(|(tile, splits)| (problem.cycles(tile, splits), tile, splits));
    let (_, tile, splits) = timed.min_by(|one, other| one.0.total_cmp(&other.0))?;
    let plan = with_tile(call, task, kernel, tile, splits);
    let fits = plan.workspace_bytes() <= call.workspace_room();
    (fits && plan.with_short_sums(call, task).jobs() < MOST_JOBS).then_some(plan)
}

fn with_tile(call: &Call, task: &Task, kernel: (&'static Kernel, Shape), tile: &Tile, splits: usize) -> Plan {
    let (parts, units) = (call.precision().parts(), call.device().compute_units);
    let rate = call.device().architecture.costs.tensor_rates[2];
    let mut plan = Plan::new(call, task, kernel, Pace::steady(call, rate, 1), stages::FROM_OPERANDS)
        .with_tile(task, (tile.real_rows / parts, tile.columns))
        .split(splits);
    (plan.teams, plan.counters) = (Some(tile.teams(parts)), Some(call.counters()));
    plan.needs_partial = !plan.is_safe_in_place(task);
    plan.draws_jobs = plan.jobs() > units;
    plan.resident_limit = plan.draws_jobs.then_some(units);
    plan
}

pub fn cycles(call: &Call, task: &Task, plan: &Plan) -> f64 {
    Problem::new(call, task).cycles(&Tile::of(plan), plan.splits)
}
