//! Makes one step as a call of clBLAS.

use std::ptr::{null, null_mut};

use anyhow::{Result, bail};
use clBLAS::capi::*;
use clBLAS::cl::{Buffer, Event, EventRef, Queue};
use clblas_host_common::call::{Call, Scalar};
use clblas_host_common::routine::{Family::*, Name, Precision::*};

use super::outcome;

/// A scalar in the type that a function takes. A real type takes the real part.
pub(super) trait FromScalar {
    fn of(scalar: Scalar) -> Self;
}

impl FromScalar for f32 {
    fn of(scalar: Scalar) -> Self {
        scalar.re as f32
    }
}

impl FromScalar for f64 {
    fn of(scalar: Scalar) -> Self {
        scalar.re
    }
}

impl FromScalar for FloatComplex {
    fn of(scalar: Scalar) -> Self {
        Self { re: scalar.re as f32, im: scalar.im as f32 }
    }
}

impl FromScalar for DoubleComplex {
    fn of(Scalar { re, im }: Scalar) -> Self {
        Self { re, im }
    }
}

/// `buffers` hold A, B and C. Where there is no B, any will do.
#[rustfmt::skip]
pub fn launch_product(queue: Queue, step: &Call, buffers: [&Buffer; 3], after: &[EventRef]) -> Result<Event> {
    let b_factor = step.b.unwrap_or(step.a);
    let side = if step.on_right { clblasRight } else { clblasLeft };
    let uplo = if step.lower { clblasLower } else { clblasUpper };
    let diag = if step.unit_diagonal { clblasUnit } else { clblasNonUnit };
    let [trans_a, trans_b] = [step.a, b_factor].map(|factor| clblasTranspose(factor.transpose as i32));
    let [m, n, k] = step.sizes();
    let [a, b, c] = buffers.map(|buffer| buffer.handle().raw());
    let [lda, ldb, ldc] = [step.a.stored, b_factor.stored, step.c].map(|block| block.staged_at(0).ld);
    macro_rules! scalar {
        ($name:ident) => { FromScalar::of(step.$name) };
    }
    let (count, mut event) = (after.len() as u32, null_mut());
    let list = if after.is_empty() { null() } else { after.as_ptr().cast() };
    macro_rules! call {
        ($($precision:ident: $function:ident),*; $arguments:tt) => {
            match step.routine.precision {
                $($precision => call!($function $arguments),)*
                #[allow(unreachable_patterns)]
                _ => bail!("there is no {}", Name::Blas(step.routine)),
            }
        };
        ($function:ident ($($argument:expr),*)) => {
            $function(clblasColumnMajor, $($argument,)* 1, &mut queue.raw(), count, list, &mut event)
        };
    }
    // SAFETY: the handles are live, and the library checks the buffers' sizes.
    let status = unsafe {
        match step.routine.family {
            Gemm => call!(S: clblasSgemm, D: clblasDgemm, C: clblasCgemm, Z: clblasZgemm;
                (trans_a, trans_b, m, n, k, scalar!(alpha), a, 0, lda, b, 0, ldb, scalar!(beta), c, 0, ldc)),
            Symm => call!(S: clblasSsymm, D: clblasDsymm, C: clblasCsymm, Z: clblasZsymm;
                (side, uplo, m, n, scalar!(alpha), a, 0, lda, b, 0, ldb, scalar!(beta), c, 0, ldc)),
            Hemm => call!(C: clblasChemm, Z: clblasZhemm;
                (side, uplo, m, n, scalar!(alpha), a, 0, lda, b, 0, ldb, scalar!(beta), c, 0, ldc)),
            Syrk => call!(S: clblasSsyrk, D: clblasDsyrk, C: clblasCsyrk, Z: clblasZsyrk;
                (uplo, trans_a, n, k, scalar!(alpha), a, 0, lda, scalar!(beta), c, 0, ldc)),
            Herk => call!(C: clblasCherk, Z: clblasZherk;
                (uplo, trans_a, n, k, scalar!(alpha), a, 0, lda, scalar!(beta), c, 0, ldc)),
            Syr2k => call!(S: clblasSsyr2k, D: clblasDsyr2k, C: clblasCsyr2k, Z: clblasZsyr2k;
                (uplo, trans_a, n, k, scalar!(alpha), a, 0, lda, b, 0, ldb, scalar!(beta), c, 0, ldc)),
            Her2k => call!(C: clblasCher2k, Z: clblasZher2k;
                (uplo, trans_a, n, k, scalar!(alpha), a, 0, lda, b, 0, ldb, scalar!(beta), c, 0, ldc)),
            Trmm => call!(S: clblasStrmm, D: clblasDtrmm, C: clblasCtrmm, Z: clblasZtrmm;
                (side, uplo, trans_a, diag, m, n, scalar!(alpha), a, 0, lda, c, 0, ldc)),
            Trsm => call!(S: clblasStrsm, D: clblasDtrsm, C: clblasCtrsm, Z: clblasZtrsm;
                (side, uplo, trans_a, diag, m, n, scalar!(alpha), a, 0, lda, c, 0, ldc)),
        }
    };
    // SAFETY: they are the routine's.
    Ok(unsafe { outcome(status, event) }?)
}
