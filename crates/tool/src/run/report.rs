//! What `clblas run --report` ends with.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use clblas_host_common::routine::Name;
use clblas_host_common::tally::{Outcome, Tally};
use clblas_host_common::work::shown;

/// `lifetime` is that of the whole program.
pub fn table(tally: &Tally, lifetime: Duration) -> String {
    let billions = |count: &AtomicU64| count.load(Relaxed) as f64 / 1e9;
    let mut rows = String::new();
    let (mut offloaded, mut all) = (0, 0);
    for (name, (outcome, place)) in Name::all().flat_map(|name| Outcome::PLACES.map(|place| (name, place))) {
        let count = tally.count(name, outcome);
        let (calls, work, seconds) =
            (count.calls.load(Relaxed), billions(&count.operations), billions(&count.nanoseconds));
        if calls > 0 {
            let largest = count.largest().map_or("-".into(), shown);
            rows += &format!("{name:<7} {calls:>9} {largest:>18} {work:>12.3} {seconds:>9.3}  {place}\n");
        }
        all += calls;
        offloaded += if outcome == Outcome::Offloaded { calls } else { 0 };
    }
    if all == 0 {
        return "clblas run: no call was seen; the program made none that we take, or its BLAS is out of reach\n".into();
    }
    for (device, tiles) in tally.tiles.iter().map(|tiles| tiles.load(Relaxed)).enumerate() {
        if tiles > 0 {
            rows += &format!("tiles on device {device}: {tiles}\n");
        }
    }
    let (seen, whole) = (billions(&tally.nanoseconds), lifetime.as_secs_f64());
    format!(
        "clblas run: {offloaded} of {all} calls were offloaded\n\
         routine     calls            largest        GFLOP   seconds  where\n\
         {rows}these calls took {seen:.2} s, which is {:.0}% of the program's {whole:.2} s\n",
        100.0 * seen / whole
    )
}
