//! The method of measurement: the host's clock from the call to the end of the wait, warm, the median.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::call::{Call, Family, Parameter};
use crate::check::Inputs;
use crate::device::{Device, HostCopies};
use crate::library::{Buffer, Library, Staged};

/// Calls shorter than this are timed in bursts of [`BURST`], back to back.
const SHORT_CALL: Duration = Duration::from_micros(200);
const BURST: u32 = 20;
const LEAST_SAMPLES: usize = 5;

/// Says why `call` cannot be timed, if it cannot.
pub fn find_room(device: &Device, call: &Call) -> Result<()> {
    let copies = Inputs::plain_copies(call);
    device.find_room(call, HostCopies { of_inputs: copies, of_outputs: copies })
}

/// Checks one run of `call` under the settings in force, then times it for about `budget`. Gives seconds.
pub fn time_call(library: &Library, call: &Call, inputs: &Inputs, budget: Duration) -> Result<f64> {
    let staged = Staged::new(library, call, inputs)?;
    staged.run()?;
    staged.check_sample().context("wrong result")?;
    time_staged(&staged, call, budget)
}

/// Times a call that has run before, and so has its kernels built.
pub fn time_staged(staged: &Staged, call: &Call, budget: Duration) -> Result<f64> {
    // An operand that is multiplied again and again drifts to infinity, or through the subnormals to zero.
    let drifts = matches!(call.family(), Family::Scal | Family::Rotm | Family::Rotg | Family::Rotmg)
        || call.routine.takes(Parameter::Diag)
        || call.family().is_solver()
        || call.scalars(0)[1].norm() > 1.0;
    median_time(budget, |repeats| {
        if drifts {
            staged.restore()?;
        }
        // A solver's second call in a row would get its own output, and might fail or converge at once.
        clock(if call.family().is_solver() { 1 } else { repeats }, || staged.start(), || staged.finish())
    })
}

/// Times the copy that reads and writes `traffic` bytes in all.
pub fn time_copy(library: &Library, traffic: usize, budget: Duration) -> Result<f64> {
    let buffer = || {
        let buffer = Buffer::new(&*library.memory, traffic.div_ceil(2))?;
        buffer.fill(&vec![1; traffic.div_ceil(2).min(1 << 20)]).map(|()| buffer)
    };
    let (from, to) = (buffer()?, buffer()?);
    library.memory.finish()?;
    median_time(budget, |repeats| clock(repeats, || to.copy_from(&from), || library.memory.finish()))
}

fn clock(repeats: u32, start: impl Fn() -> Result<()>, finish: impl Fn() -> Result<()>) -> Result<Duration> {
    let started = Instant::now();
    (0..repeats).try_for_each(|_| start())?;
    finish()?;
    Ok(started.elapsed() / repeats)
}

fn median_time(budget: Duration, sample: impl Fn(u32) -> Result<Duration>) -> Result<f64> {
    let started = Instant::now();
    let first = sample(1)?;
    if first > 2 * budget.max(Duration::from_millis(100)) {
        return Ok(first.as_secs_f64());
    }
    // The first may have woken the device, so a second has a say in whether the call is short.
    let repeats = if first.min(sample(1)?) < SHORT_CALL { BURST } else { 1 };
    let mut samples = Vec::new();
    while samples.len() < LEAST_SAMPLES.min(1 + (4 * budget).div_duration_f64(first) as usize)
        || started.elapsed() < budget
    {
        samples.push(sample(repeats)?.as_secs_f64());
    }
    median(samples).context("nothing was timed")
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
