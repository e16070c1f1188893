//! Every BLAS routine of the library, with its C function in each precision.

use clBLAS::capi;
use clBLAS::model::Precision;

use super::routine::{Batching, Family, Function, Routine};

const S: Precision = Precision::Single;
const D: Precision = Precision::Double;
const C: Precision = Precision::ComplexSingle;
const Z: Precision = Precision::ComplexDouble;
const H: Precision = Precision::Half;

macro_rules! routine {
    ($family:ident: $($precision:ident $symbol:ident),+) => {
        Routine::new(
            Family::$family,
            &[$(Function {
                precision: $precision,
                symbol: stringify!($symbol),
                address: || capi::$symbol as *const std::ffi::c_void,
            }),+],
        )
    };
}

#[rustfmt::skip]
static ROUTINES: &[Routine] = &[
    routine!(Swap: S clblasSswap, D clblasDswap, C clblasCswap, Z clblasZswap),
    routine!(Scal: S clblasSscal, D clblasDscal, C clblasCscal, Z clblasZscal),
    routine!(Scal: C clblasCsscal, Z clblasZdscal).real_alpha(),
    routine!(Copy: S clblasScopy, D clblasDcopy, C clblasCcopy, Z clblasZcopy),
    routine!(Axpy: S clblasSaxpy, D clblasDaxpy, C clblasCaxpy, Z clblasZaxpy),
    routine!(Axpby: S clblasSaxpby, D clblasDaxpby, C clblasCaxpby, Z clblasZaxpby),
    routine!(Dot: S clblasSdot, D clblasDdot),
    routine!(Dot: C clblasCdotu, Z clblasZdotu),
    routine!(Dot: C clblasCdotc, Z clblasZdotc).conjugating(),
    routine!(Rotg: S clblasSrotg, D clblasDrotg, C clblasCrotg, Z clblasZrotg),
    routine!(Rotmg: S clblasSrotmg, D clblasDrotmg),
    routine!(Rot: S clblasSrot, D clblasDrot, C clblasCsrot, Z clblasZdrot).real_alpha().real_beta(),
    routine!(Rotm: S clblasSrotm, D clblasDrotm),
    routine!(Nrm2: S clblasSnrm2, D clblasDnrm2, C clblasScnrm2, Z clblasDznrm2),
    routine!(Asum: S clblasSasum, D clblasDasum, C clblasScasum, Z clblasDzasum),
    routine!(Iamax: S clblasiSamax, D clblasiDamax, C clblasiCamax, Z clblasiZamax),
    routine!(Gemv: S clblasSgemv, D clblasDgemv, C clblasCgemv, Z clblasZgemv, H clblasHgemv),
    routine!(Gemv: S clblasSgbmv, D clblasDgbmv, C clblasCgbmv, Z clblasZgbmv).band(),
    routine!(Symv: S clblasSsymv, D clblasDsymv),
    routine!(Symv: C clblasChemv, Z clblasZhemv).conjugating(),
    routine!(Symv: S clblasSsbmv, D clblasDsbmv).band(),
    routine!(Symv: C clblasChbmv, Z clblasZhbmv).band().conjugating(),
    routine!(Symv: S clblasSspmv, D clblasDspmv).packed(),
    routine!(Symv: C clblasChpmv, Z clblasZhpmv).packed().conjugating(),
    routine!(Trmv: S clblasStrmv, D clblasDtrmv, C clblasCtrmv, Z clblasZtrmv),
    routine!(Trmv: S clblasStbmv, D clblasDtbmv, C clblasCtbmv, Z clblasZtbmv).band(),
    routine!(Trmv: S clblasStpmv, D clblasDtpmv, C clblasCtpmv, Z clblasZtpmv).packed(),
    routine!(Trsv: S clblasStrsv, D clblasDtrsv, C clblasCtrsv, Z clblasZtrsv),
    routine!(Trsv: S clblasStbsv, D clblasDtbsv, C clblasCtbsv, Z clblasZtbsv).band(),
    routine!(Trsv: S clblasStpsv, D clblasDtpsv, C clblasCtpsv, Z clblasZtpsv).packed(),
    routine!(Ger: S clblasSger, D clblasDger),
    routine!(Ger: C clblasCgeru, Z clblasZgeru),
    routine!(Ger: C clblasCgerc, Z clblasZgerc).conjugating(),
    routine!(Syr: S clblasSsyr, D clblasDsyr),
    routine!(Syr: C clblasCher, Z clblasZher).conjugating().real_alpha(),
    routine!(Syr: S clblasSspr, D clblasDspr).packed(),
    routine!(Syr: C clblasChpr, Z clblasZhpr).packed().conjugating().real_alpha(),
    routine!(Syr2: S clblasSsyr2, D clblasDsyr2),
    routine!(Syr2: C clblasCher2, Z clblasZher2).conjugating(),
    routine!(Syr2: S clblasSspr2, D clblasDspr2).packed(),
    routine!(Syr2: C clblasChpr2, Z clblasZhpr2).packed().conjugating(),
    routine!(Gemm: S clblasSgemm, D clblasDgemm, C clblasCgemm, Z clblasZgemm, H clblasHgemm),
    routine!(Gemm: S clblasSgemmStridedBatched, D clblasDgemmStridedBatched, C clblasCgemmStridedBatched,
        Z clblasZgemmStridedBatched, H clblasHgemmStridedBatched).batched(Batching::Strided),
    routine!(Gemm: S clblasSgemmBatched, D clblasDgemmBatched, C clblasCgemmBatched, Z clblasZgemmBatched,
        H clblasHgemmBatched).batched(Batching::Listed),
    routine!(Gemmt: S clblasSgemmt, D clblasDgemmt, C clblasCgemmt, Z clblasZgemmt),
    routine!(Symm: S clblasSsymm, D clblasDsymm, C clblasCsymm, Z clblasZsymm),
    routine!(Symm: C clblasChemm, Z clblasZhemm).conjugating(),
    routine!(Syrk: S clblasSsyrk, D clblasDsyrk, C clblasCsyrk, Z clblasZsyrk),
    routine!(Syrk: C clblasCherk, Z clblasZherk).conjugating().real_alpha().real_beta(),
    routine!(Syr2k: S clblasSsyr2k, D clblasDsyr2k, C clblasCsyr2k, Z clblasZsyr2k),
    routine!(Syr2k: C clblasCher2k, Z clblasZher2k).conjugating().real_beta(),
    routine!(Trmm: S clblasStrmm, D clblasDtrmm, C clblasCtrmm, Z clblasZtrmm),
    routine!(Trsm: S clblasStrsm, D clblasDtrsm, C clblasCtrsm, Z clblasZtrsm),
    routine!(Omatcopy: S clblasSomatcopy, D clblasDomatcopy, C clblasComatcopy, Z clblasZomatcopy),
    routine!(Kron: S clblasSkron, D clblasDkron, C clblasCkron, Z clblasZkron),
];

/// Every routine in every precision that it has.
pub fn functions() -> impl Iterator<Item = (&'static Routine, &'static Function)> {
    ROUTINES.iter().flat_map(|routine| routine.functions.iter().map(move |function| (routine, function)))
}
