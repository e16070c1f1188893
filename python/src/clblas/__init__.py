"""Dense linear algebra for pyopencl arrays. A call is enqueued in the order of its arrays' events and queues.

asarray gives an array NumPy's habits, such as a @ b. matmul, dot, norm, sum and the functions of clblas.linalg follow
NumPy and SciPy, and return new arrays. The others are BLAS's routines, which write in place.
"""

from . import linalg
from ._array import Array, asarray
from ._batched import axpy_batched, gemm_batched, gemv_batched, trsm_batched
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
from ._library import version as _version
from ._products import dot, matmul
from ._reduction import sum
from ._resources import release_resources
from .linalg import norm, solve_triangular

__version__ = _version()

__all__ = [
    "Array", "Error", "asarray", "asum", "axpby", "axpy", "axpy_batched", "copy", "dot", "dotc", "dotu", "gbmv",
    "gemm", "gemm_batched", "gemmt", "gemv", "gemv_batched", "ger", "gerc", "geru", "had", "hbmv", "hemm", "hemv",
    "her", "her2", "her2k", "herk", "hpmv", "hpr", "hpr2", "iamax", "iamin", "imax", "imin", "kron", "linalg",
    "matmul", "norm", "nrm2", "omatcopy", "release_resources", "rot", "rotg", "rotm", "rotmg", "sbmv", "scal",
    "solve_triangular", "spmv", "spr", "spr2", "sum", "swap", "symm", "symv", "syr", "syr2", "syr2k", "syrk", "tbmv",
    "tbsv", "tpmv", "tpsv", "trmm", "trmv", "trsm", "trsm_batched", "trsv",
]  # fmt: skip
