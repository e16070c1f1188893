//! Which function stands behind each of the doors in `doors.c`.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use crate::host_blas::HostBlas;

/// A BLAS with both interfaces takes 60.
const COUNT: usize = 1024;

unsafe extern "C" {
    safe static clblas_host_doors: [usize; COUNT];
}

/// Filled from the start, under the loader's lock.
static HOSTS: [OnceLock<HostBlas>; COUNT] = [const { OnceLock::new() }; COUNT];

#[inline]
pub fn behind(door: usize) -> &'static HostBlas {
    HOSTS[door].get().expect("a door's address is given out only when it has a function")
}

/// `None` if the address is no door's.
pub fn behind_address(address: usize) -> Option<&'static HostBlas> {
    HOSTS[clblas_host_doors.iter().position(|&door| door == address)?].get()
}

/// The address of a door that leads to `host`, unless all are taken.
pub fn assign(host: HostBlas) -> Option<usize> {
    // A BLAS that is unloaded and loaded again mostly comes back to the same place.
    let is_same = |old: &HostBlas| {
        (old.routine, old.is_cblas, old.functions) == (host.routine, host.is_cblas, host.functions)
    };
    let door = HOSTS.iter().position(|place| place.get().is_none_or(is_same))?;
    HOSTS[door].get_or_init(|| host).integer_width.store(0, Relaxed);
    Some(clblas_host_doors[door])
}
