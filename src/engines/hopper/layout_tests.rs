//! The tensor engines' pack kernels hold no PTX, so any device can check their layouts and the split.

use std::ptr::{null, null_mut};

use cl_sys::*;
use once_cell::sync::Lazy;

use super::mapped::REALIGN;
use super::packed::layout;
use super::{Engine, Hopper, LARGE, Plan, SMALL, Task};
use crate::cl::{Buffer, Context, HostMemory, Mem, Placement, Queue, Route};
use crate::diag::Work;
use crate::engines::Product;
use crate::kernel::{Description, Kernel};
use crate::model::{Matrix, Precision, Scalar};
use crate::runtime::{self, Queues, Routine};

const GUARD: [u8; 256] = [0xa5; 256];
/// Ragged, and more than one tile and one step each way.
const ROWS: usize = 261;
const COLUMNS: usize = 133;
const DEPTH: usize = 77;

/// Stand-ins that have the pack kernel for their main entry too, so that the multiply is never built.
static LARGE_PACK: Kernel = Kernel::new("large", |on| only_pack(LARGE.on(on)));
static SMALL_PACK: Kernel = Kernel::new("small", |on| only_pack(SMALL.on(on)));
static KERNELS: [&Kernel; 5] = [&LARGE, &SMALL, &LARGE_PACK, &SMALL_PACK, &REALIGN];

fn only_pack(kernel: Description) -> Description {
    Description { main: kernel.preparations[0].clone(), ..kernel }
}

/// Made once, because PoCL's first device query is not thread-safe.
static CONTEXT_AND_QUEUE: Lazy<(Context, Queue)> = Lazy::new(|| {
    let (mut platform, mut device) = (null_mut(), null_mut());
    // SAFETY: each call gets room for the one handle that it is asked for, and nothing is released.
    unsafe {
        assert_eq!(clGetPlatformIDs(1, &mut platform, null_mut()), CL_SUCCESS);
        assert_eq!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()), CL_SUCCESS);
        let context = clCreateContext(null(), 1, &device, None, null_mut(), null_mut());
        (Context::from_raw(context), Queue::from_raw(clCreateCommandQueue(context, device, 0, null_mut())))
    }
});

/// Packs column-major A and B, whose storage is `elements` from offsets 0 and 1. A is then read along
/// its lines, and B along its depth. Returns the plan and the panels of each.
fn pack(kernel: &'static Kernel, precision: Precision, elements: &[u8]) -> (Plan, [Vec<u8>; 2]) {
    let (context, queue) = *CONTEXT_AND_QUEUE;
    let source = Buffer::with_contents(context, elements).unwrap();
    let task = Task::new(Product {
        alpha: Scalar::ONE,
        a: Matrix::dense(source.handle(), 0, ROWS, DEPTH, ROWS),
        b: Matrix::dense(source.handle(), 1, DEPTH, COLUMNS, DEPTH),
        beta: Scalar::ZERO,
        c: Matrix::dense(Mem::NULL, 0, ROWS, COLUMNS, ROWS),
    });
    let routine = Routine { name: "pack", precision, work: Work::Bytes(0.0) };
    let packed = std::cell::Cell::new(None);
    runtime::run(
        &KERNELS,
        routine,
        Queues { main: queue, others: &[], wait_list: &[], wants_event: false },
        |call| {
            let mut plan = Hopper.plan(call, &task, kernel, call.expected_shape(kernel)).unwrap();
            plan.kernel = if *kernel == LARGE { &LARGE_PACK } else { &SMALL_PACK };
            let end = plan.panel_bytes();
            let (panels, mut bytes) =
                (Buffer::new(context, end + GUARD.len())?, vec![GUARD[0]; end + GUARD.len()]);
            // SAFETY: both transfers cover the vector, and have ended before it is next used.
            let host = unsafe { HostMemory::from_raw(bytes.as_mut_ptr().cast()) };
            let whole = [Placement { start: 0, pitch: bytes.len() }; 2];
            queue.transfer(
                Route::Write { from: host, to: panels.handle() },
                whole,
                [bytes.len(), 1],
                &[],
                false,
            )?;
            Hopper.prepare(call, &task, &plan, panels.handle())?;
            queue.transfer(
                Route::Read { from: panels.handle(), to: host },
                whole,
                [bytes.len(), 1],
                &[],
                false,
            )?;
            assert_eq!(bytes.split_off(end), GUARD);
            let b = bytes.split_off(plan.operand_bytes(0));
            packed.set(Some((plan, [bytes, b])));
            Ok(())
        },
    )
    .unwrap();
    packed.into_inner().unwrap()
}

/// A real of the expanded product, as the index of the stored real and whether it is negated.
type Origin = Option<(usize, bool)>;

fn origin(precision: Precision, is_a: bool, line: usize, depth: usize) -> Origin {
    let parts = precision.parts();
    let (row, row_part) = if is_a { (line / parts, line % parts) } else { (line, 0) };
    let (step, step_part) = (depth / parts, depth % parts);
    let (index, lines) = if is_a { (row + step * ROWS, ROWS) } else { (1 + step + row * DEPTH, COLUMNS) };
    (row < lines && step < DEPTH)
        .then_some((index * parts + (row_part ^ step_part), is_a && (row_part, step_part) == (0, 1)))
}

