//! Measures what floats, doubles and bytes cost on the device, which decides when the residues engine is chosen.

use std::time::Duration;

use anyhow::{Context, Result};
use clBLAS::device::Rates;
use clBLAS::settings::Settings;

use crate::bench::timing::{time_call, time_copy};
use crate::call::{Call, restart_with};
use crate::check::Inputs;
use crate::device::Device;
use crate::library::Library;

const TIME_PER_CALL: Duration = Duration::from_millis(40);
/// A call of this many seconds is long enough: the next size up takes eight times as long.
const LONG_CALL: f64 = 0.01;
/// Products of bytes in one of uniform doubles.
const PLANES: f64 = 14.0;
/// What such a product of squares reads and writes for each element of C, outside the kernel that multiplies.
const TRAFFIC: f64 = 2.0 * 8.0 + 2.0 * (8.0 + PLANES) + (PLANES + 8.0);

pub fn measure(device: &Device, library: &Library, settings: &Settings) -> Result<Rates> {
    // The order of the largest square product that is worth the time, and its seconds.
    let time = |routine: &str, engine| {
        restart_with(Settings { engine: Some(engine), tensor_cores: true, ..settings.clone() });
        let mut reached = None;
        for call in Call::expand(&format!("{routine}:128,256,512,1024,2048,4096"), &[])? {
            if device.admit(&call).is_err() || call.traffic() > device.info.global_bytes / 16 {
                break;
            }
            let seconds = time_call(library, &call, &Inputs::plain(&call), TIME_PER_CALL)?;
            reached = Some((call.sizes[0] as f64, seconds));
            if seconds > LONG_CALL {
                break;
            }
        }
        reached.with_context(|| format!("the device cannot run {routine}"))
    };
    let traffic = (device.info.global_bytes / 16).min(device.info.max_buffer_bytes).min(1 << 29);
    let memory = traffic as f64 / time_copy(library, traffic, TIME_PER_CALL)?;
    let (order, seconds) = time("dgemm", "residues")?;
    let multiplying =
        (seconds - TRAFFIC * order * order / (memory * Rates::SHARE_OF_A_COPY)).max(seconds / 2.0);

    let operations = |(order, seconds): (f64, f64)| 2.0 * order.powi(3) / seconds;
    let rates = [
        operations(time("sgemm", "portable")?),
        operations(time("dgemm", "portable")?),
        PLANES * operations((order, multiplying)),
        memory,
    ];
    Ok(Rates::from_values(rates.map(|rate| rate / 1e9)))
}
