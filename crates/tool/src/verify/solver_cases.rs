//! The calls that test a solver: every combination of flags on random matrices, and then each kind of hard one.

use super::cases::Maker;
use super::shapes::Reach;
use crate::array::Limits;
use crate::call::{Batching, Call, Data, Family, Job, Parameter, Side};

/// A's rows and columns, the number of right-hand sides, and the size of the batch. A square A has the columns.
type Shape = [usize; 4];

/// For each reach.
#[rustfmt::skip]
const SINGLE: [&[Shape]; 5] = [
    &[[1, 1, 1, 1], [2, 2, 3, 1], [7, 5, 1, 1], [5, 9, 4, 1], [16, 16, 2, 1], [37, 35, 5, 1]],
    &[[3, 3, 40, 1], [1, 31, 2, 1], [70, 1, 3, 1], [32, 32, 1, 1], [33, 50, 17, 1], [64, 64, 8, 1], [131, 17, 2, 1], [60, 67, 33, 1]],
    &[[150, 129, 7, 1], [97, 200, 1, 1], [2100, 35, 3, 1], [9, 100, 130, 1]],
    &[[261, 650, 20, 1], [33_100, 11, 2, 1]],
    &[[2048, 2048, 64, 1], [3001, 1531, 1, 1], [1100, 2563, 300, 1], [70_001, 130, 5, 1]],
];
#[rustfmt::skip]
const BATCHED: [&[Shape]; 5] = [
    &[[1, 1, 1, 3], [3, 3, 1, 9], [7, 5, 2, 4], [5, 8, 3, 5], [20, 17, 1, 2]],
    &[[2, 2, 5, 67], [16, 16, 4, 5], [32, 32, 1, 3], [40, 33, 9, 3], [12, 64, 2, 2], [4, 4, 1, 1]],
    &[[3, 3, 2, 1000], [130, 100, 3, 2]],
    &[[2, 2, 1, 20_001]],
    &[[8, 8, 2, 70_001], [32, 32, 8, 1000], [128, 128, 1, 100], [600, 520, 3, 3]],
];

pub fn add(maker: &mut Maker, plain: &Call, reach: Reach) {
    let by_reach = if plain.routine.batching == Batching::None { SINGLE } else { BATCHED };
    let small = by_reach[..=reach.min(Reach::Small) as usize].concat();
    let count = if reach == Reach::Tiny { small.len() } else { small.len().max(maker.flagged.len()) };
    let larger = by_reach.into_iter().take(reach as usize + 1).skip(Reach::Medium as usize).flatten();
    for &shape in small.iter().cycle().take(count).chain(larger) {
        add_call(maker, shape, Data::Uniform);
    }
    // Each kind gets one shape of each reach up to medium, and on a GPU a large one too.
    for &data in &Data::of(plain.family())[1..] {
        for shapes in &by_reach[..=reach.min(Reach::Medium) as usize] {
            let shape = shapes[maker.random.usize(..shapes.len())];
            add_call(maker, shape, data);
        }
        if reach == Reach::Huge {
            add_call(maker, by_reach[Reach::Large as usize][0], data);
        }
    }
}

fn add_call(maker: &mut Maker, [m, n, count, batch]: Shape, data: Data) {
    let (flags, is_aligned) = (maker.next_flags().clone(), maker.random.bool());
    let (short, long) = (m.min(n), m.max(n));
    let fewer = if maker.random.bool() { short } else { maker.random.usize(1..=short) };
    let all = match flags.family() {
        Family::Orgqr => [long, short, fewer, 0],
        Family::Ormqr if flags.side == Side::Left => [m, count, fewer, 0],
        Family::Ormqr => [count, m, fewer, 0],
        Family::Laswp => [m, n, maker.random.usize(1..=fewer), maker.random.usize(fewer..=m)],
        _ => [m, n, count, 0],
    };
    let sizes: Vec<_> = flags.routine.size_indices().map(|index| all[index]).chain([batch]).collect();
    let call = maker.add(&sizes, is_aligned);
    call.data = data;
    if flags.routine.takes(Parameter::Alpha) {
        // LAPACK's tests draw the line between a value and rounding error at half the digits.
        let half_the_digits = 2.0 * Limits::of(flags.precision()).roundoff.sqrt();
        let is_usual = data != Data::RankDeficient && call.seed.is_multiple_of(3);
        call.alpha = if is_usual { flags.alpha } else { half_the_digits.into() };
    }
    // All the vectors of a very tall matrix would be far larger than it is.
    if long > 10 * short.max(100) {
        call.jobs = call.jobs.map(|job| if job == Job::All { Job::Thin } else { job });
    }
}
