//! The search for one kernel's shape, and the proof that what it found is better.

use std::fmt::Arguments;
use std::time::Instant;

use anyhow::{Result, ensure};
use clBLAS::kernel::Shape;

use super::search::Search;
use super::trial::Trial;
use crate::call::Call;
use crate::library::Staged;
use crate::parallel::host_threads;

/// A step of the search must be this much faster, twice running.
const LEAST_STEP: f64 = 1.015;
/// A new shape must be this much faster than the old, and make no call this much slower.
const LEAST_GAIN: f64 = 1.03;
const DUELS: usize = 5;
/// Shapes built at once all come from one base, so more would mostly be wasted.
const MOST_ABREAST: usize = 16;

pub struct Finding {
    /// `None` if the shape in force stays.
    pub winner: Option<Shape>,
    /// Seconds. Infinite for a shape that does not work.
    pub before: f64,
    pub after: f64,
    pub tried: usize,
}

pub struct Climb<'a> {
    pub trial: &'a Trial<'a>,
    pub calls: &'a [(&'a Call, Staged<'a>)],
    pub note: &'a dyn Fn(Arguments),
}

/// The geometric mean, so that a long call and a short one count alike.
fn score(seconds: &[f64]) -> f64 {
    seconds.iter().product::<f64>().powf(1.0 / seconds.len() as f64)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Climb<'_> {
    /// Climbs from the best of `starts`, the first of which is in force.
    pub fn run(&self, starts: &[Shape], deadline: Instant) -> Result<Finding> {
        let Trial { variant, style, device, .. } = *self.trial;
        let before = self.measure(starts[0], f64::INFINITY);
        let mut records = vec![(starts[0], before)];
        let mut best = records[0];
        let mut attempt = |shape, best: &mut (Shape, f64)| {
            let seconds = self.measure(shape, best.1);
            if seconds * LEAST_STEP < best.1 {
                *best = (shape, seconds);
                records.push(*best);
            }
            seconds
        };
        for &shape in &starts[1..] {
            attempt(shape, &mut best);
        }

        // On a CPU, builds and timings would fight over the same cores, and PoCL builds one at a time.
        let abreast = if device.info.is_gpu { host_threads().min(MOST_ABREAST) } else { 1 };
        let mut search = Search::new(variant.describe(&device.info, style).choices, starts);
        let mut tried = starts.len();
        while Instant::now() < deadline {
            let (base, to_beat) = best;
            let candidates = search.propose(base, abreast, |shape| self.trial.is_legal(shape));
            if candidates.is_empty() {
                break;
            } else if candidates.len() > 1 {
                let started = Instant::now();
                self.trial.build(&candidates.iter().map(|candidate| candidate.shape).collect::<Vec<_>>())?;
                (self.note)(format_args!("built {} shapes in {:.1?}", candidates.len(), started.elapsed()));
            }
            for candidate in candidates {
                search.learn(candidate, attempt(candidate.shape, &mut best) * LEAST_STEP < to_beat);
                tried += 1;
            }
        }

        ensure!(best.1.is_finite(), "no shape works; --verbose says why");
        let finalist = records[1..].iter().rev().find(|(shape, _)| self.verifies(*shape));
        let (winner, [before, after]) = match finalist {
            Some(&(shape, after)) if before.is_infinite() => (Some(shape), [before, after]),
            Some(&(shape, _)) => self.duel(starts[0], shape)?,
            None => (None, [before; 2]),
        };
        Ok(Finding { winner, before, after, tried })
    }

    /// A shape that seems to set a record is checked and timed again, and gets the worse of its times.
    fn measure(&self, shape: Shape, record: f64) -> f64 {
        let time = || self.trial.time(shape, self.calls);
        let measured = time().and_then(|first| {
            if score(&first) * LEAST_STEP >= record {
                return Ok(first);
            }
            self.trial.spot_check(self.calls)?;
            time().map(|second| if score(&second) > score(&first) { second } else { first })
        });
        let text = measured.as_ref().map_or_else(
            |error| format!("{error:#}"),
            |seconds| seconds.iter().map(|seconds| format!("{:10.1} us", seconds * 1e6)).collect(),
        );
        let seconds = measured.map_or(f64::INFINITY, |seconds| score(&seconds));
        let mark = if seconds * LEAST_STEP < record { "  best so far" } else { "" };
        (self.note)(format_args!("{:<46}{text}{mark}", shape.to_string()));
        seconds
    }

    fn verifies(&self, shape: Shape) -> bool {
        let verified = self.trial.verify(shape);
        verified.inspect_err(|error| (self.note)(format_args!("{shape} is rejected: {error:#}"))).is_ok()
    }

    /// Times the two in turns, because the best of many noisy times flatters. The new one has to win each.
    fn duel(&self, old: Shape, new: Shape) -> Result<(Option<Shape>, [f64; 2])> {
        let duel = |_| Ok([self.trial.time(old, self.calls)?, self.trial.time(new, self.calls)?]);
        let duels = (0..DUELS).map(duel).collect::<Result<Vec<_>>>()?;
        let [before, after] = [0, 1].map(|side| median(duels.iter().map(|times| score(&times[side]))));
        let wins = duels.iter().filter(|[old, new]| score(new) < score(old)).count();
        let is_slower =
            |call: usize| median(duels.iter().map(|[old, new]| new[call] / old[call])) > LEAST_GAIN;
        let slower = (0..self.calls.len()).filter(|&call| is_slower(call)).count();
        let gain = before / after;
        (self.note)(format_args!("{new}: {gain:.2}x, wins {wins} of {DUELS} duels, slows {slower} calls"));
        let has_won = wins == DUELS && gain >= LEAST_GAIN && slower == 0;
        Ok(if has_won { (Some(new), [before, after]) } else { (None, [before; 2]) })
    }
}
