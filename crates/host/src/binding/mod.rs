//! Puts a door in front of each function that we take, in each BLAS and LAPACK of the process.
//!
//! A library that exported the BLAS's names would take every caller's binding, and would have to guess which BLAS
//! each had meant. So the loader binds as it does without us, and we change only where a definition leads: in the
//! BLAS's symbol table, for bindings to come, and in the slots that have been filled already. Every door then has one
//! true function behind it. Where a change cannot be made, calls go straight to the BLAS.

mod doors;
mod module;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use clblas_host_common::routine::{Family, Routine, Solver};
use doors::Function;
pub use doors::{Host, behind};
use module::{Definition, Module};

use crate::blas::HostBlas;
use crate::lapack::HostLapack;
use crate::words::Width;

/// What stands before and after a routine's name: the usual forms; those with 64-bit integers in OpenBLAS, and in
/// Netlib and MKL; and those in Python's wheels.
const SPELLINGS: [(&str, &str); 9] = [
    ("", "_"),
    ("cblas_", ""),
    ("", "_64_"),
    ("cblas_", "64_"),
    ("cblas_", "_64"),
    ("scipy_", "_"),
    ("scipy_cblas_", ""),
    ("scipy_", "_64_"),
    ("scipy_cblas_", "64_"),
];

/// How many modules the process had ever loaded when we last looked.
static LOADS_SEEN: AtomicU64 = AtomicU64::new(0);

/// The address of each function's door, by its own. A large library has thousands of slots to look up.
type Diversions = BTreeMap<usize, usize>;

/// `initialised` is an address in a module whose constructors are about to run.
pub fn divert_new_modules(initialised: usize) {
    module::with_list_locked(|loads| {
        let new = (loads - LOADS_SEEN.load(Relaxed)) as usize;
        if new == 0 {
            return;
        }
        let modules = Module::all();
        let modules = &modules[modules.len().saturating_sub(new)..];
        // Otherwise they are another thread's, and the loader may still be binding them.
        if !modules.iter().any(|module| module.contains(initialised)) {
            return;
        }
        LOADS_SEEN.store(loads, Relaxed);
        let diversions: Diversions = modules.iter().flat_map(divert_definitions).collect();
        if !diversions.is_empty() {
            modules.iter().for_each(|module| divert_slots(module, &diversions));
        }
    });
}

/// `dladdr`, for which a door is the function behind it.
pub fn locate(address: usize, info: &mut libc::Dl_info) -> bool {
    let function = doors::behind_address(address);
    let place = function.map_or(address, |function| function.host.addresses()[0]);
    // SAFETY: this only compares the address, and without flags it fills nothing but `info`.
    let is_found = unsafe { libc::dladdr1(place as _, info, std::ptr::null_mut(), 0) } != 0;
    if let Some(&Function { name, .. }) = function.filter(|_| is_found) {
        (info.dli_sname, info.dli_saddr) = (name as _, address as _);
    }
    is_found
}

fn divert_definitions(module: &Module) -> Diversions {
    // All are looked up before any is changed.
    let mut found = Vec::new();
    for (prefix, suffix) in SPELLINGS {
        let find = |[precision, family]: [&str; 2]| module.function([prefix, precision, family, suffix]);
        found.extend(
            blas_routines(find, prefix.contains("cblas")).into_iter().chain(lapack_routines(find)).flatten(),
        );
    }
    let divert = |(own, host): (Definition, Host)| {
        doors::behind_address(own.address).is_none().then_some(())?;
        let door = doors::assign(Function { host, name: own.name })?;
        module.redefine(&own, door);
        Some((own.address, door))
    };
    found.into_iter().filter_map(divert).collect()
}

/// Without ddot we cannot learn the width of the integers. So tracers and other wrappers stay in front of us.
fn blas_routines(
    find: impl Fn([&str; 2]) -> Option<Definition>,
    is_cblas: bool,
) -> Option<Vec<(Definition, Host)>> {
    let ddot = find(["d", "dot"])?.address;
    let host = |routine: Routine| {
        let (own, gemm) = (
            find(routine.name_in_parts())?,
            find(Routine { family: Family::Gemm, ..routine }.name_in_parts())?,
        );
        let host = HostBlas {
            routine,
            is_cblas,
            own: own.address,
            gemm: gemm.address,
            ddot,
            width: Width::default(),
        };
        Some((own, Host::Blas(host)))
    };
    Some(Routine::all().filter_map(host).collect())
}

/// Here ilaver does what ddot does for a BLAS.
fn lapack_routines(find: impl Fn([&str; 2]) -> Option<Definition>) -> Option<Vec<(Definition, Host)>> {
    let ilaver = find(["i", "laver"])?.address;
    let host = |solver: Solver| {
        let own = find(solver.name_in_parts())?;
        let host = HostLapack::new(solver, own.address, ilaver);
        Some((own, Host::Lapack(host)))
    };
    Some(Solver::all().filter_map(host).collect())
}

fn divert_slots(module: &Module, diversions: &Diversions) {
    for (slot, function) in module.bound_slots() {
        if let Some(&door) = diversions.get(&function) {
            module.overwrite(slot, door);
        }
    }
}
