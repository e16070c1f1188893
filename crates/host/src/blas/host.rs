//! Calling the BLAS that the program is bound to.

use clblas_host_common::call::Call;
use clblas_host_common::routine::{Family, Routine};

use super::arguments::Interface;
use crate::words::{self, Arguments, Width};

/// One routine of one BLAS, under one spelling.
pub struct HostBlas {
    pub routine: Routine,
    pub is_cblas: bool,
    pub own: usize,
    /// Of the same module and spelling. The tiles of every routine need it.
    pub gemm: usize,
    pub ddot: usize,
    pub width: Width,
}

impl HostBlas {
    #[inline]
    pub fn known_interface(&self) -> Option<Interface> {
        Some(Interface { is_cblas: self.is_cblas, integers: self.width.known()? })
    }

    pub fn interface(&self) -> Interface {
        Interface { is_cblas: self.is_cblas, integers: self.width.or_ask(|| self.has_long_integers()) }
    }

    /// Names do not tell. This asks for a dot product whose length is 1 as a short integer, and negative as a long one.
    fn has_long_integers(&self) -> bool {
        type Dot<Integer> = unsafe extern "C" fn(Integer, &f64, Integer, &f64, Integer) -> f64;
        let (ddot, length) = (self.ddot, -1_i64 << 32 | 1);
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
        // SAFETY: they are the program's own.
        unsafe { words::invoke(self.own, arguments) }
    }

    /// Makes a call of this routine, or of gemm.
    pub fn run(&self, call: &Call) {
        let function = if call.routine.family == Family::Gemm { self.gemm } else { self.own };
        // SAFETY: the call describes parts of the program's matrices.
        self.interface().write(call, |arguments| unsafe { words::invoke(function, arguments) });
    }
}
