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

/// This many states stay however long they rest.
const ALWAYS_KEPT: usize = 8;
/// More stay while they are in use, so that a program with many live contexts does not keep rebuilding.
const MOST_KEPT: usize = 32;
const IDLE: Duration = Duration::from_secs(2);

struct Slot {
    state: Arc<DeviceState>,
    last_used: AtomicU64,
}

static SLOTS: RwLock<Vec<Slot>> = RwLock::new(Vec::new());

fn now() -> u64 {
    static START: Lazy<Instant> = Lazy::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

fn look_up(slots: &[Slot], context: Context, device: Device) -> Option<Arc<DeviceState>> {
    let slot = slots
        .iter()
        .find(|slot| slot.state.hold.context() == context && slot.state.hold.device() == device)?;
    // A lone state has no rival in age, and most programs need never read the clock.
    if slots.len() > 1 {
        slot.last_used.store(now(), Relaxed);
    }
    Some(slot.state.clone())
}

/// No OpenCL call is made under the lock, neither to make a state nor to drop one.
pub fn find(queue: Queue) -> Result<Arc<DeviceState>> {
    let (context, device) = (queue.context()?, queue.device()?);
    if let Some(state) = look_up(&SLOTS.read(), context, device) {
        return Ok(state);
    }
    let state = Arc::new(DeviceState::new(context, device)?);
    let evicted;
    {
        let mut slots = SLOTS.write();
        if let Some(made_meanwhile) = look_up(&slots, context, device) {
            return Ok(made_meanwhile);
        }
        slots.push(Slot { state: state.clone(), last_used: AtomicU64::new(now()) });
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.last_used.load(Relaxed)));
        let idle_before = now().saturating_sub(IDLE.as_nanos() as u64);
        let busy = slots.iter().filter(|slot| slot.last_used.load(Relaxed) >= idle_before).count();
        let kept = busy.clamp(ALWAYS_KEPT, MOST_KEPT).min(slots.len());
        evicted = slots.split_off(kept);
    }
    drop(evicted);
    Ok(state)
}

pub fn clear() {
    let slots = std::mem::take(&mut *SLOTS.write());
    drop(slots);
}
