//! Testing one call.

use std::fmt;
use std::ops::AddAssign;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::call::Call;
use crate::check::{Coverage, Inputs, check_guards};
use crate::device::HostCopies;
use crate::library::{Library, Staged};

/// Every operand before and after, and the outputs once more to compare.
pub const HOST_COPIES: HostCopies = HostCopies { of_inputs: 2, of_outputs: 3 };

/// Where the time of some tests went.
#[derive(Clone, Copy, Default)]
pub struct Times {
    host: Duration,
    uploads: Duration,
    downloads: Duration,
    /// Longer than the second runs by the time that it takes to build kernels.
    first_runs: Duration,
    second_runs: Duration,
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}

/// Makes `call` under the settings in force, and tests all that it promises: its results, that it
/// reads and writes nothing else, and that it repeats bit for bit.
pub fn verify_call(library: &Library, call: &Call) -> Result<()> {
    verify_timed(library, call, &mut Times::default())
}

pub fn verify_timed(library: &Library, call: &Call, times: &mut Times) -> Result<()> {
    let inputs = timed(&mut times.host, || Inputs::poisoned(call));
    let operands = || inputs.operands.iter().enumerate();
    let staged = timed(&mut times.uploads, || Staged::new(library, call, &inputs))?;
    timed(&mut times.first_runs, || staged.run())?;
    let read_all = || operands().map(|(index, _)| staged.read(index)).collect::<Result<Vec<_>>>();
    let after = timed(&mut times.downloads, read_all)?;
    timed(&mut times.host, || {
        staged.effect(&after).check(Coverage::Whole)?;
        operands().try_for_each(|(index, operand)| {
            check_guards(call, operand, &inputs.arrays[index], &after[index])
        })
    })?;
    timed(&mut times.uploads, || staged.restore())?;
    timed(&mut times.second_runs, || staged.run())?;
    for (index, operand) in operands().filter(|(_, operand)| operand.is_output()) {
        let again = timed(&mut times.downloads, || staged.read(index))?;
        ensure!(again == after[index], "a second run leaves other bits in {}", operand.word);
    }
    Ok(())
}

impl AddAssign for Times {
    fn add_assign(&mut self, other: Self) {
        self.host += other.host;
        self.uploads += other.uploads;
        self.downloads += other.downloads;
        self.first_runs += other.first_runs;
        self.second_runs += other.second_runs;
    }
}

impl fmt::Display for Times {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [host, up, down, first, second] =
            [self.host, self.uploads, self.downloads, self.first_runs, self.second_runs]
                .map(|time| time.as_secs_f64());
        write!(
            formatter,
            "host {host:.2}, uploads {up:.2}, downloads {down:.2}, first runs {first:.2}, second runs {second:.2}"
        )
    }
}
