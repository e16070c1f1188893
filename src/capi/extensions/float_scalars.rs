//! Half precision with scalars in single precision

use super::matrices::{gemm_batched, gemm_strided_batched, omatcopy};
use super::vectors::{axpy_batched, had};
use crate::capi::classic::level1::{axpy, scal};
use crate::capi::classic::level2::{gbmv, gemv, ger, sbmv, spmv, spr, spr2, symv, syr, syr2};
use crate::capi::classic::level3::{gemm, symm, syr2k, syrk, triangular, trmm};
use crate::capi::prelude::*;
use crate::ops::BatchEntry;

scal!(clblasHscalFloatScalars, cl_half, cl_float);
axpy!(clblasHaxpyFloatScalars, cl_half; scalars: cl_float);
axpy_batched!(clblasHaxpyBatchedFloatScalars, cl_half; scalars: cl_float);
had!(clblasHhadFloatScalars, cl_half; scalars: cl_float);

gemv!(clblasHgemvFloatScalars, cl_half; scalars: cl_float);
gbmv!(clblasHgbmvFloatScalars, cl_half; scalars: cl_float);
symv!(clblasHsymvFloatScalars, cl_half, "symmetric"; scalars: cl_float);
sbmv!(clblasHsbmvFloatScalars, cl_half, "symmetric"; scalars: cl_float);
spmv!(clblasHspmvFloatScalars, cl_half, "symmetric"; scalars: cl_float);
ger!(clblasHgerFloatScalars, cl_half, false, "Y^T"; scalars: cl_float);
syr!(clblasHsyrFloatScalars, cl_half, cl_float, "symmetric");
spr!(clblasHsprFloatScalars, cl_half, cl_float, "symmetric");
syr2!(clblasHsyr2FloatScalars, cl_half, "symmetric"; scalars: cl_float);
spr2!(clblasHspr2FloatScalars, cl_half, "symmetric"; scalars: cl_float);
omatcopy!(clblasHomatcopyFloatScalars, cl_half; scalars: cl_float);

gemm!(clblasHgemmFloatScalars, cl_half; scalars: cl_float);
gemm_strided_batched!(clblasHgemmStridedBatchedFloatScalars, cl_half; scalars: cl_float);
gemm_batched!(clblasHgemmBatchedFloatScalars, cl_half; scalars: cl_float);
symm!(clblasHsymmFloatScalars, cl_half, Symmetric, "symmetric"; scalars: cl_float);
syrk!(clblasHsyrkFloatScalars, cl_half; scalars: cl_float);
syr2k!(clblasHsyr2kFloatScalars, cl_half; scalars: cl_float);
trmm!(clblasHtrmmFloatScalars, cl_half; scalars: cl_float);
