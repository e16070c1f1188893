//! Puts a door in front of each level-3 function of each BLAS in the process.
//!
//! A library that exported the BLAS's names would take every caller's binding, and would have to guess which BLAS
//! each had meant. So the loader binds as it does without us, and we change only where a definition leads: in the
//! BLAS's symbol table, for bindings to come, and in the slots that have been filled already. Every door then has one
//! true function behind it. Where a change cannot be made, calls go straight to the BLAS.

mod doors;
mod module;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use clblas_host_common::routine::{Family, Routine};
pub use doors::behind;
use module::Module;

use crate::host_blas::{Functions, HostBlas};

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

struct Diversion {
    function: usize,
    door: usize,
}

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
        let diversions: Vec<_> = modules.iter().flat_map(divert_definitions).collect();
        if !diversions.is_empty() {
            modules.iter().for_each(|module| divert_slots(module, &diversions));
        }
    });
}

/// `dladdr`, for which a door is the function behind it.
pub fn locate(address: usize, info: &mut libc::Dl_info) -> bool {
    let functions = doors::behind_address(address).map(|host| host.functions);
    let place = functions.map_or(address, |functions| functions.own);
    // SAFETY: this only compares the address, and without flags it fills nothing but `info`.
    let is_found = unsafe { libc::dladdr1(place as _, info, std::ptr::null_mut(), 0) } != 0;
    if let Some(Functions { name, .. }) = functions.filter(|_| is_found) {
        (info.dli_sname, info.dli_saddr) = (name as _, address as _);
    }
    is_found
}

fn divert_definitions(module: &Module) -> Vec<Diversion> {
    let mut diversions = Vec::new();
    for (prefix, suffix) in SPELLINGS {
        let find = |[precision, family]: [&str; 2]| module.function([prefix, precision, family, suffix]);
        // Without it we cannot learn the width of the integers. Tracers and other wrappers stay in front of us.
        let Some(ddot) = find(["d", "dot"]) else { continue };
        // All are looked up before any is changed.
        let found: Vec<_> = Routine::all().map(|routine| find(routine.name_in_parts())).collect();
        for routine in Routine::all() {
            let gemm = Routine { family: Family::Gemm, ..routine };
            let (Some(own), Some(gemm)) = (&found[routine.index()], &found[gemm.index()]) else { continue };
            if doors::behind_address(own.address).is_some() {
                continue;
            }
            let functions =
                Functions { own: own.address, name: own.name, gemm: gemm.address, ddot: ddot.address };
            let host =
                HostBlas { routine, is_cblas: prefix.contains("cblas"), functions, integer_width: 0.into() };
            if let Some(door) = doors::assign(host) {
                module.redefine(own, door);
                diversions.push(Diversion { function: own.address, door });
            }
        }
    }
    diversions
}

fn divert_slots(module: &Module, diversions: &[Diversion]) {
    for (slot, function) in module.bound_slots() {
        if let Some(diversion) = diversions.iter().find(|diversion| diversion.function == function) {
            module.overwrite(slot, diversion.door);
        }
    }
}
