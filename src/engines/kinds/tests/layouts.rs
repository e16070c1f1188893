//! The tensor engine's panels.

use super::{COLUMNS, LARGE, ROWS, bytes_at, pack, places};
use crate::engines::shared::planes;
use crate::model::Precision;

/// Ragged, and more than one step.
const DEPTH: usize = 77;

/// For each 64 lines: the least and the most exponent, the next block's floor, and whether they are fragile.
fn traits(block: &[u8], lines: usize) -> Vec<[i32; 4]> {
    let trailer = &block[block.len() - planes::LAYOUT.trailer_bytes..];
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
        let blocks = panels.chunks_exact(planes::LAYOUT.block_bytes(128, 32));
        for (index, block) in blocks.take(plan.tiles_down * 3).enumerate() {
            // The last tile has five lines, and padding.
            let [_, _, next_floor, is_fragile] = traits(block, 128)[0];
            assert_eq!([next_floor, is_fragile], wanted[index % 3], "{name}, in block {index}");
        }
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
