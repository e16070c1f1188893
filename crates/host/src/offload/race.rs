//! Whether the devices are faster than the host. No model knows every pair of them, so they race on corners of the call.
//!
//! Finding out must not cost what it is meant to save. So the worker builds its kernels while the host does the calls,
//! and races are paid for from a small share of the time that large calls take.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use clblas_host_common::call::Transpose;
use clblas_host_common::log::inform;
use clblas_host_common::protocol::{Hall, Preparation};
use clblas_host_common::routine::Method::*;
use clblas_host_common::solve::{Solve, Vectors};
use clblas_host_common::tally::Outcome;
use clblas_host_common::work::{Work, shown};

use super::worker::Worker;
use crate::origin;

/// Races start on corners of this size, and double it while the outcome is in doubt.
const FIRST_CORNER: usize = 512;
/// From here on a product is only more of the same tiles.
const LARGE_CORNER: usize = 4096;
/// From here on a solve has all its kernels, since its products are large ones.
const LARGE_SOLVE: usize = 8192;
/// How fast a driver pins new shared memory.
const PINNED_BYTES_A_SECOND: f64 = 1e9;
/// How many times as fast the devices must be. Timings vary by less.
const ENOUGH_GAIN: f64 = 1.25;
/// Arithmetic grows faster than transfers, so a larger call would not lose such a gain.
const CLEAR_GAIN: f64 = 3.0;
/// Each side's best counts. The first may wake threads, or touch new memory.
const LAPS: u32 = 2;
/// The share of the time in large calls that races may take, and also the attempts that come to nothing.
const ALLOWANCE: f64 = 0.1;

static NANOSECONDS_IN_LARGE_CALLS: AtomicU64 = AtomicU64::new(0);

/// Times the devices and the host on the call with its sizes shrunk.
pub trait Race: Fn(&mut Worker, &dyn Fn(usize) -> usize) -> Result<[Duration; 2], Outcome> {}
impl<F: Fn(&mut Worker, &dyn Fn(usize) -> usize) -> Result<[Duration; 2], Outcome>> Race for F {}

/// Calls that share a result: the host's function, the side, the vectors, and the corner's sizes.
type Class = (usize, bool, [Vectors; 2], [usize; 3]);

/// What else chooses a call's kernels: the triangle, its diagonal, and the transpositions.
type Flags = (bool, bool, [Transpose; 2]);

#[derive(Default)]
pub struct Judge {
    /// The devices' and the host's, in each race so far.
    times: BTreeMap<Class, [Duration; 2]>,
    rehearsed: BTreeSet<(Class, Flags)>,
    spent: Duration,
    /// For each of the host's functions, in calls that it then had to do itself.
    wasted: BTreeMap<usize, Duration>,
    /// Until the second call has come.
    pub first_call: Option<FirstCall>,
}

/// The process's first large call, which the host did.
pub struct FirstCall {
    pub time: Duration,
    pub least_time: Duration,
}

impl FirstCall {
    /// How long the second may wait for the worker: half of what it would take, and no more than half of what the first
    /// did. Sharing its cores would cost it as much, and it may then have the devices.
    fn patience(&self, least_time_of_second: Duration) -> Duration {
        self.time.mul_f64(least_time_of_second.div_duration_f64(self.least_time).min(1.0)) / 2
    }
}

pub fn earn(time: Duration) {
    NANOSECONDS_IN_LARGE_CALLS.fetch_add(time.as_nanos() as u64, Relaxed);
}

/// Whether the call may wait for the worker, for a fifth of its time.
pub fn is_worth_waiting(work: &Work) -> bool {
    least_time_on_host(work) >= Duration::from_secs(5)
}

/// As a good BLAS on fast cores would take.
pub fn least_time_on_host(work: &Work) -> Duration {
    let doubles_a_second = match work {
        Work::Solve(solve) if matches!(solve.solver.method, Syev | Syevd | Syevr | Gesvd | Gesdd | Gelsd) => {
            10e9
        }
        _ => 50e9,
    };
    let rate =
        doubles_a_second * origin::core_count() as f64 * if work.precision().is_double() { 1.0 } else { 2.0 };
    Duration::from_secs_f64(work.operations() as f64 / rate)
}

