//! The copy of an operand whose columns do not start at whole chunks.

use super::{CHUNK, SIDE};
use crate::engines::plan::{Part, Region};
use crate::engines::shared::nvidia;
use crate::error::Result;
use crate::kernel::{Description, Kernel, Target, files};
use crate::model::{Matrix, Precision, Style};
use crate::runtime::{Bind, Binder, Call, Grid};

pub static REALIGN: Kernel = Kernel::new("tensor_realign", |on| Description {
    is_used: on.is_gpu_style() && nvidia::is_hopper(on) && on.precision == Precision::Half,
    shape: [256, 1, 1, 1, 1, 2],
    ..Description::new(
        Target { style: Style::Gpu, ..on },
        c"realign",
        &[files!("gemm/nvidia/shifted", "gemm/hopper/halves/realign")],
    )
});

/// `Copy` in `kernels/gemm/hopper/halves/realign.cl`, after its buffer.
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
pub fn realign(call: &mut Call, Part { task, plan, workspace }: &mut Part) -> Result<()> {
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
