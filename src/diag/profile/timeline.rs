//! Calls and kernels in the Trace Event format, which Perfetto opens.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use super::records::{HostCall, KernelRun};
use crate::diag::log;

/// About 20 MB in memory.
const MOST_SLICES: usize = 1 << 18;

/// What a row of the timeline belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Thread(usize),
    Queue(usize),
}

impl Owner {
    fn label(self) -> String {
        match self {
            Self::Thread(thread) => format!("calls from thread {thread:#x}"),
            Self::Queue(queue) => format!("kernels on queue {queue:#x}"),
        }
    }
}

/// Times are in nanoseconds. Names are identifiers, so JSON needs no escapes for them.
struct Slice {
    name: &'static str,
    routine: &'static str,
    owner: Owner,
    start: i64,
    length: u64,
}

pub struct Timeline {
    origin: Instant,
    /// Turns an owner's clock into ours. It is fixed once, so that slices keep their distances.
    clock_offsets: HashMap<Owner, i64>,
    slices: Vec<Slice>,
}

impl Timeline {
    pub fn new(origin: Instant) -> Self {
        Self { origin, clock_offsets: HashMap::new(), slices: Vec::new() }
    }

    fn since_origin(&self, instant: Instant) -> i64 {
        (instant - self.origin).as_nanos() as i64
    }

    pub fn add_call(&mut self, call: &HostCall) {
        let (start, end) = (self.since_origin(call.span.start), self.since_origin(call.span.end));
        self.add(Owner::Thread(call.thread), 0, [call.routine; 2], start, end.abs_diff(start));
    }

    pub fn add_runs(&mut self, call: &HostCall, runs: &[KernelRun]) {
        for run in runs {
            let offset = self.since_origin(run.queued_on_host).wrapping_sub(run.queued as i64);
            let names = [run.kernel, call.routine];
            self.add(Owner::Queue(call.queue), offset, names, run.span.start as i64, run.nanoseconds());
        }
    }

    fn add(&mut self, owner: Owner, clock_offset: i64, names: [&'static str; 2], start: i64, length: u64) {
        if self.slices.len() < MOST_SLICES {
            let clock_offset = *self.clock_offsets.entry(owner).or_insert(clock_offset);
            let ([name, routine], start) = (names, start.wrapping_add(clock_offset).max(0));
            self.slices.push(Slice { name, routine, owner, start, length });
        }
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        if self.slices.len() == MOST_SLICES {
            log::warning(format_args!(
                "CLBLAS_PROFILE: the timeline holds only the first {MOST_SLICES} slices"
            ));
        }
        let mut out = BufWriter::new(File::create(path)?);
        self.write(&mut out)?;
        out.flush()
    }

    /// The format allows no partial overlap within a row, so kernels that ran side by side, as on an
    /// out-of-order queue, go into further rows of their owner.
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write!(
            out,
            r#"{{"traceEvents":[{{"ph":"M","pid":1,"name":"process_name","args":{{"name":"clBLAS"}}}}"#
        )?;
        let mut slices: Vec<&Slice> = self.slices.iter().collect();
        slices.sort_by_key(|slice| slice.start);
        // Each owner's rows, by id, with the time from which they are free.
        let (mut rows, mut row_count) = (HashMap::<Owner, Vec<(usize, i64)>>::new(), 0);
        for &Slice { name, routine, owner, start, length } in slices {
            let rows = rows.entry(owner).or_default();
            let index = rows.iter().position(|&(_, free)| free <= start).unwrap_or(rows.len());
            if index == rows.len() {
                row_count += 1;
                rows.push((row_count, start));
                writeln!(out, ",")?;
                write!(
                    out,
                    r#"{{"ph":"M","pid":1,"tid":{row_count},"name":"thread_name","args":{{"name":"{}"}}}}"#,
                    owner.label()
                )?;
            }
            let (row, free) = &mut rows[index];
            *free = start.saturating_add_unsigned(length);
            let (start, length) = (start as f64 / 1e3, length as f64 / 1e3);
            writeln!(out, ",")?;
            write!(
                out,
                r#"{{"ph":"X","pid":1,"tid":{row},"name":"{name}","cat":"{routine}","ts":{start:.3},"dur":{length:.3}}}"#
            )?;
        }
        writeln!(out, "]}}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernels_that_overlap_get_rows_of_their_own() {
        let mut timeline = Timeline::new(Instant::now());
        for (name, start, length) in [("second", 500, 1000), ("first", 0, 1000), ("third", 1000, 100)] {
            timeline.add(Owner::Queue(16), 0, [name, "clblasSgemm"], start, length);
        }
        let mut text = Vec::new();
        timeline.write(&mut text).unwrap();
        let json: serde_json::Value = serde_json::from_slice(&text).unwrap();
        let events = json["traceEvents"].as_array().unwrap();
        let rows_named = |name: &str| -> Vec<_> {
            let named = events.iter().filter(|event| event["name"] == name);
            named.map(|event| event["tid"].as_u64().unwrap()).collect()
        };
        assert_eq!(["first", "second", "third"].map(rows_named), [[1], [2], [1]]);
        assert_eq!(rows_named("thread_name"), [1, 2]);
    }
}
