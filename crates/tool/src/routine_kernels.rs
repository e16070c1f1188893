//! Which kernels a routine may launch, whatever its sizes and flags.

use clBLAS::engines;
use clBLAS::model::Precision;

use crate::call::{Batching, Call, Family};
use crate::kernels::Variant;

pub fn may_launch(call: &Call, Variant { kernel, precision }: Variant) -> bool {
    use Family::*;
    // A complex matrix is reduced to a real one, from which its values come.
    let is_for_values = matches!(call.family(), Syevd | Gesvd | Gelsd) && precision == call.real_precision();
    if precision != call.precision() && !is_for_values {
        return false;
    }
    let name = kernel.name;
    // These also copy vectors, add up partial sums and scale outputs.
    let serves_matvec = name.starts_with("matvec") || matches!(name, "map" | "combine");
    // A product with one row or column is a matrix times a vector.
    let serves_gemm = serves_matvec || engines::owner(kernel).is_some();
    let serves_trsm = matches!(name, "trsm" | "trsm_narrow" | "trsv") || serves_gemm;
    let serves_stacks = name.starts_with("stack_") || serves_trsm;
    let serves_lu = name.starts_with("lu_") || matches!(name, "swap_rows" | "first_zero" | "spare");
    let serves_qr = name.starts_with("qr_") || serves_stacks;
    match call.family() {
        Gemv if call.routine.batching != Batching::None => name.starts_with("stack_") || serves_matvec,
        Trsm if call.routine.batching != Batching::None => serves_stacks,
        Axpy if call.routine.batching != Batching::None => matches!(name, "axpy_batch" | "map" | "combine"),
        Swap | Scal | Copy | Axpy | Rot => name == "map",
        Axpby => matches!(name, "map" | "combine"),
        Had => matches!(name, "hadamard" | "map" | "combine"),
        Rotg | Rotmg => name == "givens",
        Rotm => name == "rotm",
        Dot => name == "dot",
        Nrm2 => name == "nrm2",
        Asum | Sum => name == "asum",
        Iamax | Iamin | Imax | Imin => name == "iamax",
        Gemv | Symv | Trmv => serves_matvec,
        Trsv => name == "trsv" || serves_matvec,
        Ger | Syr | Syr2 => name.starts_with("rank_update"),
        Omatcopy => matches!(name, "copy_matrix" | "map" | "combine"),
        Kron => matches!(name, "kronecker" | "combine"),
        Im2col => name == "im2col",
        Col2im => name == "col2im",
        Gemm | Gemmt | Symm | Syrk => serves_gemm,
        Syr2k | Trmm => serves_gemm || (name == "copy_matrix" && call.precision() == Precision::Half),
        Trsm => serves_trsm,
        Convgemm => matches!(name, "convolve" | "im2col") || serves_gemm,
        Laswp => name == "swap_rows",
        Potrf | Posv => matches!(name, "cholesky" | "cholesky_tiles" | "spare") || serves_stacks,
        Potrs | Potri | Trtri => name == "first_zero" || serves_stacks,
        Getrf | Getrs | Gesv | Getri => serves_lu || serves_stacks,
        Geqrf | Orgqr | Ormqr => serves_qr,
        Gels => matches!(name, "gels_shifts" | "scaling" | "first_zero" | "spare") || serves_qr,
        Syevd => name.starts_with("eigen_") || name == "scaling" || serves_qr,
        Gesvd | Gelsd => name.starts_with("svd_") || matches!(name, "eigen_copies" | "scaling") || serves_qr,
    }
}
