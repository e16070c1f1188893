//! Half precision, which the copy engine reads straight from the operands through tensor maps. An operand that is
//! not aligned is copied first.

use crate::engines::plan::{MAP_BYTES, Pace, Panel, Part, Plan, Region, Stage};
use crate::engines::shared::hopper::Size;
use crate::engines::shared::{nvidia, packing, stages};
use crate::engines::task::Task;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Shape, Target, files};
use crate::model::{Matrix, Precision, Scalar, Style};
use crate::runtime::{Bind, Binder, Call, Grid};

/// Halves in the 16 bytes that a tensor map counts in.
const CHUNK: usize = 8;
/// Halves in a side of a box, and in a line of the cache.
const SIDE: usize = 64;

const STAGES: &[Stage] = &[Stage::ForEachPart(realign), stages::MULTIPLY, stages::COMBINE];

/// A kernel's tile and ring, and the figures that were fitted to it.
struct Design {
    tile: [usize; 2],
    stages: usize,
    resident_groups: usize,
    /// Of the architecture's rate.
    share: f64,
    lone_slowdown: f64,
    ends: f64,
    /// Of the rate for writing C.
    writing_share: f64,
}

fn design(size: Size) -> Design {
    let medium = Design {
        tile: [128, 128],
        stages: 5,
        resident_groups: 1,
        share: 0.7,
        lone_slowdown: 1.0,
        ends: 4800.0,
        writing_share: 1.0,
    };
    match size {
        Size::Large => {
            Design { tile: [256, 128], stages: 4, share: 1.0, ends: 6100.0, writing_share: 0.76, ..medium }
        }
        Size::Medium => medium,
        Size::Small => Design {
            tile: [64, 64],
            stages: 6,
            resident_groups: 2,
            share: 0.345,
            lone_slowdown: 0.7,
            ends: 6000.0,
            writing_share: 0.43,
        },
    }
}

pub fn describe(on: Target, size: Size) -> Description {
    let Design { tile: [rows, columns], stages, .. } = design(size);
    let sources = [
        nvidia::WARP,
        nvidia::STINTS,
        files!("gemm/nvidia/put_halves"),
        files!("gemm/hopper/ring", "gemm/hopper/wgmma", "gemm/hopper/tensor_map", "gemm/hopper/mapped_half"),
    ];
    let shape = [4, columns / 2, rows / 8, 2, SIDE, 2];
    let usual = nvidia::describe(on, nvidia::is_hopper(on), shape, &sources).with_register_limit(168);
    let stage_bytes = (rows + columns) * SIDE * size_of::<u16>();
    let mut main = nvidia::with_wgmma(usual.main);
    if size == Size::Large {
        // A whole warpgroup feeds the other two, because only such can hand its registers over.
        main.group_size = |shape| shape.group_size() + 128;
    }
    Description {
        main,
        options: vec![("STAGES", stages), ("STAGE_BYTES", stage_bytes), ("MAP_BYTES", MAP_BYTES)],
        ..usual
    }
}

pub fn can_map(task: &Task) -> bool {
    // The kernels count in 32 bits.
    let is_small = task.rows().max(task.columns()).max(task.depth()).max(task.count) < 1 << 30;
    let has_terms = task.depth() > 0 && task.scalars[0] != Scalar::ZERO;
    is_small && task.is_plain() && task.entries.is_null() && has_terms
}

