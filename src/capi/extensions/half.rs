//! The routines of clBLAS in half precision

use crate::capi::classic::level1::{asum, axpy, copy, dot, iamax, nrm2, scal, swap};
use crate::capi::classic::level2::{
    gbmv, gemv, ger, sbmv, spmv, spr, spr2, symv, syr, syr2, tbmv, tpmv, trmv,
};
use crate::capi::classic::level3::{gemm, symm, syr2k, syrk, triangular, trmm};
use crate::capi::prelude::*;

swap!(clblasHswap, cl_half);
scal!(clblasHscal, cl_half, cl_half);
copy!(clblasHcopy, cl_half);
axpy!(clblasHaxpy, cl_half);
dot!(clblasHdot, cl_half, false, "X(i) Y(i)");
nrm2!(clblasHnrm2, cl_half);
iamax!(clblasiHamax, cl_half);
asum!(clblasHasum, cl_half);

gemv!(clblasHgemv, cl_half);
gbmv!(clblasHgbmv, cl_half);
symv!(clblasHsymv, cl_half, "symmetric");
sbmv!(clblasHsbmv, cl_half, "symmetric");
spmv!(clblasHspmv, cl_half, "symmetric");
trmv!(clblasHtrmv, cl_half);
tbmv!(clblasHtbmv, cl_half);
tpmv!(clblasHtpmv, cl_half);
ger!(clblasHger, cl_half, false, "Y^T");
syr!(clblasHsyr, cl_half, cl_half, "symmetric");
spr!(clblasHspr, cl_half, cl_half, "symmetric");
syr2!(clblasHsyr2, cl_half, "symmetric");
spr2!(clblasHspr2, cl_half, "symmetric");

gemm!(clblasHgemm, cl_half);
symm!(clblasHsymm, cl_half, Symmetric, "symmetric");
syrk!(clblasHsyrk, cl_half);
syr2k!(clblasHsyr2k, cl_half);
trmm!(clblasHtrmm, cl_half);
