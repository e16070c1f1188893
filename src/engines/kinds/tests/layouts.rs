//! The tensor engine's panels.

use super::super::packed::layout;
use super::super::{LARGE, SMALL};
use super::{COLUMNS, Origin, ROWS, bytes_at, origin, pack, places};
use crate::kernel::Kernel;
use crate::model::Precision;

/// Ragged, and more than one step.
const DEPTH: usize = 77;

/// Shows `check` each block with its number of lines, and where each (line, depth) in it comes from.
fn each_block(
    kernel: &'static Kernel,
    precision: Precision,
    elements: &[u8],
    check: impl Fn(&[u8], usize, &dyn Fn(usize, usize) -> Origin),
) {
    let (plan, [_, panels @ ..]) = pack(kernel, precision, DEPTH, 1, elements);
    let (depth, steps) = (plan.shape.depth, plan.steps_per_group());
    let block_bytes = |lines| layout(precision).block_bytes(lines, depth);
    let operands =
        [(true, plan.shape.tile_rows(), plan.tiles_down), (false, plan.tile_columns, plan.tiles_across)];
    for ((is_a, lines, tiles), panels) in operands.into_iter().zip(panels) {
        for index in 0..tiles * steps {
            let block = &panels[index * block_bytes(lines)..][..block_bytes(lines)];
            check(block, lines, &|line, k| {
                origin(precision, (DEPTH, 1), is_a, index / steps * lines + line, index % steps * depth + k)
            });
        }
    }
}

/// For each 64 lines: the least and the most exponent, the next block's floor, and whether they are fragile.
fn traits(block: &[u8], lines: usize) -> Vec<[i32; 4]> {
    let trailer = &block[block.len() - layout(Precision::Single).trailer_bytes..];
    let word = |index| i32::from_ne_bytes(bytes_at(trailer, index));
    (0..lines / 64).map(|half| std::array::from_fn(|field| word(4 * half + field))).collect()
}

#[test]
fn single_blocks_say_whether_a_sum_can_safely_end_in_them_and_whether_it_goes_on() {
    type Case = (&'static str, fn(usize) -> f32, [[i32; 2]; 3]);
    // The floor that follows each of a line's three blocks, and whether it is fragile. The last is not full.
    let cases: [Case; 6] = [
        ("ones", |_| 1.0, [[127, 0], [0, 0], [0, 0]]),
        ("a tower at the end", |k| if k == DEPTH - 1 { 999.0 } else { 1.0 }, [[127, 0], [0, 0], [0, 1]]),
        ("a tower at the start", |k| if k == 0 { 999.0 } else { 1.0 }, [[127, 0], [0, 0], [0, 0]]),
        ("a tower by itself", |k| if k == 40 { 999.5 } else { 0.0 }, [[0, 0]; 3]),
        ("a step down", |k| if k < 40 { 1.0 } else { 0.125 }, [[125, 0], [0, 0], [0, 0]]),
        (
            "long integers, then fractions",
            |k| if k < 33 { 70_001.0 } else { 70_001.5 },
            [[143, 1], [0, 0], [0, 0]],
        ),
    ];
    for (name, element, wanted) in cases {
        let elements: Vec<u8> = places(DEPTH, ROWS).flat_map(|(k, _)| element(k).to_ne_bytes()).collect();
        let (plan, [_, panels, _]) = pack(&LARGE, Precision::Single, DEPTH, 0, &elements);
        let blocks = panels.chunks_exact(layout(Precision::Single).block_bytes(128, 32));
        for (index, block) in blocks.take(plan.tiles_down * 3).enumerate() {
            // The last tile has five lines, and padding.
            let [_, _, next_floor, is_fragile] = traits(block, 128)[0];
            assert_eq!([next_floor, is_fragile], wanted[index % 3], "{name}, in block {index}");
        }
    }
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
                    let is_short = wanted.to_bits().is_multiple_of(256);
                    assert!(if is_short {
                        first * second >= 0.0 && third == 0.0
                    } else {
                        second.abs() <= first.abs() / 256.0
                    });
                    assert!(second.abs() <= first.abs() / 128.0 && third.abs() <= second.abs() / 256.0);
                } else {
                    let raw = f32::from_bits(part(0) << 16 | part(1));
                    assert!(part(2) == 0xffff && (raw == wanted || (raw.is_nan() && wanted.is_nan())));
                }
                let [least, most] = ranges[line / 64];
                if wanted != 0.0 {
                    ranges[line / 64] = [least.min(exponent(wanted)), most.max(exponent(wanted))];
                }
            }
            let stored = traits(block, lines).into_iter().map(|[least, most, ..]| [least, most]);
            assert_eq!(stored.collect::<Vec<_>>(), ranges);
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
    let (_, [_, a, b]) = pack(&LARGE, Precision::Half, DEPTH, 1, &elements);
    for (copy, offset, rows, columns) in [(a, 0, ROWS, DEPTH), (b, 1, DEPTH, COLUMNS)] {
        let step = rows.next_multiple_of(64);
        for (row, column) in places(step, columns) {
            let wanted = if row < rows { halves[offset + row + column * rows] } else { 0 };
            assert_eq!(u16::from_ne_bytes(bytes_at(&copy, row + column * step)), wanted);
        }
    }
}
