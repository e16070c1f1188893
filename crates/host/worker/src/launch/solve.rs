//! Makes a solve as a call of one of the library's solvers.

use std::ptr::{null, null_mut};

use clBLAS::capi::*;
use clBLAS::cl::{Buffer, Event, Queue};
use clblas_host_common::call::Scalar;
use clblas_host_common::routine::{Method::*, Precision::*};
use clblas_host_common::solve::{Slot, Solve};

use super::product::FromScalar;
use super::{Refusal, outcome};

/// `buffer` has the solve's areas. A routine without an `info` leaves that alone.
#[rustfmt::skip]
pub fn launch_solve(queue: Queue, solve: &Solve, buffer: &Buffer) -> Result<Event, Refusal> {
    let side = if solve.on_right { clblasRight } else { clblasLeft };
    let uplo = if solve.lower { clblasLower } else { clblasUpper };
    let diag = if solve.unit_diagonal { clblasUnit } else { clblasNonUnit };
    let trans = clblasTranspose(solve.transpose as i32);
    let [left, right] = solve.vectors.map(|vectors| clblasJob(vectors as i32));
    let ([m, n, k], all, areas) = (solve.sizes, buffer.handle().raw(), solve.areas());
    let place = |slot| {
        let block = areas.iter().find(|area| area.slot == slot).map(|area| area.block);
        block.map_or((0, 1), |block| (block.address / block.element_bytes, block.ld))
    };
    let [(a, lda), (b, ldb), (u, ldu), (vt, ldvt)] = [Slot::A, Slot::B, Slot::U, Slot::Vt].map(place);
    let [pivots, tau, values, info] = [Slot::Pivots, Slot::Tau, Slot::Values, Slot::Status].map(|slot| place(slot).0);
    let mut event = null_mut();
    macro_rules! call {
        ($s:ident $d:ident $c:ident $z:ident $arguments:tt) => {
            match solve.solver.precision {
                S => call!($s $arguments),
                D => call!($d $arguments),
                C => call!($c $arguments),
                Z => call!($z $arguments),
            }
        };
        ($function:ident ($($argument:expr),*)) => {
            $function(clblasColumnMajor, $($argument,)* 1, &mut queue.raw(), 0, null(), &mut event)
        };
    }
    // SAFETY: the handles are live, and the library checks the buffer's size.
    unsafe {
        let status = match solve.solver.method {
            Potrf => call!(clblasSpotrf clblasDpotrf clblasCpotrf clblasZpotrf (uplo, n, all, a, lda, all, info)),
            Potrs => call!(clblasSpotrs clblasDpotrs clblasCpotrs clblasZpotrs (uplo, n, k, all, a, lda, all, b, ldb)),
            Posv => call!(clblasSposv clblasDposv clblasCposv clblasZposv
                (uplo, n, k, all, a, lda, all, b, ldb, all, info)),
            Potri => call!(clblasSpotri clblasDpotri clblasCpotri clblasZpotri (uplo, n, all, a, lda, all, info)),
            Trtri => call!(clblasStrtri clblasDtrtri clblasCtrtri clblasZtrtri (uplo, diag, n, all, a, lda, all, info)),
            // A zero on the diagonal makes a result that is not finite.
            Trtrs => call!(clblasStrsm clblasDtrsm clblasCtrsm clblasZtrsm
                (clblasLeft, uplo, trans, diag, n, k, FromScalar::of(Scalar::ONE), all, a, lda, all, b, ldb)),
            Getrf => call!(clblasSgetrf clblasDgetrf clblasCgetrf clblasZgetrf (m, n, all, a, lda, all, pivots, all, info)),
            Getrs => call!(clblasSgetrs clblasDgetrs clblasCgetrs clblasZgetrs
                (trans, n, k, all, a, lda, all, pivots, all, b, ldb)),
            Gesv => call!(clblasSgesv clblasDgesv clblasCgesv clblasZgesv
                (n, k, all, a, lda, all, pivots, all, b, ldb, all, info)),
            Getri => call!(clblasSgetri clblasDgetri clblasCgetri clblasZgetri (n, all, a, lda, all, pivots, all, info)),
            Geqrf => call!(clblasSgeqrf clblasDgeqrf clblasCgeqrf clblasZgeqrf (m, n, all, a, lda, all, tau)),
            Orgqr => call!(clblasSorgqr clblasDorgqr clblasCungqr clblasZungqr (m, n, k, all, a, lda, all, tau)),
            Ormqr => call!(clblasSormqr clblasDormqr clblasCunmqr clblasZunmqr
                (side, trans, m, n, k, all, a, lda, all, tau, all, b, ldb)),
            Gels => call!(clblasSgels clblasDgels clblasCgels clblasZgels
                (trans, m, n, k, all, a, lda, all, b, ldb, all, info)),
            Syev | Syevd | Syevr => call!(clblasSsyevd clblasDsyevd clblasCheevd clblasZheevd
                (left, uplo, n, all, a, lda, all, values, all, info)),
            Gesvd | Gesdd => call!(clblasSgesvd clblasDgesvd clblasCgesvd clblasZgesvd
                (left, right, m, n, all, a, lda, all, values, all, u, ldu, all, vt, ldvt, all, info)),
            Gelsd => call!(clblasSgelsd clblasDgelsd clblasCgelsd clblasZgelsd
                (m, n, k, all, a, lda, all, b, ldb, all, values, FromScalar::of(solve.rcond.into()), all, info + 1, all, info)),
        };
        outcome(status, event)
    }
}
