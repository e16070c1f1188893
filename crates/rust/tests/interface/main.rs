//! The safe interface on a real device, against formulas on the host.

mod batches;
mod convolutions;
mod factorisations;
mod host;
mod lapack;
mod level1;
mod level2;
mod level3;
mod refusals;
mod reversed;
mod rig;
mod soundness;

use clblas::half::f16;
use clblas::num_complex::{Complex32, Complex64};
use rig::Sample;

/// Declares a test for each function, in each of its types, and lists the rows of `routines.toml` that it covers.
macro_rules! forms {
    ($($module:ident::$test:ident [$($type:ty),*] $rows:literal;)*) => {
        $(#[test]
        fn $test() {
            $(rig::rounds::<$type>($module::$test);)*
        })*

        const COVERED: &[(&str, &[char])] = &[$(($rows, &[$(<$type>::LETTER),*])),*];
    };
}

type S = f32;
type D = f64;
type C = Complex32;
type Z = Complex64;
type H = f16;

forms! {
    level1::swap_scal_copy_and_axpy [S, D, C, Z, H] "swap scal copy axpy";
    level1::axpby_and_rot [S, D, C, Z] "axpby rot";
    level1::had [S, D, C, Z, H] "had";
    level1::sums [S, D, C, Z, H] "dot dotu dotc sum asum nrm2";
    level1::extremes [S, D, C, Z, H] "amax amin max min extreme";
    level1::rotg [S, D, C, Z] "rotg";
    level1::modified_rotations [S, D] "rotm rotmg";
    level2::gemv [S, D, C, Z, H] "gemv";
    level2::gbmv [S, D, C, Z, H] "gbmv";
    level2::symv [S, D, H] "symv sbmv spmv";
    level2::hemv [S, C, Z] "hemv hbmv hpmv";
    level2::trmv [S, D, C, Z, H] "trmv tbmv tpmv";
    level2::trsv [S, D, C, Z] "trsv tbsv tpsv";
    level2::ger [S, D, C, Z, H] "ger geru gerc";
    level2::syr [S, D, H] "syr spr syr2 spr2";
    level2::her [S, C, Z] "her hpr her2 hpr2";
    level3::gemm [S, D, C, Z, H] "gemm";
    level3::gemmt [S, D, C, Z] "gemmt";
    level3::symm_and_hemm [S, D, C, Z, H] "symm hemm";
    level3::syrk_and_syr2k [S, D, C, Z, H] "syrk syr2k";
    level3::herk_and_her2k [S, C, Z] "herk her2k";
    level3::trmm [S, D, C, Z, H] "trmm";
    level3::trsm [S, D, C, Z] "trsm";
    level3::omatcopy [S, D, C, Z, H] "omatcopy";
    level3::kron [S, D, C, Z] "kron";
    batches::gemm_batched_and_listed [S, D, C, Z, H] "gemmStridedBatched gemmBatched";
    batches::gemm_to_f32 [H] "HSgemm HSgemmStridedBatched";
    batches::axpy_listed [S, D, C, Z, H] "axpyBatched";
    batches::gemv_batched [S, D, C, Z] "gemvStridedBatched";
    batches::trsm_batched [S, D, C, Z] "trsmStridedBatched";
    convolutions::im2col_and_col2im [S, D, C, Z, H] "im2col col2im";
    convolutions::convgemm [S, D, H] "convgemm";
    lapack::potrf_and_potrs [S, D, C, Z] "potrf potrs potrfStridedBatched potrsStridedBatched";
    lapack::getrf_and_getrs [S, D, C, Z] "getrf getrs getrfStridedBatched getrsStridedBatched";
    lapack::posv_and_gesv [S, D, C, Z] "posv gesv";
    lapack::inverses [S, D, C, Z] "trtri potri getri";
    lapack::laswp [S, D, C, Z] "laswp";
    lapack::geqrf_and_orgqr [S, D, C, Z] "geqrf orgqr ungqr geqrfStridedBatched orgqrStridedBatched ungqrStridedBatched";
    lapack::ormqr [S, D, C, Z] "ormqr unmqr";
    lapack::gels [S, D, C, Z] "gels";
    lapack::syevd [S, D, C, Z] "syevd heevd syevdStridedBatched heevdStridedBatched";
    lapack::gesvd [S, D, C, Z] "gesvd gesvdStridedBatched";
    lapack::gelsd [S, D, C, Z] "gelsd";
    factorisations::cholesky [S, Z] "";
    factorisations::lu [S, Z] "";
    factorisations::qr [S, Z] "";
    factorisations::eigen [S, Z] "";
    factorisations::svd [S, Z] "";
}

#[test]
fn every_routine_of_the_library_has_a_form() {
    let routines = clblas_routines::routines();
    let is_covered = |function: &clblas_routines::Function| {
        let prefix = if function.gives_floats() { function.prefix } else { "" };
        let name = format!("{prefix}{}", function.routine.name);
        COVERED.iter().any(|(rows, letters)| {
            rows.split(' ').any(|row| row == name) && letters.contains(&function.precision.letter)
        })
    };
    let functions = clblas_routines::functions(&routines);
    let missing: Vec<_> = functions.iter().filter(|it| !is_covered(it)).map(|it| it.symbol()).collect();
    assert!(missing.is_empty(), "crates/rust has no tested form of {missing:?}");
}
