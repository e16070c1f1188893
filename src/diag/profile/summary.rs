//! The table of routines and their kernels.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::records::{HostCall, KernelRun};

pub struct Summary(BTreeMap<&'static str, Routine>);

#[derive(Default)]
struct Routine {
    calls: u64,
    host_nanoseconds: u64,
    rate_unit: &'static str,
    /// The calls whose device times are known.
    timed: Tally,
    kernels: BTreeMap<&'static str, Tally>,
}

#[derive(Default)]
struct Tally {
    count: u64,
    nanoseconds: u64,
    /// The whole work of the calls that these runs were part of.
    work: f64,
}

impl Summary {
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn routine(&mut self, call: &HostCall) -> &mut Routine {
        let rate_unit = call.work.rate_unit();
        self.0.entry(call.routine).or_insert_with(|| Routine { rate_unit, ..Routine::default() })
    }

    pub fn add_call(&mut self, call: &HostCall) {
        let routine = self.routine(call);
        routine.calls += 1;
        routine.host_nanoseconds += (call.span.end - call.span.start).as_nanos() as u64;
    }

    pub fn add_runs(&mut self, call: &HostCall, runs: &[KernelRun]) {
        let routine = self.routine(call);
        routine.timed.count += 1;
        // The call may have been counted in an earlier report.
        routine.calls = routine.calls.max(routine.timed.count);
        if !runs.is_empty() {
            routine.timed.work += call.work.amount();
        }
        for (index, run) in runs.iter().enumerate() {
            routine.timed.nanoseconds += run.nanoseconds();
            let kernel = routine.kernels.entry(run.kernel).or_default();
            kernel.count += 1;
            kernel.nanoseconds += run.nanoseconds();
            if !runs[..index].iter().any(|earlier| earlier.kernel == run.kernel) {
                kernel.work += call.work.amount();
            }
        }
    }
}

impl Tally {
    /// The cells for total, mean and, if there is a unit for it, rate.
    fn cells(&self, rate_unit: Option<&str>) -> String {
        let nanoseconds = self.nanoseconds as f64;
        if self.nanoseconds == 0 {
            return format!("{0:>12} {0:>12} {0:>10} {1:7}", "-", "");
        }
        let (total, mean) = (nanoseconds / 1e6, nanoseconds / 1e3 / self.count as f64);
        let rate = rate_unit.map(|unit| format!(" {:10.2} {unit:7}", self.work / nanoseconds));
        format!("{total:12.3} {mean:12.1}{}", rate.unwrap_or_default())
    }
}

fn longest_first<'a, T>(rows: &'a BTreeMap<&str, T>, time: fn(&T) -> u64) -> Vec<(&'a str, &'a T)> {
    let mut rows: Vec<_> = rows.iter().map(|(name, row)| (*name, row)).collect();
    rows.sort_by_key(|(_, row)| Reverse(time(row)));
    rows
}

impl Display for Summary {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "{:28} {:>9} {:>12} {:>12} {:>10} {:7} {:>10}",
            "clBLAS profile", "calls", "device ms", "mean us", "rate", "", "host ms"
        )?;
        for (name, routine) in longest_first(&self.0, |routine| routine.timed.nanoseconds) {
            let Routine { calls, host_nanoseconds, rate_unit, timed, kernels } = routine;
            let host = *host_nanoseconds as f64 / 1e6;
            writeln!(out, "{name:28} {calls:9} {} {host:10.3}", timed.cells(Some(rate_unit)))?;
            // The routine's work is no measure of a kernel that only prepares or finishes it.
            let mut rate_unit = Some(*rate_unit);
            for (name, kernel) in longest_first(kernels, |kernel| kernel.nanoseconds) {
                writeln!(
                    out,
                    "  {name:26} {:9} {}",
                    kernel.count,
                    kernel.cells(rate_unit.take()).trim_end()
                )?;
            }
            if timed.count < *calls {
                writeln!(
                    out,
                    "  ({} not timed: unfinished, failed, or too many at once)",
                    calls - timed.count
                )?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;
    use crate::diag::Work;

    #[test]
    fn only_timed_calls_count_towards_means_and_rates() {
        let now = Instant::now();
        let span = now..now + Duration::from_millis(1);
        let call = HostCall { routine: "clblasSgemm", work: Work::Flops(8e6), thread: 1, queue: 1, span };
        let run = |kernel, span| KernelRun { kernel, queued: 0, span, queued_on_host: now };
        let mut summary = Summary::new();
        summary.add_call(&call);
        summary.add_call(&call);
        summary.add_runs(&call, &[run("pack", 0..500), run("pack", 600..1100), run("multiply", 2000..5000)]);
        let text = summary.to_string();
        let rows: Vec<_> =
            text.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        assert_eq!(rows[1], "clblasSgemm 2 0.004 4.0 2000.00 GFLOP/s 2.000");
        assert_eq!(rows[2..4], ["multiply 1 0.003 3.0 2666.67 GFLOP/s", "pack 2 0.001 0.5"]);
        assert!(rows[4].starts_with("(1 not timed"));
    }
}
