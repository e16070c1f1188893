//! The BLAS that the program would have used: finding it, and calling it.

use std::cell::Cell;
use std::ffi::CStr;
use std::ops::Range;

use once_cell::race::OnceBox;

use crate::arguments::{Arguments, Interface};
use crate::call::Call;
use crate::loader::{Function, Loaded, Scope};
use crate::routine::{Family, Routine};

/// The number of names in `exports.c`.
const EXPORTS: usize = 270;

/// For each name, a list that only grows. It needs no lock, which a fork could leave held.
static BINDINGS: [OnceBox<Binding>; EXPORTS] = [const { OnceBox::new() }; EXPORTS];

thread_local!(static IS_INSIDE: Cell<bool> = const { Cell::new(false) });

/// Libraries that are loaded privately may each have a BLAS of their own, under the same names.
struct Binding {
    callers: Range<usize>,
    host: HostBlas,
    next: OnceBox<Binding>,
}

/// One routine of the host BLAS.
pub struct HostBlas {
    pub routine: Routine,
    pub interface: Interface,
    pub function: Function,
    /// The tiles of every routine need it.
    gemm: Option<Function>,
}

impl HostBlas {
    /// What the export with this index stands in for, when the code at `caller` calls it.
    #[inline]
    pub fn known(index: usize, caller: usize) -> Option<&'static Self> {
        let mut bindings = std::iter::successors(BINDINGS.get(index)?.get(), |binding| binding.next.get());
        bindings.find(|binding| binding.callers.contains(&caller)).map(|binding| &binding.host)
    }

    /// Makes it [`known`](Self::known).
    #[cold]
    pub fn find(index: usize, name: &CStr, caller: usize) -> Option<&'static Self> {
        let mut binding = Box::new(Binding::new(name.to_str().ok()?, caller)?);
        let mut link = &BINDINGS[index];
        while let Err(refused) = link.set(binding) {
            (binding, link) = (refused, &link.get()?.next);
        }
        Self::known(index, caller)
    }

    /// Whether this thread is in a call that we gave the host BLAS, whose CBLAS may call its Fortran.
    pub fn is_inside() -> bool {
        IS_INSIDE.get()
    }

    pub fn can_finish_tiles(&self) -> bool {
        self.gemm.is_some()
    }

    /// Hands on a call whose inner calls need no watching. An error handler may jump out of it.
    #[inline]
    pub fn pass(&self, arguments: &Arguments) {
        invoke(self.function, arguments);
    }

    /// Hands on a call with good arguments.
    pub fn forward(&self, arguments: &Arguments) {
        inside(|| self.pass(arguments));
    }

    /// Makes a call of this routine, or of gemm.
    pub fn run(&self, call: &Call) {
        let function = self.gemm.filter(|_| call.routine.family == Family::Gemm).unwrap_or(self.function);
        self.interface.write(call, |arguments| inside(|| invoke(function, arguments)));
    }
}

impl Binding {
    fn new(name: &str, caller: usize) -> Option<Self> {
        let routine = Routine::all().find(|routine| name.contains(&routine.name()))?;
        let libraries = Loaded::all();
        let library_at = |address| libraries.iter().find(|library| library.addresses.contains(&address));
        let ours = &library_at(BINDINGS.as_ptr().addr())?.addresses;
        let find = |scope: Scope, name| scope.find(name).filter(|found| !ours.contains(&found.address()));
        let find_in = |library: &Loaded| find(library.scope()?, name);

        let (function, callers) = match find(Scope::NEXT, name) {
            Some(function) => (function, 0..usize::MAX),
            None => {
                let own = library_at(caller);
                // A tail call hides the true caller, and a linker drops a BLAS of which only level 3 is used.
                let function = own.into_iter().chain(&libraries).find_map(find_in);
                let function = function.or_else(|| find(Scope::load(c"libblas.so.3").ok()?, name))?;
                (function, own.map_or(caller..caller + 1, |library| library.addresses.clone()))
            }
        };
        let blas =
            Loaded::all().iter().find(|library| library.addresses.contains(&function.address()))?.scope()?;
        let gemm_name = name.replace(&routine.name(), &Routine { family: Family::Gemm, ..routine }.name());
        let is_cblas = name.contains("cblas_");
        let interface =
            Interface { is_cblas, has_long_integers: name.contains("64") || has_long_integers(blas) };
        let host = HostBlas { routine, interface, function, gemm: find(blas, &gemm_name) };
        Some(Self { callers, host, next: OnceBox::new() })
    }
}

/// Some builds have 64-bit integers under the usual names. This asks for a dot product whose length is 1 as a
/// short integer, and negative as a long one.
fn has_long_integers(blas: Scope) -> bool {
    type Dot = unsafe extern "C" fn(&i64, &f64, &i64, &f64, &i64) -> f64;
    // SAFETY: the signature is ddot's, and it reads one element at most.
    blas.find("ddot_")
        .is_some_and(|dot| unsafe { dot.typed::<Dot>()(&(-1 << 32 | 1), &1.0, &1, &1.0, &1) } == 0.0)
}

fn inside(work: impl FnOnce()) {
    IS_INSIDE.set(true);
    work();
    IS_INSIDE.set(false);
}

#[inline]
#[rustfmt::skip]
fn invoke(function: Function, arguments: &Arguments) {
    type W = usize;
    type Any = unsafe extern "C-unwind" fn(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, f64, f64);
    let Arguments { words: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o], reals: [x, y] } = *arguments;
    // SAFETY: see `Arguments`. They are the program's own, or describe parts of its matrices.
    unsafe { function.typed::<Any>()(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, x, y) }
}
