//! Which function stands behind each of the doors in `doors.c`.

use std::sync::OnceLock;

use clblas_host_common::routine::Name;

use crate::blas::HostBlas;
use crate::lapack::HostLapack;
use crate::words::Width;

/// A BLAS with both interfaces takes 60, and a LAPACK 80.
const COUNT: usize = 1024;

unsafe extern "C" {
    safe static clblas_host_doors: [usize; COUNT];
}

pub enum Host {
    Blas(HostBlas),
    Lapack(HostLapack),
}

/// What a door leads to.
pub struct Function {
    pub host: Host,
    /// The C string that names it.
    pub name: usize,
}

impl Host {
    /// Its own address, and those of the other functions that we call for it.
    pub fn addresses(&self) -> [usize; 3] {
        match self {
            Self::Blas(host) => [host.own, host.gemm, host.ddot],
            Self::Lapack(host) => [host.own, host.ilaver, 0],
        }
    }

    fn routine(&self) -> (Name, bool) {
        match self {
            Self::Blas(host) => (Name::Blas(host.routine), host.is_cblas),
            Self::Lapack(host) => (Name::Lapack(host.solver), false),
        }
    }

    fn width(&self) -> &Width {
        match self {
            Self::Blas(host) => &host.width,
            Self::Lapack(host) => &host.width,
        }
    }
}

/// Filled from the start, under the loader's lock.
static FUNCTIONS: [OnceLock<Function>; COUNT] = [const { OnceLock::new() }; COUNT];

#[inline]
pub fn behind(door: usize) -> &'static Function {
    FUNCTIONS[door].get().expect("a door's address is given out only when it has a function")
}

/// `None` if the address is no door's.
pub fn behind_address(address: usize) -> Option<&'static Function> {
    FUNCTIONS[clblas_host_doors.iter().position(|&door| door == address)?].get()
}

/// The address of a door that leads to `function`, unless all are taken.
pub fn assign(function: Function) -> Option<usize> {
    // A library that is unloaded and loaded again mostly comes back to the same place.
    let identity = |Function { host, name }: &Function| (host.routine(), host.addresses(), *name);
    let is_same = |old| identity(old) == identity(&function);
    let door = FUNCTIONS.iter().position(|place| place.get().is_none_or(is_same))?;
    FUNCTIONS[door].get_or_init(|| function).host.width().forget();
    Some(clblas_host_doors[door])
}
