//! Hill climbing over shapes. Each try costs a build, so the moves that have paid come first.

use std::collections::HashSet;

use clBLAS::kernel::Shape;

const FIELDS: usize = Shape::FIELDS.len();

/// Steps up or down each field's list of choices.
struct Move {
    steps: [isize; FIELDS],
    /// Lower goes first. It rises with each failure.
    doubt: i32,
}

pub struct Search {
    choices: [&'static [usize]; FIELDS],
    moves: Vec<Move>,
    tried: HashSet<Shape>,
}

/// A shape worth trying.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub shape: Shape,
    by_move: usize,
}

impl Search {
    pub fn new(choices: [&'static [usize]; FIELDS], tried: &[Shape]) -> Self {
        let mut moves = Vec::new();
        let mut add = |doubt, changes: &[(usize, isize)]| {
            let mut steps = [0; FIELDS];
            changes.iter().for_each(|&(field, step)| steps[field] = step);
            moves.push(Move { steps, doubt });
        };
        // The fields of a work-item, which come last, matter most.
        for field in (0..FIELDS).rev() {
            // Less than a doubling is easily lost in the noise, so finely spaced choices get long steps first.
            let is_fine = !choices[field].iter().all(|choice| choice.is_power_of_two());
            let [short, long] = if is_fine { [1, 0] } else { [0, 3] };
            for step in [1, -1] {
                add(short, &[(field, step)]);
                add(long, &[(field, 2 * step)]);
                for other in 0..field {
                    // Registers and local memory are limited, so one field often has to give way to another.
                    add(2, &[(field, step), (other, -step)]);
                    add(4, &[(field, step), (other, step)]);
                }
            }
        }
        Self { choices, moves, tried: tried.iter().copied().collect() }
    }

    /// Up to `count` new neighbours of `best`. None are left at the top of the hill.
    pub fn propose(&mut self, best: Shape, count: usize, is_legal: impl Fn(Shape) -> bool) -> Vec<Candidate> {
        let mut order: Vec<_> = (0..self.moves.len()).collect();
        order.sort_by_key(|&index| self.moves[index].doubt);
        let neighbour = |by_move: usize| {
            let shape = moved(best, self.moves[by_move].steps, self.choices)?;
            (is_legal(shape) && self.tried.insert(shape)).then_some(Candidate { shape, by_move })
        };
        order.into_iter().filter_map(neighbour).take(count).collect()
    }

    /// Notes whether a candidate beat the shape that it came from.
    pub fn learn(&mut self, candidate: Candidate, has_paid: bool) {
        let doubt = &mut self.moves[candidate.by_move].doubt;
        *doubt = if has_paid { -1 } else { (*doubt).max(0) + 1 };
    }
}

fn moved(shape: Shape, steps: [isize; FIELDS], choices: [&[usize]; FIELDS]) -> Option<Shape> {
    let mut values = shape.values();
    for ((value, steps), choices) in values.iter_mut().zip(steps).zip(choices) {
        *value = match steps {
            0 => *value,
            1.. => *choices.iter().filter(|&choice| choice > value).nth(steps as usize - 1)?,
            _ => *choices.iter().filter(|&choice| choice < value).nth_back(steps.unsigned_abs() - 1)?,
        };
    }
    Some(Shape::from_values(values))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_climbs_along_a_limit_in_a_small_part_of_the_space() {
        const POWERS: &[usize] = &[1, 2, 4, 8, 16, 32, 64];
        let peak = Shape::from_values([4, 16, 8, 2, 32, 3]);
        let cost = |shape: Shape| -> u32 {
            shape
                .values()
                .iter()
                .zip(peak.values())
                .map(|(value, at_peak)| value.ilog2().abs_diff(at_peak.ilog2()))
                .sum()
        };
        let is_legal = |shape: Shape| shape.group_size() == 64;
        let mut best = Shape::from_values([64, 1, 1, 24, 1, 3]);
        let mut search = Search::new([POWERS, POWERS, POWERS, POWERS, POWERS, &[]], &[best]);
        let mut tries = 0;
        while let [candidate] = search.propose(best, 1, is_legal)[..] {
            tries += usize::from(best != peak);
            let has_paid = cost(candidate.shape) < cost(best);
            search.learn(candidate, has_paid);
            best = if has_paid { candidate.shape } else { best };
        }
        assert!(best == peak && tries < 60, "{best} after {tries} tries");
    }
}
