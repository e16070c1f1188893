"""QR factorisation by Householder's reflections."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple, overload

from pyopencl.array import Array as PlainArray

from .._arguments import choose
from .._array import Array
from .._help import explained
from ._lapack import GEQRF, ORGQR, run
from ._problem import Problem

_MODES = {mode: mode for mode in ("reduced", "complete", "r", "raw")}


class QRResult(NamedTuple):
    Q: Array
    R: Array


@overload
def qr(a: PlainArray, mode: Literal["reduced", "complete"] = ...) -> QRResult: ...
@overload
def qr(a: PlainArray, mode: Literal["r"]) -> Array: ...
@overload
def qr(a: PlainArray, mode: Literal["raw"]) -> tuple[Array, Array]: ...
@explained()
def qr(a: PlainArray, mode: str = "reduced") -> Any:
    """numpy.linalg.qr: (Q, R) with a = Q R, where Q has orthonormal columns and R is upper triangular.

    a: A matrix of shape (m, n) or a stack of them.
    mode: With "reduced" Q has min(m, n) columns, and with "complete" it has m. "r" gives R alone, and "raw" gives
        LAPACK's reflectors, transposed, and their factors.
    """
    problem = Problem("qr", False, a=a)
    mode = choose("qr", "mode", mode, _MODES)
    m, n, k = problem.m, problem.n, min(problem.m, problem.n)
    columns = m if mode == "complete" else k
    becomes_q = mode in ("reduced", "complete") and columns == n
    factors = problem.to_write(a, scratch=not becomes_q and mode != "raw")
    tau = problem.new(k, scratch=mode != "raw")
    run(GEQRF, factors, tau)
    if mode == "raw":
        return factors.mT, tau
    r = problem.triangle(factors[..., :columns, :], "upper")
    if mode == "r":
        return r
    if becomes_q:
        q = factors
    else:
        q = problem.identity(m, columns)
        q[..., :k] = factors[..., :k]
    run(ORGQR, q, tau)
    return QRResult(q, r)