impl Judge {
    /// Until when this call may wait for the worker to open its devices or to build kernels.
    pub fn deadline(&mut self, work: &Work) -> Instant {
        let at_least = least_time_on_host(work);
        let as_second = self.first_call.take().map_or(Duration::ZERO, |first| first.patience(at_least));
        Instant::now() + as_second.max(if is_worth_waiting(work) { at_least / 5 } else { Duration::ZERO })
    }

    /// Has the devices `perform` the work, if they are faster and have the kernels for it.
    pub fn entrust(
        &mut self,
        worker: &mut Worker,
        (function, work): (usize, &Work),
        race: impl Race,
        perform: impl FnOnce(&mut Worker) -> Result<(), Outcome>,
        deadline: Instant,
    ) -> Result<(), Outcome> {
        // A program may test matrix after matrix with potrf, which the host ends at the first bad pivot.
        if self.wasted.get(&function).is_some_and(|&wasted| wasted > allowance(work)) {
            return Err(Outcome::OftenInVain);
        }
        // A rehearsal that finds its kernels is soon over, and should not cost a call on the host.
        let deadline = deadline.max(Instant::now() + least_time_on_host(work).mul_f64(ALLOWANCE));
        let gain = self.gain(worker, (function, work), race, deadline)?;
        (gain >= ENOUGH_GAIN).then_some(()).ok_or(Outcome::HostIsFaster)?;
        let (largest, hall) = match work {
            Work::Product(_) => (LARGE_CORNER, None),
            Work::Solve(solve) => (LARGE_SOLVE, hall_to_pin_first(worker, solve, gain)?),
        };
        let rehearsal = self.unrehearsed(function, work.corner(|size| rounded_down(size.min(largest))));
        worker.prepare(Preparation { rehearsal, hall })?;
        worker.settle(Some(deadline))?;
        let start = Instant::now();
        perform(worker).inspect_err(|_| *self.wasted.entry(function).or_default() += start.elapsed())
    }

    /// How many times as fast the devices are, on the largest corner that is needed and can be had.
    fn gain(
        &mut self,
        worker: &mut Worker,
        (function, work): (usize, &Work),
        race: impl Race,
        deadline: Instant,
    ) -> Result<f64, Outcome> {
        let longest = work.sizes().into_iter().fold(0, usize::max);
        // Doubling the sizes at most doubles a product's gain. A solver's many launches are paid off later and faster.
        let (last_limit, growth) = match work {
            Work::Product(_) => (longest.min(LARGE_CORNER), 1),
            Work::Solve(_) => (longest.min(LARGE_CORNER).max(longest / 2), 2),
        };
        let (mut limit, mut last) = (FIRST_CORNER, None::<(Work, [Duration; 2])>);
        let gain_of = |[on_devices, on_host]: [Duration; 2]| on_host.div_duration_f64(on_devices);
        loop {
            let shrink = |size: usize| rounded_down(size.min(limit));
            let corner = work.corner(shrink);
            let times = match self.times.get(&class(function, &corner)) {
                Some(&times) => Ok(times),
                None if self.spent + cost_of_race(&corner, last) > allowance(work) => Err(Outcome::NotRaced),
                None => worker
                    .prepare(Preparation { rehearsal: self.unrehearsed(function, corner), hall: None })
                    .and_then(|()| worker.settle(Some(deadline)))
                    .and_then(|()| self.hold_race(function, &corner, || race(worker, &shrink))),
            };
            let times = match (times, last) {
                (Err(Outcome::NotRaced | Outcome::TooLarge), Some((_, times))) => return Ok(gain_of(times)),
                (times, _) => times?,
            };
            let gain = gain_of(times);
            let at_best = gain * (last_limit as f64 / limit as f64).powi(growth);
            if gain >= CLEAR_GAIN || limit >= last_limit || (limit >= LARGE_CORNER / 2 && at_best < 1.0) {
                return Ok(gain);
            }
            (limit, last) = (last_limit.min(2 * limit), Some((corner, times)));
        }
    }

