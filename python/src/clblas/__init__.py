"""BLAS for pyopencl arrays. A call is enqueued in the order of its arrays' events and queues."""

from ._array import Array, asarray
from ._batched import axpy_batched, gemm_batched
from ._level1 import (
    asum,
    axpby,
    axpy,
    copy,
    dotc,
    dotu,
    had,
    iamax,
    iamin,
    imax,
    imin,
    nrm2,
    rot,
    rotg,
    rotm,
    rotmg,
    scal,
    sum,
    swap,
)
from ._level2 import (
    gbmv,
    gemv,
    ger,
    gerc,
    geru,
    hbmv,
    hemv,
    her,
    her2,
    hpmv,
    hpr,
    hpr2,
    sbmv,
    spmv,
    spr,
    spr2,
    symv,
    syr,
    syr2,
    tbmv,
    tbsv,
    tpmv,
    tpsv,
    trmv,
    trsv,
)
from ._level3 import gemm, gemmt, hemm, her2k, herk, kron, omatcopy, symm, syr2k, syrk, trmm, trsm
from ._library import Error
from ._linalg import dot, matmul, norm, solve_triangular

__all__ = [
    "Array", "Error", "asarray", "asum", "axpby", "axpy", "axpy_batched", "copy", "dot", "dotc", "dotu", "gbmv",
    "gemm", "gemm_batched", "gemmt", "gemv", "ger", "gerc", "geru", "had", "hbmv", "hemm", "hemv", "her", "her2",
    "her2k", "herk", "hpmv", "hpr", "hpr2", "iamax", "iamin", "imax", "imin", "kron", "matmul", "norm", "nrm2",
    "omatcopy", "rot", "rotg", "rotm", "rotmg", "sbmv", "scal", "solve_triangular", "spmv", "spr", "spr2", "sum",
    "swap", "symm", "symv", "syr", "syr2", "syr2k", "syrk", "tbmv", "tbsv", "tpmv", "tpsv", "trmm", "trmv", "trsm",
    "trsv",
]  # fmt: skip
