//! Calling the BLAS that the program is bound to.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use clblas_host_common::call::Call;
use clblas_host_common::routine::{Family, Routine};

use crate::arguments::{Arguments, Interface};

/// One routine of one BLAS, under one spelling.
pub struct HostBlas {
    pub routine: Routine,
    pub is_cblas: bool,
    pub functions: Functions,
    /// In bytes, or 0 until the first call: the BLAS cannot be asked before its constructors have run.
    pub integer_width: AtomicU8,
}

/// Addresses in one module, all of the same spelling.
#[derive(Clone, Copy, PartialEq)]
pub struct Functions {
    pub own: usize,
    /// The C string that names it.
    pub name: usize,
    /// The tiles of every routine need it.
    pub gemm: usize,
    pub ddot: usize,
}

impl HostBlas {
    #[inline]
    pub fn known_interface(&self) -> Option<Interface> {
        let width = self.integer_width.load(Relaxed);
        (width != 0).then_some(Interface { is_cblas: self.is_cblas, has_long_integers: width == 8 })
    }

    pub fn interface(&self) -> Interface {
        self.known_interface().unwrap_or_else(|| {
            let has_long_integers = self.has_long_integers();
            self.integer_width.store(if has_long_integers { 8 } else { 4 }, Relaxed);
            Interface { is_cblas: self.is_cblas, has_long_integers }
        })
    }

    /// Names do not tell. This asks for a dot product whose length is 1 as a short integer, and negative as a long one.
    fn has_long_integers(&self) -> bool {
        type Dot<Integer> = unsafe extern "C" fn(Integer, &f64, Integer, &f64, Integer) -> f64;
        let (ddot, length) = (self.functions.ddot, -1_i64 << 32 | 1);
        // SAFETY: the signatures are ddot's, and it reads one element at most.
        let product = unsafe {
            if self.is_cblas {
                std::mem::transmute::<usize, Dot<i64>>(ddot)(length, &1.0, 1, &1.0, 1)
            } else {
                std::mem::transmute::<usize, Dot<&i64>>(ddot)(&length, &1.0, &1, &1.0, &1)
            }
        };
        product == 0.0
    }

    /// Hands on the program's own call.
    #[inline]
    pub fn pass(&self, arguments: &Arguments) {
        invoke(self.functions.own, arguments);
    }

    /// Makes a call of this routine, or of gemm.
    pub fn run(&self, call: &Call) {
        let Functions { own, gemm, .. } = self.functions;
        let function = if call.routine.family == Family::Gemm { gemm } else { own };
        self.interface().write(call, |arguments| invoke(function, arguments));
    }
}

#[inline]
#[rustfmt::skip]
fn invoke(function: usize, arguments: &Arguments) {
    type W = usize;
    type Any = unsafe extern "C-unwind" fn(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, f64, f64);
    let Arguments { words: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o], reals: [x, y] } = *arguments;
    // SAFETY: see `Arguments`. They are the program's own, or describe parts of its matrices.
    unsafe { std::mem::transmute::<usize, Any>(function)(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, x, y) }
}
