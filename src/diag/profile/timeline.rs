//! Calls and kernels in the Trace Event format, which Perfetto opens.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use super::{HostCall, KernelRun};
use crate::diag::log;

/// About 20 MB in memory.
const MOST_SLICES: usize = 1 << 18;

/// A row of the timeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Thread(usize),
    Queue(usize),
}

struct Track {
    id: usize,
    /// Turns the owner's clock into ours. It is fixed once, so that slices keep their distances.
    clock_offset: i64,
}

/// Times are in nanoseconds. Names are identifiers, so JSON needs no escapes for them.
struct Slice {
    name: &'static str,
    routine: &'static str,
    track: usize,
    start: i64,
    length: u64,
}

pub struct Timeline {
    origin: Instant,
    tracks: HashMap<Owner, Track>,
    slices: Vec<Slice>,
}

impl Timeline {
    pub fn new(origin: Instant) -> Self {
        Self { origin, tracks: HashMap::new(), slices: Vec::new() }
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
            let id = self.tracks.len() + 1;
            let track = self.tracks.entry(owner).or_insert(Track { id, clock_offset });
            let ([name, routine], start) = (names, start.wrapping_add(track.clock_offset).max(0));
            self.slices.push(Slice { name, routine, track: track.id, start, length });
        }
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        if self.slices.len() == MOST_SLICES {
            log::warning(format_args!(
                "CLBLAS_PROFILE: the timeline holds only the first {MOST_SLICES} slices"
            ));
        }
        let mut out = BufWriter::new(File::create(path)?);
        write!(
            out,
            r#"{{"traceEvents":[{{"ph":"M","pid":1,"name":"process_name","args":{{"name":"clBLAS"}}}}"#
        )?;
        for (owner, Track { id, .. }) in &self.tracks {
            let name = match owner {
                Owner::Thread(thread) => format!("calls from thread {thread:#x}"),
                Owner::Queue(queue) => format!("kernels on queue {queue:#x}"),
            };
            writeln!(out, ",")?;
            write!(
                out,
                r#"{{"ph":"M","pid":1,"tid":{id},"name":"thread_name","args":{{"name":"{name}"}}}}"#
            )?;
        }
        for Slice { name, routine, track, start, length } in &self.slices {
            let (start, length) = (*start as f64 / 1e3, *length as f64 / 1e3);
            writeln!(out, ",")?;
            write!(
                out,
                r#"{{"ph":"X","pid":1,"tid":{track},"name":"{name}","cat":"{routine}","ts":{start:.3},"dur":{length:.3}}}"#
            )?;
        }
        writeln!(out, "]}}")?;
        out.flush()
    }
}
