//! Whether the devices are faster than the host BLAS. No model knows every pair of them, so they race: on a
//! corner of the call's own inputs, with a copy of that corner of its output.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use clblas_host_common::call::{Block, Call, Shape};
use clblas_host_common::log::inform;
use clblas_host_common::tally::Outcome;

use super::copy::Task;
use super::worker::Worker;
use crate::host_blas::HostBlas;

/// Races start on corners of this size, and double it while the outcome is in doubt.
const FIRST_CORNER: usize = 512;
const LAST_CORNER: usize = 4096;
/// How many times as fast the devices must be. Timings vary by less.
const ENOUGH_GAIN: f64 = 1.25;
/// Arithmetic grows faster than transfers, so a larger call would not lose such a gain.
const CLEAR_GAIN: f64 = 3.0;
/// Each side's best counts. The first builds kernels, or wakes threads.
const LAPS: usize = 3;

/// Calls that share a result: the host's function, the side, and the corner's sizes.
type Class = (usize, bool, [usize; 3]);

/// How many times as fast the devices were in each race so far.
#[derive(Default)]
pub struct Gains(BTreeMap<Class, f64>);

impl Gains {
    /// `Ok` if the devices should have the call.
    pub fn judge(&mut self, worker: &mut Worker, host: &HostBlas, call: &Call) -> Result<(), Outcome> {
        let longest = call.sizes().into_iter().fold(0, usize::max).min(LAST_CORNER);
        let mut limit = FIRST_CORNER;
        loop {
            let gain = self.gain(worker, host, &call.corner(|size| rounded_down(size.min(limit))))?;
            // Doubling the sizes at most doubles the gain, and the last race is the dearest.
            let is_hopeless = 2 * limit == LAST_CORNER && 2.0 * gain < 1.0;
            if gain >= CLEAR_GAIN || is_hopeless || limit >= longest {
                return if gain >= ENOUGH_GAIN { Ok(()) } else { Err(Outcome::HostIsFaster) };
            }
            limit *= 2;
        }
    }

    fn gain(&mut self, worker: &mut Worker, host: &HostBlas, corner: &Call) -> Result<f64, Outcome> {
        let class = (host.functions.own, corner.on_right, corner.sizes());
        if let Some(&gain) = self.0.get(&class) {
            return Ok(gain);
        }
        let gain = race(worker, host, corner)?;
        self.0.insert(class, gain);
        Ok(gain)
    }
}

/// To one of 512, 768, 1024, 1536 and so on.
fn rounded_down(size: usize) -> usize {
    size & (3 << size.ilog2().saturating_sub(1))
}

fn race(worker: &mut Worker, host: &HostBlas, corner: &Call) -> Result<f64, Outcome> {
    let mut scratch = Vec::<u128>::new();
    let bytes = corner.c.rows * corner.c.columns * corner.c.element_bytes;
    scratch.try_reserve_exact(bytes.div_ceil(size_of::<u128>())).map_err(|_| Outcome::HostIsFaster)?;
    let c = Block { address: scratch.as_mut_ptr().expose_provenance(), ld: corner.c.rows, ..corner.c };
    let trial = Call { c, ..*corner };
    let mut best_of = |lap: &dyn Fn(&mut Worker) -> Result<(), Outcome>| {
        (0..LAPS).try_fold(Duration::MAX, |best, _| {
            // SAFETY: the corner is the program's, and the scratch has its size.
            unsafe {
                worker.copier.run(Task {
                    from: corner.c,
                    to: Some(c),
                    shape: Shape::Full,
                    must_be_finite: None,
                })
            };
            let start = Instant::now();
            lap(worker).map(|()| best.min(start.elapsed()))
        })
    };
    let on_devices = best_of(&|worker| worker.work(&mut worker.plan(&trial)?))?;
    let on_host = best_of(&|_| {
        host.run(&trial);
        Ok(())
    })?;
    let (name, [m, n, k]) = (corner.routine.name(), corner.sizes());
    inform(format_args!("{name} {m}x{n}x{k}: {on_devices:.2?} on the devices, {on_host:.2?} on the host"));
    Ok(on_host.div_duration_f64(on_devices))
}
