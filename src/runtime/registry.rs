//! The one global cache: the state of each (context, device) in use.
//!
//! Our programs keep their context alive, so OpenCL can never tell us that the caller has finished
//! with one. States are dropped by age instead.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use once_cell::sync::Lazy;
use parking_lot::RwLock;

use super::device::DeviceState;
use crate::cl::{Context, Device, Queue};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::sys;

/// This many states stay however long they rest.
const ALWAYS_KEPT: usize = 8;
/// More stay while they are in use, so that a program with many live contexts does not keep rebuilding.
const MOST_KEPT: usize = 32;
const IDLE: Duration = Duration::from_secs(2);

struct Kept {
    state: Arc<DeviceState>,
    last_used: AtomicU64,
}

static STATES: RwLock<Vec<Kept>> = RwLock::new(Vec::new());

fn now() -> u64 {
    static START: Lazy<Instant> = Lazy::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

fn look_up(states: &[Kept], context: Context, device: Device) -> Option<Arc<DeviceState>> {
    let kept = states.iter().find(|kept| {
        kept.state.builder.hold.context() == context && kept.state.builder.hold.device() == device
    })?;
    // A lone state has no rival in age, and most programs need never read the clock.
    if states.len() > 1 {
        kept.last_used.store(now(), Relaxed);
    }
    Some(kept.state.clone())
}

/// No OpenCL call is made under the lock, neither to make a state nor to drop one.
pub fn find(queue: Queue, kernels: &'static [&'static Kernel]) -> Result<Arc<DeviceState>> {
    let (context, device) = (queue.context()?, queue.device()?);
    if let Some(state) = look_up(&STATES.read(), context, device) {
        return Ok(state);
    }
    sys::stay_loaded();
    let state = Arc::new(DeviceState::new(context, device, kernels)?);
    let evicted;
    {
        let mut states = STATES.write();
        if let Some(made_meanwhile) = look_up(&states, context, device) {
            return Ok(made_meanwhile);
        }
        states.push(Kept { state: state.clone(), last_used: AtomicU64::new(now()) });
        states.sort_by_key(|kept| std::cmp::Reverse(kept.last_used.load(Relaxed)));
        let idle_before = now().saturating_sub(IDLE.as_nanos() as u64);
        let busy = states.iter().filter(|kept| kept.last_used.load(Relaxed) >= idle_before).count();
        let count = busy.clamp(ALWAYS_KEPT, MOST_KEPT).min(states.len());
        evicted = states.split_off(count);
    }
    drop(evicted);
    Ok(state)
}

pub fn clear() {
    let states = std::mem::take(&mut *STATES.write());
    drop(states);
}