    /// The corner, the first time that it is asked for.
    fn unrehearsed(&mut self, function: usize, corner: Work) -> Option<Work> {
        self.rehearsed.insert((class(function, &corner), flags(&corner))).then_some(corner)
    }

    fn hold_race(
        &mut self,
        function: usize,
        corner: &Work,
        race: impl FnOnce() -> Result<[Duration; 2], Outcome>,
    ) -> Result<[Duration; 2], Outcome> {
        let (start, times) = (Instant::now(), race());
        self.spent += start.elapsed();
        let ([on_devices, on_host], name, sizes) = (times?, corner.name(), shown(corner.sizes()));
        inform(format_args!("{name} {sizes}: {on_devices:.2?} on the devices, {on_host:.2?} on the host"));
        self.times.insert(class(function, corner), [on_devices, on_host]);
        times
    }
}

/// A new hall, if the solve needs one, and pinning that within the call would cost more than the devices save.
fn hall_to_pin_first(worker: &mut Worker, solve: &Solve, gain: f64) -> Result<Option<Hall>, Outcome> {
    let saving = least_time_on_host(&Work::Solve(*solve)).as_secs_f64() * (1.0 - 1.0 / gain);
    let is_dear = !worker.has_room_for(solve) && solve.staged_bytes() as f64 / PINNED_BYTES_A_SECOND > saving;
    is_dear.then(|| Ok(worker.room_for(solve)?.0)).transpose()
}

/// With this call, which has yet to run.
fn allowance(work: &Work) -> Duration {
    let so_far = Duration::from_nanos(NANOSECONDS_IN_LARGE_CALLS.load(Relaxed));
    (so_far + least_time_on_host(work)).mul_f64(ALLOWANCE)
}

/// `last` is the race on the next smaller corner.
fn cost_of_race(corner: &Work, last: Option<(Work, [Duration; 2])>) -> Duration {
    LAPS * last.map_or(2 * least_time_on_host(corner), |(smaller, [on_devices, on_host])| {
        (on_devices + on_host).mul_f64(corner.operations() as f64 / smaller.operations() as f64)
    })
}

fn class(function: usize, work: &Work) -> Class {
    match work {
        Work::Product(call) => (function, call.on_right, [Vectors::None; 2], call.sizes()),
        Work::Solve(solve) => (function, solve.on_right, solve.vectors, solve.sizes),
    }
}

fn flags(work: &Work) -> Flags {
    match work {
        Work::Product(call) => {
            (call.lower, call.unit_diagonal, [call.a, call.b.unwrap_or(call.a)].map(|it| it.transpose))
        }
        Work::Solve(solve) => (solve.lower, solve.unit_diagonal, [solve.transpose; 2]),
    }
}

/// To one of 512, 768, 1024, 1536 and so on.
fn rounded_down(size: usize) -> usize {
    size & (3 << size.max(2).ilog2().saturating_sub(1))
}

/// `reset` comes before each lap, and is not timed.
pub fn best_of_laps(
    worker: &mut Worker,
    reset: impl Fn(&Worker),
    lap: impl Fn(&mut Worker) -> Result<(), Outcome>,
) -> Result<Duration, Outcome> {
    (0..LAPS).try_fold(Duration::MAX, |best, _| {
        reset(worker);
        let start = Instant::now();
        lap(worker).map(|()| best.min(start.elapsed()))
    })
}

#[test]
fn the_second_call_waits_in_proportion_to_its_size() {
    let seconds = Duration::from_secs;
    let first = FirstCall { time: seconds(64), least_time: seconds(16) };
    assert_eq!([1, 16, 100].map(|least_time| first.patience(seconds(least_time))), [2, 32, 32].map(seconds));
}