pub fn plan(call: &Call, task: &Task, kernel: (&'static Kernel, Shape), size: Size) -> Option<Plan> {
    /// How many times as long a C takes that has to be written a half at a time.
    const RAGGED_WRITING: f64 = 1.5;
    /// The same for boxes that lie mostly past the edge.
    const THIN_COPYING: f64 = 1.8;
    /// What an operand adds to its share of the copying if its runs straddle the cache's lines.
    const STRADDLING: f64 = 0.16;
    let (design, costs) = (design(size), &call.device().architecture.costs);
    let thinning = if task.rows().min(task.columns()) < SIDE / 2 { THIN_COPYING } else { 1.0 };
    let straddling = [task.a_lines, task.b_lines].map(|lines| !(lines.step as usize).is_multiple_of(SIDE));
    let slow_lines: usize =
        design.tile.iter().zip(straddling).map(|(lines, is_slow)| lines * usize::from(is_slow)).sum();
    let slowdown =
        thinning * (1.0 + STRADDLING * slow_lines as f64 / design.tile.iter().sum::<usize>() as f64);
    let pace = Pace {
        lone_slowdown: design.lone_slowdown,
        ends: design.ends,
        write_rate: costs.write_rate * design.writing_share
            / if task.is_c_aligned_to(CHUNK) { 1.0 } else { RAGGED_WRITING },
        ..Pace::steady(call, costs.tensor_rates[0] * design.share / slowdown, design.resident_groups)
    };
    let mut plan = Plan::new(call, task, kernel, pace, STAGES);
    plan.resident_limit = Some(design.resident_groups * call.device().compute_units);
    (plan.truncates, plan.counters) = (true, Some(call.counters()));
    let line_bytes = task.depth().next_multiple_of(SIDE) * size_of::<u16>();
    let (aligned, lines) = (task.aligned_to(CHUNK), plan.real_lines());
    let panels = [0, 1].map(|operand| Panel {
        bytes: if aligned[operand] { 0 } else { lines[operand] * line_bytes },
        items: 0,
    });
    packing::with_panels(call, task, plan, panels)
        .filter(|plan| plan.least_part().workspace_bytes() <= call.workspace_room())
}

pub static REALIGN: Kernel = Kernel::new("tensor_realign", |on| Description {
    is_used: on.is_gpu_style() && nvidia::is_hopper(on) && on.precision == Precision::Half,
    shape: [256, 1, 1, 1, 1, 2],
    ..Description::new(
        Target { style: Style::Gpu, ..on },
        c"realign",
        &[files!("gemm/nvidia/shifted", "gemm/hopper/realign")],
    )
});

/// `Copy` in `kernels/gemm/hopper/realign.cl`, after its buffer.
struct Realignment<'a> {
    from: Matrix<'a>,
    stride: usize,
    to: Matrix<'a>,
    items: usize,
}

impl Bind for Realignment<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        let Self { from, stride, to, items } = *self;
        let [stride, rows, columns, items] =
            [stride, from.stored_rows, from.stored_columns, items].map(|size| size as i64);
        from.buffer.bind(binder)?;
        binder.words(&[from.offset, from.step, stride, rows, columns, to.offset, to.step, items])
    }
}

/// Copies the operands that have panels, and has the later stages read the copies.
fn realign(call: &mut Call, Part { task, plan, workspace }: &mut Part) -> Result<()> {
    if plan.panel_bytes() == 0 {
        return Ok(());
    }
    let (mut strides, workspace) = (task.strides, workspace.buffer);
    let starts = [Region::PanelsOfA, Region::PanelsOfB].map(|region| plan.start_of(region));
    let [a, b] = [(0, task.a_lines), (1, task.b_lines)].map(|(operand, from)| {
        let stride = task.strides[operand];
        if plan.panels[operand].bytes == 0 {
            return Realignment { from, stride, to: from, items: 0 };
        }
        let (offset, step) = (starts[operand] / size_of::<u16>(), from.stored_rows.next_multiple_of(SIDE));
        let (size, count) = (step * from.stored_columns, if stride == 0 { 1 } else { task.count });
        strides[operand] = if stride == 0 { 0 } else { size };
        let to = Matrix { buffer: workspace, offset: offset as i64, step: step as i64, ..from };
        Realignment { from, stride, to, items: size / CHUNK * count }
    });
    let program = call.program(&REALIGN)?;
    call.launch_before_more(
        program,
        Grid::moving((a.items + b.items).div_ceil(program.group_size), 2 * CHUNK * (a.items + b.items)),
        &[&a, &b, &workspace],
    )?;
    (task.a_lines, task.b_lines, task.strides) = (a.to, b.to, strides);
    Ok(())
}