/// Shows `check` each block with its number of lines, and where each (line, depth) in it comes from.
fn each_block(
    kernel: &'static Kernel,
    precision: Precision,
    elements: &[u8],
    check: impl Fn(&[u8], usize, &dyn Fn(usize, usize) -> Origin),
) {
    let (plan, panels) = pack(kernel, precision, elements);
    let (depth, steps) = (plan.shape.stint, plan.steps_per_group());
    let block_bytes = |lines| layout(precision).block_bytes(lines, depth);
    let operands =
        [(true, plan.shape.tile_rows(), plan.tiles_down), (false, plan.tile_columns, plan.tiles_across)];
    for ((is_a, lines, tiles), panels) in operands.into_iter().zip(panels) {
        for index in 0..tiles * steps {
            let block = &panels[index * block_bytes(lines)..][..block_bytes(lines)];
            check(block, lines, &|line, k| {
                origin(precision, is_a, index / steps * lines + line, index % steps * depth + k)
            });
        }
    }
}

fn places(lines: usize, depth: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..lines).flat_map(move |line| (0..depth).map(move |k| (line, k)))
}

fn bytes_at<const N: usize>(block: &[u8], index: usize) -> [u8; N] {
    block[index * N..][..N].try_into().unwrap()
}

#[test]
fn single_blocks_hold_every_float_exactly_and_its_range_of_exponents() {
    let specials = [
        0.0,
        -0.0,
        f32::INFINITY,
        f32::NAN,
        f32::MAX,
        f32::MIN_POSITIVE,
        1e-45,
        3.4e38,
        1.7e38,
        9.9e-32,
        9.8e-32,
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut floats: Vec<f32> = (0..2 * ROWS * DEPTH).map(|_| rng.f32() * 2.0 - 1.0).collect();
    floats[..1000].fill_with(|| f32::from_bits(rng.u32(..)));
    floats[1..=specials.len()].copy_from_slice(&specials);
    let elements: Vec<u8> = floats.iter().flat_map(|float| float.to_ne_bytes()).collect();
    let value = |origin: Origin| {
        origin.map_or(0.0, |(index, negated)| if negated { -floats[index] } else { floats[index] })
    };
    let exponent = |float: f32| (float.to_bits() >> 23 & 0xff) as i32;

    for (kernel, precision) in [(&LARGE, Precision::Single), (&SMALL, Precision::ComplexSingle)] {
        each_block(kernel, precision, &elements, |block, lines, origin| {
            let mut ranges = vec![[255, 0]; lines / 64];
            for (line, k) in places(lines, 32) {
                let wanted = value(origin(line, k));
                let part = |part: usize| {
                    u32::from(u16::from_ne_bytes(bytes_at(
                        block,
                        line / 8 * 768 + part * 256 + k / 8 * 64 + line % 8 * 8 + k % 8,
                    )))
                };
                let [first, second, third] =
                    [0, 1, 2].map(|index| f64::from(f32::from_bits(part(index) << 16)));
                if wanted == 0.0 || (24..=253).contains(&exponent(wanted)) {
                    assert_eq!(first + second + third, f64::from(wanted));
                    assert!(second.abs() <= first.abs() / 256.0 && third.abs() <= second.abs() / 256.0);
                } else {
                    let raw = f32::from_bits(part(0) << 16 | part(1));
                    assert!(part(2) == 0xffff && (raw == wanted || (raw.is_nan() && wanted.is_nan())));
                }
                let [least, most] = ranges[line / 64];
                if wanted != 0.0 {
                    ranges[line / 64] = [least.min(exponent(wanted)), most.max(exponent(wanted))];
                }
            }
            let stored = (0..lines / 32).map(|index| {
                i32::from_ne_bytes(bytes_at(&block[block.len() - layout(precision).trailer_bytes..], index))
            });
            assert_eq!(stored.collect::<Vec<_>>(), ranges.concat());
        });
    }
}

#[test]
fn double_blocks_hold_each_fragment_side_by_side() {
    let elements: Vec<u8> = (1..=2 * ROWS * DEPTH).flat_map(|number| (number as f64).to_ne_bytes()).collect();
    for (kernel, precision) in [(&LARGE, Precision::Double), (&SMALL, Precision::ComplexDouble)] {
        each_block(kernel, precision, &elements, |block, lines, origin| {
            for (line, k) in places(lines, 16) {
                let wanted = origin(line, k)
                    .map_or(0.0, |(index, negated)| (index + 1) as f64 * if negated { -1.0 } else { 1.0 });
                assert_eq!(
                    f64::from_ne_bytes(bytes_at(
                        block,
                        k / 4 * lines * 4 + line / 2 * 8 + k % 4 * 2 + line % 2
                    )),
                    wanted
                );
            }
        });
    }
}

#[test]
fn realigned_halves_keep_their_bits_and_their_columns_start_on_lines_of_the_cache() {
    let halves: Vec<u16> = (1..=ROWS * DEPTH).map(|number| (number * 3) as u16).collect();
    let elements: Vec<u8> = halves.iter().flat_map(|half| half.to_ne_bytes()).collect();
    let (_, [a, b]) = pack(&LARGE, Precision::Half, &elements);
    for (copy, offset, rows, columns) in [(a, 0, ROWS, DEPTH), (b, 1, DEPTH, COLUMNS)] {
        let step = rows.next_multiple_of(64);
        for (row, column) in places(step, columns) {
            let wanted = if row < rows { halves[offset + row + column * rows] } else { 0 };
            assert_eq!(u16::from_ne_bytes(bytes_at(&copy, row + column * step)), wanted);
        }
    }
}
