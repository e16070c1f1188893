//! What runs before Hopper's multiply kernels holds no PTX, so any device can check it.

mod guard;
mod layouts;

use super::owner;
use super::scaled::SCALED;
use super::tensor::LARGE;
use super::tensor::halves::REALIGN;
use crate::cl::{Buffer, HOLD, Mem, OwnQueue};
use crate::diag::Work;
use crate::engines::launch;
use crate::engines::plan::{Part, Plan, Region};
use crate::engines::task::{Product, Task};
use crate::kernel::{Description, Kernel};
use crate::model::{Matrix, Precision, Scalar};
use crate::runtime::{self, Call, Queues, Routine, Workspace};

const GUARD: [u8; 256] = [0xa5; 256];
/// Ragged, and more than one tile each way.
const ROWS: usize = 261;
const COLUMNS: usize = 133;

/// Stand-ins that have the pack kernel for their main entry too, so that the multiply is never built.
static LARGE_PACK: Kernel = Kernel::new("large", |on| only_pack(LARGE.on(on)));
static SCALED_PACK: Kernel = Kernel::new("scaled_pack", |on| only_pack(SCALED.on(on)));
static KERNELS: [&Kernel; 5] = [&LARGE, &LARGE_PACK, &SCALED, &SCALED_PACK, &REALIGN];

fn only_pack(kernel: Description) -> Description {
    Description { main: kernel.preparations[0].clone(), ..kernel }
}

/// Packs column-major A and B, whose storage is `elements` from offsets 0 and `b_offset`. A is then read along
/// its lines, and B along its depth. Returns the plan, the findings, and the panels of each.
fn pack(
    kernel: &'static Kernel,
    precision: Precision,
    depth: usize,
    b_offset: usize,
    elements: &[u8],
) -> (Plan, [Vec<u8>; 3]) {
    let (context, queue) = (HOLD.context(), OwnQueue::plain(HOLD.context(), HOLD.device()).unwrap());
    let source = Buffer::with_contents(context, elements).unwrap();
    let task = Task::new(Product {
        alpha: Scalar::ONE,
        a: Matrix::dense(source.handle(), 0, ROWS, depth, ROWS),
        b: Matrix::dense(source.handle(), b_offset, depth, COLUMNS, depth),
        beta: Scalar::ZERO,
        c: Matrix::dense(Mem::NULL, 0, ROWS, COLUMNS, ROWS),
    });
    let routine = Routine { name: "pack", precision, work: Work::Bytes(0.0) };
    let packed = std::cell::Cell::new(None);
    let queues = Queues { main: queue.handle(), others: &[], wait_list: &[], wants_event: false };
    let launches = |call: &mut Call| {
        let mut plan = owner(kernel).unwrap().plan(call, &task, kernel, call.expected_shape(kernel)).unwrap();
        plan.kernel = KERNELS.chunks(2).find(|pair| pair[0] == kernel).unwrap()[1];
        plan.stages = &plan.stages[..if kernel == &SCALED { 3 } else { 1 }];
        let [a_start, b_start] = [Region::PanelsOfA, Region::PanelsOfB].map(|region| plan.start_of(region));
        let end = a_start + plan.panel_bytes();
        let panels = call.upload(&vec![GUARD[0]; end + GUARD.len()])?;
        let workspace = Workspace { buffer: panels.handle(), bytes: usize::MAX, counters: Mem::NULL };
        launch::stages(call, Part { task, plan, workspace })?;
        let mut bytes = call.read(panels.handle(), end + GUARD.len())?;
        assert_eq!(bytes.split_off(end), GUARD);
        let (b, a) = (bytes.split_off(b_start), bytes.split_off(a_start));
        packed.set(Some((plan, [bytes, a, b])));
        Ok(())
    };
    runtime::run(&KERNELS, routine, queues, launches).unwrap();
    packed.into_inner().unwrap()
}

fn places(lines: usize, depth: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..lines).flat_map(move |line| (0..depth).map(move |k| (line, k)))
}

fn bytes_at<const N: usize>(block: &[u8], index: usize) -> [u8; N] {
    block[index * N..][..N].try_into().unwrap()
}
