//! What `clblas run --report` ends with.

use std::sync::atomic::Ordering::Relaxed;

use clblas_host_common::routine::Routine;
use clblas_host_common::tally::{Outcome, Tally};

const PLACES: [(Outcome, &str); 11] = [
    (Outcome::Offloaded, "device"),
    (Outcome::Small, "host: too small"),
    (Outcome::HostIsFaster, "host: no slower than the device"),
    (Outcome::NoDevice, "host: no device for it"),
    (Outcome::TurnedOff, "host: CLBLAS_HOST_OFFLOAD=never"),
    (Outcome::Busy, "host: the devices were busy"),
    (Outcome::ForkedFromAnAdopter, "host: forked from PID 1 or a subreaper"),
    (Outcome::FloatingPointMode, "host: not the default floating-point mode"),
    (Outcome::NotFinite, "host: the result is not finite"),
    (Outcome::BadArguments, "host: bad arguments"),
    (Outcome::DeviceFailed, "host: after the device failed"),
];

pub fn table(tally: &Tally) -> String {
    let mut rows = String::new();
    let (mut offloaded, mut all) = (0, 0);
    for routine in Routine::all() {
        for (outcome, place) in PLACES {
            let count = tally.count(routine, outcome);
            let (calls, work) = (count.calls.load(Relaxed), count.operations.load(Relaxed) as f64 / 1e9);
            if calls > 0 {
                rows += &format!("{:<7} {calls:>9} {work:>12.3}  {place}\n", routine.name());
            }
            all += calls;
            offloaded += if outcome == Outcome::Offloaded { calls } else { 0 };
        }
    }
    if all == 0 {
        return "clblas run: no level-3 call was seen; the program made none, or its BLAS is out of reach\n"
            .into();
    }
    for (device, tiles) in tally.tiles.iter().map(|tiles| tiles.load(Relaxed)).enumerate() {
        if tiles > 0 {
            rows += &format!("tiles on device {device}: {tiles}\n");
        }
    }
    format!(
        "clblas run: {offloaded} of {all} level-3 calls were offloaded\nroutine     calls        GFLOP  where\n{rows}"
    )
}
